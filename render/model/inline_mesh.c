#include "model/inline_mesh.h"

#include "base/memory.h"
#include "model/mesh.h"

Hash inline_mesh_key(const InlineMesh *source) {
    const Numbers lists[] = {source->positions, source->indices, source->normals, source->uvs,
                             source->colors};
    Hash hash = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        hash = hash_more(hash, lists[i].items, lists[i].count * sizeof(double));
    }
    return hash;
}

static const float *to_floats(Numbers numbers, Arena *arena) {
    float *values = numbers.count ? ARENA_NEW(arena, float, numbers.count) : NULL;
    for (size_t i = 0; i < numbers.count; i++) {
        values[i] = (float)numbers.items[i];
    }
    return values;
}

static const uint32_t *to_indices(Numbers numbers, Arena *arena) {
    uint32_t *indices = numbers.count ? ARENA_NEW(arena, uint32_t, numbers.count) : NULL;
    for (size_t i = 0; i < numbers.count; i++) {
        indices[i] = (uint32_t)numbers.items[i];
    }
    return indices;
}

static const float *to_linear_rgba(Numbers srgb, Arena *arena) {
    size_t count = srgb.count / 3 * 4;
    float *colors = count ? ARENA_NEW(arena, float, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        colors[i] = i % 4 == 3 ? 1 : (float)srgb_to_linear(srgb.items[i / 4 * 3 + i % 4]);
    }
    return colors;
}

const Mesh *inline_mesh_build(const InlineMesh *source, Arena *arena, Error *error) {
    size_t vertex_count = source->positions.count / 3;
    size_t index_count = source->indices.count ? source->indices.count : vertex_count;
    if (index_count < 3) {
        error_set(error, ERROR_INVALID, "a mesh needs at least one triangle");
        return NULL;
    }
    Arena scratch = {0};
    MeshDraft draft = {.mesh = {.vertex_count = vertex_count,
                                .index_count = index_count,
                                .indices = to_indices(source->indices, &scratch),
                                .positions = to_floats(source->positions, &scratch),
                                .normals = to_floats(source->normals, &scratch),
                                .uvs = {to_floats(source->uvs, &scratch)},
                                .colors = to_linear_rgba(source->colors, &scratch)}};
    const Mesh *mesh = mesh_finish(&draft, arena, error);
    arena_free(&scratch);
    return mesh;
}
