#include "plan/shapes.h"

#include "base/memory.h"

// A corner of the outline that is turned about Y to make a round shape, from the top down.
typedef struct Knot {
    double radius, y;
    double normal_out, normal_up;
    double v;   // NAN on a flat cap, which is mapped from above
    bool joins; // to the knot before
} Knot;

typedef LIST_OF(Knot) Outline;

typedef struct MeshBuilder {
    Arena *arena;
    LIST_OF(float) positions, normals, uvs;
    LIST_OF(uint32_t) indices;
} MeshBuilder;

Bounds shape_bounds(Shape shape, const Transform *transform) {
    double half_height = shape == SHAPE_PLANE ? 0 : 0.5;
    return bounds_transform(&(Bounds){{-0.5, -half_height, -0.5}, {0.5, half_height, 0.5}},
                            transform);
}

int shape_segments(Shape shape, const Transform *transform, double tolerance) {
    static const int ladder[] = {4,  6,  8,  10, 12, 14, 16,  20,  24,  28,  32,
                                 40, 48, 56, 64, 80, 96, 128, 192, 256, 384, 512};
    if (shape == SHAPE_BOX || shape == SHAPE_PLANE) {
        return 0;
    }
    double width2 =
        greater(vec3_dot(transform->x, transform->x), vec3_dot(transform->z, transform->z));
    double sag_ways = 1;
    if (shape == SHAPE_SPHERE || shape == SHAPE_TORUS) {
        width2 = greater(width2, vec3_dot(transform->y, transform->y));
        sag_ways = 2;
    }
    // A chord of n sags by r·π²/2n², half of which is left once it straddles the circle.
    double needed2 = sag_ways * sqrt(width2) / 2 * M_PI * M_PI / (4 * tolerance);
    size_t step = 0;
    while (step + 1 < COUNT_OF(ladder) && ladder[step] * ladder[step] < needed2) {
        step++;
    }
    return ladder[step];
}

// How far outside a circle a polygon's corners lie when the two have the same mean width.
static double straddle(int segments) {
    return M_PI / segments / sin(M_PI / segments);
}

static uint32_t add_vertex(MeshBuilder *builder, Vec3 position, Vec3 normal, double u, double v) {
    size_t index = builder->uvs.count / 2;
    LIST_RESIZE(builder->arena, &builder->positions, 3 * index + 3);
    LIST_RESIZE(builder->arena, &builder->normals, 3 * index + 3);
    vec3_store(&builder->positions.items[3 * index], position);
    vec3_store(&builder->normals.items[3 * index], normal);
    *LIST_PUSH(builder->arena, &builder->uvs) = (float)u;
    *LIST_PUSH(builder->arena, &builder->uvs) = (float)v;
    return (uint32_t)index;
}

static void add_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c) {
    *LIST_PUSH(builder->arena, &builder->indices) = a;
    *LIST_PUSH(builder->arena, &builder->indices) = b;
    *LIST_PUSH(builder->arena, &builder->indices) = c;
}

static void add_square(MeshBuilder *builder, Vec3 normal, Vec3 up, double offset) {
    Vec3 right = vec3_cross(up, normal);
    uint32_t last = 0;
    for (int corner = 0; corner < 4; corner++) {
        double u = corner & 1, v = corner >> 1;
        Vec3 across = vec3_add(vec3_scale(right, u - 0.5), vec3_scale(up, 0.5 - v));
        last = add_vertex(builder, vec3_add(vec3_scale(normal, offset), across), normal, u, v);
    }
    add_triangle(builder, last - 3, last - 1, last - 2);
    add_triangle(builder, last - 2, last - 1, last);
}

static void add_box(MeshBuilder *builder) {
    for (int side = -1; side <= 1; side += 2) {
        add_square(builder, (Vec3){side, 0, 0}, (Vec3){0, 1, 0}, 0.5);
        add_square(builder, (Vec3){0, side, 0}, (Vec3){0, 0, -side}, 0.5);
        add_square(builder, (Vec3){0, 0, side}, (Vec3){0, 1, 0}, 0.5);
    }
}

// An elliptical arc about (`middle`, 0), clockwise from its top.
static void add_arc(Outline *outline, Arena *arena, double middle, double half_width, double turns,
                    int steps) {
    double outward = straddle((int)(steps / turns));
    for (int step = 0; step <= steps; step++) {
        double angle = 2 * M_PI * turns * step / steps;
        double sine = step == steps ? 0 : sin(angle), cosine = cos(angle);
        Vec3 normal = vec3_unit((Vec3){sine / half_width, 2 * cosine, 0});
        *LIST_PUSH(arena, outline) = (Knot){middle + half_width * sine * outward,
                                            0.5 * cosine * outward,
                                            normal.x,
                                            normal.y,
                                            (double)step / steps,
                                            step > 0};
    }
}

static Outline outline_of(const ShapeCut *cut, Arena *arena) {
    // A cone's tip has no normal, which leaves the right one once its rim's are interpolated.
    static Knot cone[] = {{0, 0.5, 0, 0, 0, false},
                          {0.5, -0.5, 0.894427191, 0.447213595, 1, true},
                          {0.5, -0.5, 0, -1, NAN, false},
                          {0, -0.5, 0, -1, NAN, true}};
    static Knot cylinder[] = {{0, 0.5, 0, 1, NAN, false},     {0.5, 0.5, 0, 1, NAN, true},
                              {0.5, 0.5, 1, 0, 0, false},     {0.5, -0.5, 1, 0, 1, true},
                              {0.5, -0.5, 0, -1, NAN, false}, {0, -0.5, 0, -1, NAN, true}};
    Outline outline = {0};
    if (cut->shape == SHAPE_SPHERE) {
        add_arc(&outline, arena, 0, 0.5, 0.5, cut->segments / 2);
    } else if (cut->shape == SHAPE_TORUS) {
        add_arc(&outline, arena, 0.5 - cut->tube / 2, cut->tube / 2, 1, cut->segments);
    } else if (cut->shape == SHAPE_CONE) {
        outline = (Outline){cone, COUNT_OF(cone), 0};
    } else {
        outline = (Outline){cylinder, COUNT_OF(cylinder), 0};
    }
    return outline;
}

// The vertices of one knot, carried around the axis.
typedef struct Ring {
    uint32_t first, count;
    bool is_point;
} Ring;

static Ring add_ring(MeshBuilder *builder, const Knot *knot, const ShapeCut *cut) {
    Ring ring = {(uint32_t)(builder->uvs.count / 2), (uint32_t)cut->segments, knot->radius == 0};
    bool is_cap = isnan(knot->v);
    if (cut->textured && !is_cap) {
        ring.count++;
    } else if (ring.is_point) {
        ring.count = 1;
    }
    double radius = knot->radius * straddle(cut->segments);
    for (uint32_t i = 0; i < ring.count; i++) {
        double u = (double)(i % (uint32_t)cut->segments) / cut->segments;
        double x = -sin(2 * M_PI * u), z = -cos(2 * M_PI * u); // the seam is at the back
        u = (i + (ring.is_point ? 0.5 : 0)) / cut->segments;
        add_vertex(builder, (Vec3){radius * x, knot->y, radius * z},
                   (Vec3){knot->normal_out * x, knot->normal_up, knot->normal_out * z},
                   is_cap ? 0.5 + radius * x : u,
                   is_cap ? 0.5 + radius * z * knot->normal_up : knot->v);
    }
    return ring;
}

static uint32_t on_ring(Ring ring, uint32_t step) {
    return ring.first + step % ring.count;
}

static void add_round_shape(MeshBuilder *builder, const ShapeCut *cut) {
    Outline outline = outline_of(cut, builder->arena);
    Ring above = {0};
    for (size_t knot = 0; knot < outline.count; knot++) {
        Ring below = add_ring(builder, &outline.items[knot], cut);
        for (uint32_t i = 0; knot && outline.items[knot].joins && i < (uint32_t)cut->segments;
             i++) {
            if (!below.is_point) {
                add_triangle(builder, on_ring(above, i), on_ring(below, i), on_ring(below, i + 1));
            }
            if (!above.is_point) {
                add_triangle(builder, on_ring(above, i), on_ring(below, i + !below.is_point),
                             on_ring(above, i + 1));
            }
        }
        above = below;
    }
}

Mesh shape_mesh(const ShapeCut *cut, Arena *arena) {
    MeshBuilder builder = {.arena = arena};
    if (cut->shape == SHAPE_BOX) {
        add_box(&builder);
    } else if (cut->shape == SHAPE_PLANE) {
        add_square(&builder, (Vec3){0, 1, 0}, (Vec3){0, 0, -1}, 0);
    } else {
        add_round_shape(&builder, cut);
    }
    return (Mesh){.identity = hash_bytes(cut, sizeof *cut),
                  .vertex_count = builder.uvs.count / 2,
                  .index_count = builder.indices.count,
                  .indices = builder.indices.items,
                  .positions = builder.positions.items,
                  .normals = builder.normals.items,
                  .uvs = {cut->textured ? builder.uvs.items : NULL},
                  .bounds = shape_bounds(cut->shape, &TRANSFORM_IDENTITY)};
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
