#include "plan/detail.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "base/memory.h"
#include "plan/likeness.h"
#include "plan/shapes.h"

// Level n of a mesh is within 2⁻ⁿ of its size.
enum { COARSEST_LEVEL = 2, CHAINED_LEVELS = 10, FEWEST_INDICES = 3 * 48 };

typedef struct OwnedMesh {
    Arena arena;
    Mesh mesh; // empty if it would be no simpler than the finer one
} OwnedMesh;

static void release(void *value) {
    arena_free(&((OwnedMesh *)value)->arena);
    free(value);
}

Cache *detail_cache_create(size_t budget_bytes) {
    return cache_create(budget_bytes, release);
}

static const Mesh *cut_shape(Cache *cache, const ShapeCut *cut) {
    Hash key = hash_bytes(cut, sizeof *cut);
    OwnedMesh *owned = cache_get(cache, key);
    if (!owned) {
        owned = memory_zeroed(1, sizeof *owned);
        owned->mesh = shape_mesh(cut, &owned->arena);
        cache_put(cache, key, owned, owned->arena.bytes);
    }
    return &owned->mesh;
}

typedef struct Remap {
    const uint32_t *table;
    size_t from, to;
    Arena *arena;
} Remap;

static const float *remapped(const Remap *remap, const float *values, size_t width) {
    if (!values) {
        return NULL;
    }
    float *kept = arena_alloc_raw(remap->arena, remap->to, width * sizeof *kept);
    meshopt_remapVertexBuffer(kept, values, remap->from, width * sizeof *kept, remap->table);
    return kept;
}

static void simplify_mesh(const Mesh *finer, double error, OwnedMesh *owned) {
    Arena scratch = {0};
    uint32_t *indices = arena_alloc_raw(&scratch, finer->index_count, sizeof *indices);
    size_t count =
        meshopt_simplify(indices, finer->indices, finer->index_count, finer->positions,
                         finer->vertex_count, 3 * sizeof(float), 12, (float)error, 0, NULL);
    if (count && count < finer->index_count * 9 / 10) {
        uint32_t *table = arena_alloc_raw(&scratch, finer->vertex_count, sizeof *table);
        meshopt_optimizeVertexCacheFifo(indices, indices, count, finer->vertex_count, 16);
        Remap remap = {table, finer->vertex_count,
                       meshopt_optimizeVertexFetchRemap(table, indices, count, finer->vertex_count),
                       &owned->arena};
        meshopt_remapIndexBuffer(indices, indices, count, table);
        owned->mesh = (Mesh){.vertex_count = remap.to,
                             .index_count = count,
                             .indices = arena_copy(&owned->arena, indices, count * sizeof *indices),
                             .positions = remapped(&remap, finer->positions, 3),
                             .normals = remapped(&remap, finer->normals, 3),
                             .tangents = remapped(&remap, finer->tangents, 4),
                             .bounds = finer->bounds};
        for (size_t set = 0; set < MESH_UV_SETS; set++) {
            owned->mesh.uvs[set] = remapped(&remap, finer->uvs[set], 2);
        }
    }
    arena_free(&scratch);
}

static double longest_side(const Mesh *mesh) {
    Vec3 size = bounds_size(&mesh->bounds);
    return greater(size.x, greater(size.y, size.z));
}

// Not if its triangles already span many pixels at that level.
static bool is_worth_simplifying(const Mesh *mesh, double level) {
    return (double)mesh->index_count > greater(exp2(2 * level) / 256, FEWEST_INDICES);
}

// A coarse level is made from a finer one, which is far quicker than starting over.
static const Mesh *mesh_level(Cache *cache, const Mesh *mesh, int level) {
    Hash key = hash_more(mesh->identity, &level, sizeof level);
    OwnedMesh *owned = cache_get(cache, key);
    if (owned && owned->mesh.index_count) {
        return &owned->mesh;
    }
    const Mesh *finer = level < CHAINED_LEVELS && is_worth_simplifying(mesh, level + 1)
                            ? mesh_level(cache, mesh, level + 1)
                            : mesh;
    if (!owned) {
        owned = memory_zeroed(1, sizeof *owned);
        simplify_mesh(finer, ldexp(1, -level), owned);
        if (owned->mesh.index_count &&
            !meshes_look_alike(mesh, &owned->mesh, ldexp(longest_side(mesh), -level))) {
            arena_free(&owned->arena);
            owned->mesh.index_count = 0;
        }
        owned->mesh.identity = key;
        cache_put(cache, key, owned, sizeof *owned + owned->arena.bytes);
    }
    return owned->mesh.index_count ? &owned->mesh : finer;
}

const Mesh *detail_mesh(Cache *cache, const Look *look, const Transform *transform, Vec3 eye,
                        double tolerance, bool simplify) {
    const Mesh *mesh = look->mesh;
    if (!mesh) {
        ShapeCut cut = shape_cut(look, transform, eye, tolerance);
        return cut_shape(cache, &cut);
    }
    // The simplifier sees only positions, so it would wipe out a picture made of vertex colours.
    if (!simplify || mesh->topology != TOPOLOGY_TRIANGLES || mesh->colors ||
        !(longest_side(mesh) > 0)) {
        return mesh;
    }
    double stretch = greater(vec3_length(transform->x),
                             greater(vec3_length(transform->y), vec3_length(transform->z)));
    double level = ceil(log2(longest_side(mesh) * stretch / tolerance));
    return is_worth_simplifying(mesh, level)
               ? mesh_level(cache, mesh, (int)greater(level, COARSEST_LEVEL))
               : mesh;
}
