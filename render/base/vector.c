#include "base/vector.h"

Vec3 vec3_rotate(Vec3 v, Vec3 axis, double angle) {
    Vec3 along = vec3_scale(axis, vec3_dot(axis, v));
    return vec3_add(along, vec3_add(vec3_scale(vec3_sub(v, along), cos(angle)),
                                    vec3_scale(vec3_cross(axis, v), sin(angle))));
}

Transform transform_compose(const Transform *outer, const Transform *inner) {
    return (Transform){transform_direction(outer, inner->x), transform_direction(outer, inner->y),
                       transform_direction(outer, inner->z), transform_point(outer, inner->origin)};
}

Transform transform_inverse(const Transform *t) {
    double scale = 1 / transform_determinant(t);
    Vec3 a = vec3_scale(vec3_cross(t->y, t->z), scale);
    Vec3 b = vec3_scale(vec3_cross(t->z, t->x), scale);
    Vec3 c = vec3_scale(vec3_cross(t->x, t->y), scale);
    Transform inverse = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    inverse.origin = vec3_scale(transform_direction(&inverse, t->origin), -1);
    return inverse;
}

Transform transform_place(Vec3 position, Vec3 rotation, Vec3 scale) {
    double sx = sin(radians(rotation.x)), cx = cos(radians(rotation.x));
    double sy = sin(radians(rotation.y)), cy = cos(radians(rotation.y));
    double sz = sin(radians(rotation.z)), cz = cos(radians(rotation.z));
    return (Transform){
        vec3_scale((Vec3){cy * cz, cy * sz, -sy}, scale.x),
        vec3_scale((Vec3){sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy}, scale.y),
        vec3_scale((Vec3){cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy}, scale.z),
        position};
}

static Vec3 reach(Vec3 axis, double half_size) {
    return vec3_scale(vec3_abs(axis), half_size);
}

Bounds bounds_transform(const Bounds *bounds, const Transform *t) {
    Vec3 center = transform_point(t, bounds_center(bounds));
    Vec3 half = vec3_scale(bounds_size(bounds), 0.5);
    Vec3 extent = vec3_add(vec3_add(reach(t->x, half.x), reach(t->y, half.y)), reach(t->z, half.z));
    return (Bounds){vec3_sub(center, extent), vec3_add(center, extent)};
}
