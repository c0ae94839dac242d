// Geometry in double precision, which keeps a scene exact far from the origin. Values become
// floats only once they are relative to the camera.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct Vec3 {
    double x, y, z;
} Vec3;

// An affine map: the images of the three axes and of the origin.
typedef struct Transform {
    Vec3 x, y, z, origin;
} Transform;

typedef struct Bounds {
    Vec3 min, max;
} Bounds;

#define TRANSFORM_IDENTITY ((Transform){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})
#define UNIT_CUBE ((Bounds){{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}})
#define BOUNDS_EMPTY ((Bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline double radians(double degrees) {
    return degrees * (M_PI / 180);
}

// Unlike fmin and fmax these compile to one instruction.
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline Vec3 vec3_abs(Vec3 v) {
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

// The zero vector stays zero.
static inline Vec3 vec3_unit(Vec3 v) {
    double length = vec3_length(v);
    return length > 0 ? vec3_scale(v, 1 / length) : v;
}

// About a unit axis, by an angle in radians.
Vec3 vec3_rotate(Vec3 v, Vec3 axis, double angle);

static inline Vec3 vec3_load(const float *xyz) {
    return (Vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void vec3_store(float *xyz, Vec3 v) {
    xyz[0] = (float)v.x;
    xyz[1] = (float)v.y;
    xyz[2] = (float)v.z;
}

static inline Vec3 transform_direction(const Transform *t, Vec3 v) {
    return vec3_add(vec3_add(vec3_scale(t->x, v.x), vec3_scale(t->y, v.y)), vec3_scale(t->z, v.z));
}

static inline Vec3 transform_point(const Transform *t, Vec3 v) {
    return vec3_add(transform_direction(t, v), t->origin);
}

// Negative for a transform that mirrors.
static inline double transform_determinant(const Transform *t) {
    return vec3_dot(t->x, vec3_cross(t->y, t->z));
}

// `inner` first, then `outer`.
Transform transform_compose(const Transform *outer, const Transform *inner);

// `t` must not be singular.
Transform transform_inverse(const Transform *t);

// Scale, then rotation in degrees about the fixed X, Y and Z axes in that order, then position.
Transform transform_place(Vec3 position, Vec3 rotation, Vec3 scale);

static inline bool bounds_are_empty(const Bounds *bounds) {
    return bounds->min.x > bounds->max.x;
}

static inline Vec3 bounds_center(const Bounds *bounds) {
    return vec3_scale(vec3_add(bounds->min, bounds->max), 0.5);
}

static inline Vec3 bounds_size(const Bounds *bounds) {
    return vec3_sub(bounds->max, bounds->min);
}

static inline Bounds bounds_join(Bounds a, Bounds b) {
    return (Bounds){
        {lesser(a.min.x, b.min.x), lesser(a.min.y, b.min.y), lesser(a.min.z, b.min.z)},
        {greater(a.max.x, b.max.x), greater(a.max.y, b.max.y), greater(a.max.z, b.max.z)}};
}

static inline Bounds bounds_with(Bounds bounds, Vec3 point) {
    return bounds_join(bounds, (Bounds){point, point});
}

// 0 for a point inside.
static inline double bounds_distance(const Bounds *b, Vec3 p) {
    Vec3 closest = {clamp(p.x, b->min.x, b->max.x), clamp(p.y, b->min.y, b->max.y),
                    clamp(p.z, b->min.z, b->max.z)};
    return vec3_length(vec3_sub(p, closest));
}

// Corner 0 to 7.
static inline Vec3 bounds_corner(const Bounds *b, int corner) {
    return (Vec3){corner & 1 ? b->max.x : b->min.x, corner & 2 ? b->max.y : b->min.y,
                  corner & 4 ? b->max.z : b->min.z};
}

// The axis-aligned box around a transformed one, which must not be empty.
Bounds bounds_transform(const Bounds *bounds, const Transform *t);
