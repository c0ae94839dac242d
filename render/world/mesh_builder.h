// Collects the vertices and triangles of a generated mesh.
#pragma once

#include "model/model.h"

typedef struct MeshBuilder {
    Arena *arena;
    LIST_OF(float) positions, normals, uvs;
    LIST_OF(uint32_t) indices;
} MeshBuilder;

static inline uint32_t builder_vertex_count(const MeshBuilder *builder) {
    return (uint32_t)(builder->uvs.count / 2);
}

static inline void builder_add_vertex(MeshBuilder *builder, Vec3 position, Vec3 normal, double u,
                                      double v) {
    size_t first = builder->positions.count;
    LIST_RESIZE(builder->arena, &builder->positions, first + 3);
    LIST_RESIZE(builder->arena, &builder->normals, first + 3);
    vec3_store(&builder->positions.items[first], position);
    vec3_store(&builder->normals.items[first], normal);
    *LIST_PUSH(builder->arena, &builder->uvs) = (float)u;
    *LIST_PUSH(builder->arena, &builder->uvs) = (float)v;
}

static inline void builder_add_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
    *LIST_PUSH(builder->arena, &builder->indices) = a;
    *LIST_PUSH(builder->arena, &builder->indices) = b;
    *LIST_PUSH(builder->arena, &builder->indices) = c;
}
