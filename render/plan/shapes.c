#include "plan/shapes.h"

#include "plan/flat_shapes.h"
#include "plan/round_shapes.h"

Bounds shape_bounds(Shape shape, const Transform *transform) {
    double half_height = shape == SHAPE_PLANE ? 0 : 0.5;
    return bounds_transform(&(Bounds){{-0.5, -half_height, -0.5}, {0.5, half_height, 0.5}},
                            transform);
}

ShapeCut shape_cut(const Look *look, const Transform *transform, Vec3 eye, double tolerance) {
    ShapeCut cut = {.tube = look->tube, .shape = look->shape, .textured = look->maps != NULL};
    if (shape_is_flat(cut.shape)) {
        flat_shape_focus(&cut, transform, eye);
    } else {
        round_shape_divide(&cut, transform, tolerance);
    }
    return cut;
}

Mesh shape_mesh(const ShapeCut *cut, Arena *arena) {
    MeshBuilder builder = {.arena = arena};
    (shape_is_flat(cut->shape) ? flat_shape_build : round_shape_build)(&builder, cut);
    Transform from_focus = TRANSFORM_IDENTITY;
    from_focus.origin = vec3_scale(cut->focus, -1);
    return (Mesh){.identity = hash_bytes(cut, sizeof *cut),
                  .vertex_count = builder_vertex_count(&builder),
                  .index_count = builder.indices.count,
                  .indices = builder.indices.items,
                  .positions = builder.positions.items,
                  .normals = builder.normals.items,
                  .uvs = {cut->textured ? builder.uvs.items : NULL},
                  .bounds = shape_bounds(cut->shape, &from_focus)};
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
