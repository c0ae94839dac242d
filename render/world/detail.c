#include "world/detail.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "base/memory.h"
#include "world/likeness.h"
#include "world/shapes.h"

// Level n of a mesh is within 2⁻ⁿ of its size.
enum { COARSEST_LEVEL = 2, CHAINED_LEVELS = 9, FEWEST_INDICES = 3 * 48 };

typedef struct OwnedMesh {
    Arena arena;
    Mesh mesh; // empty if it would be no simpler than the finer one
    Chunks chunks;
} OwnedMesh;

static void release(void *value) {
    arena_free(&((OwnedMesh *)value)->arena);
    free(value);
}

Cache *detail_cache_create(size_t budget_bytes) {
    return cache_create(budget_bytes, release);
}

static const Mesh *cut_shape(Cache *cache, const Tessellation *tessellation) {
    Hash key = hash_bytes(tessellation, sizeof *tessellation);
    OwnedMesh *owned = cache_get(cache, key);
    if (!owned) {
        owned = memory_zeroed(1, sizeof *owned);
        owned->mesh = shape_mesh(tessellation, &owned->arena);
        cache_put(cache, key, owned, owned->arena.bytes);
    }
    return &owned->mesh;
}

Chunks detail_chunks(Cache *cache, const Mesh *mesh) {
    Hash key = hash_more(mesh->identity, "chunks", strlen("chunks"));
    OwnedMesh *owned = cache_get(cache, key);
    if (!owned) {
        owned = memory_zeroed(1, sizeof *owned);
        owned->chunks = submesh_split(mesh, CHUNK_TRIANGLES, &owned->arena);
        cache_put(cache, key, owned, owned->arena.bytes);
    }
    return owned->chunks;
}

static double longest_side(const Mesh *mesh) {
    Vec3 size = bounds_size(&mesh->bounds);
    return greater(size.x, greater(size.y, size.z));
}

// Borders stay as they are, so that neighbouring chunks meet at any levels.
static void make_level(const Mesh *original, const Mesh *finer, int level, OwnedMesh *owned) {
    uint32_t *indices = memory_resize(NULL, finer->index_count, sizeof *indices);
    size_t count = meshopt_simplify(indices, finer->indices, finer->index_count, finer->positions,
                                    finer->vertex_count, 3 * sizeof(float), 12, ldexpf(1, -level),
                                    meshopt_SimplifyLockBorder, NULL);
    if (count && count < finer->index_count * 9 / 10) {
        owned->mesh = submesh_create(finer, indices, count, &owned->arena);
        if (!meshes_look_alike(original, &owned->mesh, ldexp(longest_side(original), -level))) {
            arena_free(&owned->arena);
            owned->mesh = (Mesh){0};
        }
    }
    free(indices);
}

// Not if its triangles already span many pixels at that level.
static bool is_worth_simplifying(const Mesh *mesh, double level) {
    return (double)mesh->index_count > greater(exp2(2 * level) / 256, FEWEST_INDICES);
}

static const Mesh *mesh_level(Cache *cache, const Mesh *mesh, int level) {
    if (!is_worth_simplifying(mesh, level)) {
        return mesh;
    }
    Hash key = hash_more(mesh->identity, &level, sizeof level);
    OwnedMesh *owned = cache_get(cache, key);
    if (!owned) {
        owned = memory_zeroed(1, sizeof *owned);
        // A large mesh's coarse levels come from finer ones, which is far quicker than starting
        // over.
        bool chained = level < CHAINED_LEVELS && mesh->index_count > (size_t)3 * CHUNK_TRIANGLES;
        make_level(mesh, chained ? mesh_level(cache, mesh, level + 1) : mesh, level, owned);
        owned->mesh.identity = key;
        cache_put(cache, key, owned, sizeof *owned + owned->arena.bytes);
    }
    return owned->mesh.index_count ? &owned->mesh : mesh_level(cache, mesh, level + 1);
}

const Mesh *detail_mesh(Cache *cache, const DrawMaterial *material, const Transform *transform,
                        Vec3 eye, double tolerance, bool simplify) {
    const Mesh *mesh = material->mesh;
    if (!mesh) {
        Tessellation tessellation = shape_tessellation(material, transform, eye, tolerance);
        return cut_shape(cache, &tessellation);
    }
    // The simplifier sees only positions, so it would wipe out a picture made of vertex colours.
    if (!simplify || mesh->topology != TOPOLOGY_TRIANGLES || mesh->colors ||
        !(longest_side(mesh) > 0)) {
        return mesh;
    }
    double stretch = greater(vec3_length(transform->x),
                             greater(vec3_length(transform->y), vec3_length(transform->z)));
    double level = ceil(log2(longest_side(mesh) * stretch / tolerance));
    return mesh_level(cache, mesh, (int)clamp(level, COARSEST_LEVEL, 64));
}
