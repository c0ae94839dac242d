#include "world/submesh.h"

#include <meshoptimizer.h>
#include <sys/param.h>

#include "base/memory.h"

// The vertices that a submesh takes from its whole.
typedef struct Selection {
    uint32_t *places; // for each vertex of the whole, one more than its new number, or 0
    uint32_t *taken;
    size_t count;
    Arena *arena;
} Selection;

static const float *selected(const Selection *selection, const float *values, size_t width) {
    if (!values) {
        return NULL;
    }
    float *kept = arena_alloc_raw(selection->arena, selection->count, width * sizeof *kept);
    for (size_t i = 0; i < selection->count; i++) {
        memcpy(kept + i * width, values + selection->taken[i] * width, width * sizeof *kept);
    }
    return kept;
}

// Leaves `places` zeroed again.
static Mesh select_triangles(const Mesh *whole, uint32_t *indices, size_t count,
                             Selection selection) {
    for (size_t i = 0; i < count; i++) {
        uint32_t *place = &selection.places[indices[i]];
        if (!*place) {
            selection.taken[selection.count++] = indices[i];
            *place = (uint32_t)selection.count;
        }
        indices[i] = *place - 1;
    }
    uint32_t *ordered = arena_alloc_raw(selection.arena, count, sizeof *ordered);
    meshopt_optimizeVertexCacheFifo(ordered, indices, count, selection.count, 16);
    Mesh mesh = {.vertex_count = selection.count,
                 .index_count = count,
                 .indices = ordered,
                 .positions = selected(&selection, whole->positions, 3),
                 .normals = selected(&selection, whole->normals, 3),
                 .tangents = selected(&selection, whole->tangents, 4),
                 .colors = selected(&selection, whole->colors, 4),
                 .bounds = BOUNDS_EMPTY};
    for (size_t set = 0; set < MESH_UV_SETS; set++) {
        mesh.uvs[set] = selected(&selection, whole->uvs[set], 2);
    }
    for (size_t i = 0; i < selection.count; i++) {
        mesh.bounds = bounds_with(mesh.bounds, vec3_load(&mesh.positions[3 * i]));
        selection.places[selection.taken[i]] = 0;
    }
    return mesh;
}

static Selection selection_for(const Mesh *whole, Arena *scratch, Arena *arena) {
    return (Selection){.places = ARENA_NEW(scratch, uint32_t, whole->vertex_count),
                       .taken = arena_alloc_raw(scratch, whole->vertex_count, sizeof(uint32_t)),
                       .arena = arena};
}

Mesh submesh_create(const Mesh *whole, uint32_t *indices, size_t count, Arena *arena) {
    Arena scratch = {0};
    Mesh mesh = select_triangles(whole, indices, count, selection_for(whole, &scratch, arena));
    arena_free(&scratch);
    return mesh;
}

Chunks submesh_split(const Mesh *whole, size_t most_triangles, Arena *arena) {
    Arena scratch = {0};
    uint32_t *sorted = arena_alloc_raw(&scratch, whole->index_count, sizeof *sorted);
    meshopt_spatialSortTriangles(sorted, whole->indices, whole->index_count, whole->positions,
                                 whole->vertex_count, 3 * sizeof(float));
    Selection selection = selection_for(whole, &scratch, arena);
    size_t size = 3 * most_triangles, count = howmany(whole->index_count, size);
    Mesh *chunks = ARENA_NEW(arena, Mesh, count);
    for (size_t i = 0; i < count; i++) {
        chunks[i] = select_triangles(whole, sorted + i * size,
                                     MIN(size, whole->index_count - i * size), selection);
        size_t which[] = {i, size};
        chunks[i].identity = hash_more(whole->identity, which, sizeof which);
    }
    arena_free(&scratch);
    return (Chunks){chunks, count};
}
