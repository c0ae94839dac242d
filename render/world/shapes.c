#include "world/shapes.h"

#include "base/arena_cache.h"
#include "world/flat_shapes.h"
#include "world/round_shapes.h"

Bounds shape_bounds(Shape shape, const Transform *transform) {
    double half_height = shape == SHAPE_PLANE ? 0 : 0.5;
    return bounds_transform(&(Bounds){{-0.5, -half_height, -0.5}, {0.5, half_height, 0.5}},
                            transform);
}

Tessellation shape_tessellation(const DrawMaterial *material, const Transform *transform,
                                const Tolerance *tolerance) {
    Tessellation tessellation = {
        .tube = material->tube, .shape = material->shape, .textured = material->maps != NULL};
    if (!shape_is_flat(material->shape)) {
        round_shape_divide(&tessellation, transform, tolerance);
    }
    return tessellation;
}

const Mesh *shape_mesh(Cache *cache, const Tessellation *tessellation) {
    Hash key = hash_bytes(tessellation, sizeof *tessellation);
    const Mesh *kept = arena_cache_get(cache, key);
    if (kept) {
        return kept;
    }
    Arena arena = {0};
    MeshBuilder builder = {.arena = &arena};
    if (shape_is_flat(tessellation->shape)) {
        flat_shape_build(&builder, tessellation->shape);
    } else {
        round_shape_build(&builder, tessellation);
    }
    Transform from_focus = TRANSFORM_IDENTITY;
    from_focus.origin = vec3_scale(tessellation->focus, -1);
    Mesh mesh = {.key = key,
                 .vertex_count = builder_vertex_count(&builder),
                 .index_count = builder.indices.count,
                 .indices = builder.indices.items,
                 .positions = builder.positions.items,
                 .normals = builder.normals.items,
                 .uvs = {tessellation->textured ? builder.uvs.items : NULL},
                 .bounds = shape_bounds(tessellation->shape, &from_focus)};
    return arena_cache_put(cache, key, &arena, arena_copy(&arena, &mesh, sizeof mesh));
}

bool shape_contains(Shape shape, double tube, Vec3 point) {
    const double half = 0.501;
    double radius = hypot(point.x, point.z);
    switch (shape) {
    case SHAPE_SPHERE:
        return vec3_length(point) < half;
    case SHAPE_TORUS:
        return hypot((radius - 0.5) / tube + 0.5, point.y) < half;
    case SHAPE_CONE:
        return point.y > -half && 2 * radius + point.y < half;
    case SHAPE_CYLINDER:
        return greater(radius, fabs(point.y)) < half;
    default:
        return greater(fabs(point.y), greater(fabs(point.x), fabs(point.z))) < half;
    }
}
