#include "model/mesh.h"

#include <meshoptimizer.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    MOST_WELDED_STREAMS = 16, // meshoptimizer's limits
    WIDEST_WELDED_STREAM = 64,
    FEWEST_REORDERED_INDICES = 1024, // the rasteriser shades a smaller mesh in one batch anyway
    VERTEX_CACHE_SIZE = 24
};

// A mesh on its way, whose streams all move together.
typedef struct Work {
    Mesh *mesh;
    uint32_t *indices;
    LIST_OF(Stream) streams;
    Arena scratch;
} Work;

Stream mesh_stream(Mesh *mesh, Attribute attribute) {
    switch (attribute) {
    case ATTRIBUTE_POSITION:
        return (Stream){&mesh->positions, 3};
    case ATTRIBUTE_NORMAL:
        return (Stream){&mesh->normals, 3};
    case ATTRIBUTE_TANGENT:
        return (Stream){&mesh->tangents, 4};
    case ATTRIBUTE_COLOR:
        return (Stream){&mesh->colors, 4};
    default:
        return (Stream){&mesh->uvs[attribute - ATTRIBUTE_UV], 2};
    }
}

void stream_gather(Stream stream, const uint32_t *places, size_t count, Arena *arena) {
    size_t size = stream.width * sizeof(float);
    float *values = arena_alloc_raw(arena, count, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(values + i * stream.width, *stream.values + places[i] * stream.width, size);
    }
    *stream.values = values;
}

static bool copy_indices(Work *work, Error *error) {
    Mesh *mesh = work->mesh;
    for (size_t i = 0; i < mesh->index_count; i++) {
        work->indices[i] = mesh->indices ? mesh->indices[i] : (uint32_t)i;
        if (work->indices[i] >= mesh->vertex_count) {
            return FAIL(error, ERROR_INVALID, "an index names vertex %u, but there are only %zu",
                        work->indices[i], mesh->vertex_count);
        }
    }
    mesh->indices = work->indices;
    return true;
}

// One vertex for each index, so that a small piece of a large shared array costs only its size.
static void unshare_vertices(Work *work) {
    size_t count = work->mesh->index_count;
    for (size_t s = 0; s < work->streams.count; s++) {
        stream_gather(work->streams.items[s], work->indices, count, &work->scratch);
    }
    for (size_t i = 0; i < count; i++) {
        work->indices[i] = (uint32_t)i;
    }
    work->mesh->vertex_count = count;
}

static void move_vertices(Work *work, const uint32_t *destinations, size_t count, Arena *arena) {
    Mesh *mesh = work->mesh;
    for (size_t s = 0; s < work->streams.count; s++) {
        Stream stream = work->streams.items[s];
        size_t size = stream.width * sizeof(float);
        float *values = arena_alloc_raw(arena, count, size);
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            if (destinations[v] != UINT32_MAX) {
                memcpy(values + destinations[v] * stream.width, *stream.values + v * stream.width,
                       size);
            }
        }
        *stream.values = values;
    }
    for (size_t i = 0; i < mesh->index_count; i++) {
        work->indices[i] = destinations[work->indices[i]];
    }
    mesh->vertex_count = count;
}

static void weld_vertices(Work *work, uint32_t *destinations) {
    const Mesh *mesh = work->mesh;
    struct meshopt_Stream streams[MOST_WELDED_STREAMS];
    for (size_t s = 0; s < work->streams.count; s++) {
        Stream stream = work->streams.items[s];
        if (s == MOST_WELDED_STREAMS || stream.width > WIDEST_WELDED_STREAM) {
            return;
        }
        size_t size = stream.width * sizeof(float);
        streams[s] = (struct meshopt_Stream){*stream.values, size, size};
    }
    size_t count =
        meshopt_generateVertexRemapMulti(destinations, work->indices, mesh->index_count,
                                         mesh->vertex_count, streams, work->streams.count);
    move_vertices(work, destinations, count, &work->scratch);
}

// Numbers vertices by first use. Unlike meshoptimizer's, this also takes lines and points.
static size_t number_used_vertices(const Mesh *mesh, uint32_t *destinations) {
    memset(destinations, 0xff, mesh->vertex_count * sizeof *destinations);
    uint32_t count = 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        if (destinations[mesh->indices[i]] == UINT32_MAX) {
            destinations[mesh->indices[i]] = count++;
        }
    }
    return count;
}

static void arrange(Work *work, bool keep_order, Arena *arena) {
    const Mesh *mesh = work->mesh;
    if (mesh->vertex_count > mesh->index_count) {
        unshare_vertices(work);
    }
    uint32_t *destinations = arena_alloc_raw(&work->scratch, mesh->vertex_count, sizeof(uint32_t));
    if (mesh->topology == TOPOLOGY_TRIANGLES) {
        // A well-joined surface has half as many vertices as triangles, and nothing to gain.
        if (mesh->vertex_count > mesh_element_count(mesh)) {
            weld_vertices(work, destinations);
        }
        if (!keep_order && mesh->index_count >= FEWEST_REORDERED_INDICES) {
            meshopt_optimizeVertexCacheFifo(work->indices, work->indices, mesh->index_count,
                                            mesh->vertex_count, VERTEX_CACHE_SIZE);
        }
    }
    move_vertices(work, destinations, number_used_vertices(mesh, destinations), arena);
}

static bool has_direction(Vec3 v) {
    double square = vec3_dot(v, v);
    return square > 0 && isfinite(square);
}

static Vec3 *sum_face_normals(const Mesh *mesh) {
    Vec3 *sums = memory_zeroed(mesh->vertex_count, sizeof *sums);
    for (size_t i = 0; mesh->topology == TOPOLOGY_TRIANGLES && i < mesh->index_count; i += 3) {
        const uint32_t *corners = mesh->indices + i;
        Vec3 a = vec3_load(mesh->positions + 3 * (size_t)corners[0]);
        Vec3 b = vec3_load(mesh->positions + 3 * (size_t)corners[1]);
        Vec3 c = vec3_load(mesh->positions + 3 * (size_t)corners[2]);
        Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
        for (int k = 0; k < 3; k++) {
            sums[corners[k]] = vec3_add(sums[corners[k]], normal);
        }
    }
    return sums;
}

void mesh_mend_normals(const Mesh *mesh, float *normals) {
    Vec3 *sums = NULL;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 normal = vec3_load(normals + 3 * v);
        if (!has_direction(normal)) {
            sums = sums ? sums : sum_face_normals(mesh);
            normal = has_direction(sums[v]) ? sums[v] : (Vec3){0, 1, 0};
        }
        vec3_store(normals + 3 * v, vec3_unit(normal));
    }
    free(sums);
}

static bool any_direction(const float *vectors, size_t count, size_t width) {
    for (size_t v = 0; v < count; v++) {
        if (has_direction(vec3_load(vectors + width * v))) {
            return true;
        }
    }
    return false;
}

// Exporters write zeros for vectors they lack, and NaN for the UVs of faces that have none.
static void mend_attributes(Work *work) {
    Mesh *mesh = work->mesh;
    for (size_t s = 1; s < work->streams.count; s++) {
        float *values = (float *)*work->streams.items[s].values;
        for (size_t i = 0; i < mesh->vertex_count * work->streams.items[s].width; i++) {
            values[i] = isfinite(values[i]) ? values[i] : 0;
        }
    }
    if (mesh->normals && any_direction(mesh->normals, mesh->vertex_count, 3)) {
        mesh_mend_normals(mesh, (float *)mesh->normals);
    } else {
        mesh->normals = NULL;
    }
    if (!mesh->normals ||
        (mesh->tangents && !any_direction(mesh->tangents, mesh->vertex_count, 4))) {
        mesh->tangents = NULL;
    }
}

bool mesh_seal(Mesh *mesh, Error *error) {
    mesh->bounds = BOUNDS_EMPTY;
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 position = vec3_load(mesh->positions + 3 * v);
        if (!isfinite(position.x + position.y + position.z)) {
            return FAIL(error, ERROR_INVALID, "a vertex position is not a finite number");
        }
        mesh->bounds = bounds_with(mesh->bounds, position);
    }
    Hash hash = hash_bytes(&mesh->topology, sizeof mesh->topology);
    hash = hash_more(hash, mesh->indices, mesh->index_count * sizeof *mesh->indices);
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        Stream stream = mesh_stream(mesh, attribute);
        size_t count = *stream.values ? mesh->vertex_count * stream.width : 0;
        hash = hash_more(hash, *stream.values, count * sizeof(float));
    }
    mesh->key = hash;
    return true;
}

const Mesh *mesh_finish(MeshDraft *draft, Arena *arena, Error *error) {
    Mesh *mesh = arena_copy(arena, &draft->mesh, sizeof *mesh);
    Work work = {mesh, .indices = arena_alloc_raw(arena, mesh->index_count, sizeof(uint32_t))};
    if (!copy_indices(&work, error)) {
        return NULL;
    }
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        if (*mesh_stream(mesh, attribute).values) {
            *LIST_PUSH(&work.scratch, &work.streams) = mesh_stream(mesh, attribute);
        }
    }
    for (size_t s = 0; s < draft->carried.count; s++) {
        *LIST_PUSH(&work.scratch, &work.streams) = draft->carried.items[s];
    }
    arrange(&work, draft->keep_order, arena);
    mend_attributes(&work);
    arena_free(&work.scratch);
    return mesh_seal(mesh, error) ? mesh : NULL;
}
