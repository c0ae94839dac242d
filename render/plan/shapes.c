#include "plan/shapes.h"

#include <sys/param.h>

#include "base/memory.h"

// A corner of the outline that is turned about Y to make a round shape, from the top down.
typedef struct Knot {
    double radius, y;
    double normal_out, normal_up;
    double v;   // NAN on a flat cap, which is mapped from above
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

// A chord of n sags by r·π²/2n², two thirds of which is left once it straddles the circle.
static int segments_for(double radius, double tolerance) {
    static const int ladder[] = {4,  6,  8,  10, 12, 14, 16,  20,  24,  28,  32,
                                 40, 48, 56, 64, 80, 96, 128, 192, 256, 384, 512};
    double needed2 = radius * M_PI * M_PI / (3 * tolerance);
    size_t step = 0;
    while (step + 1 < COUNT_OF(ladder) && ladder[step] * ladder[step] < needed2) {
        step++;
    }
    return ladder[step];
}

ShapeCut shape_cut(const Look *look, const Transform *transform, double tolerance) {
    ShapeCut cut = {.tube = look->tube, .shape = look->shape, .textured = look->maps != NULL};
    if (cut.shape == SHAPE_BOX || cut.shape == SHAPE_PLANE) {
        return cut;
    }
    double width = sqrt(greater(vec3_dot(transform->x, transform->x), vec3_dot(transform->z, transform->z)));
    double height = vec3_length(transform->y);
    // A surface that curves both ways sags both ways.
    tolerance /= cut.shape == SHAPE_SPHERE || cut.shape == SHAPE_TORUS ? 1.5 : 1;
    cut.segments = segments_for((cut.shape == SHAPE_SPHERE ? greater(width, height) : width) / 2, tolerance);
    if (cut.shape == SHAPE_TORUS) {
        cut.tube_segments = segments_for(greater(width * cut.tube, height) / 2, tolerance);
    }
    return cut;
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
                                            (double)step / steps};
    }
}

static Outline outline_of(const ShapeCut *cut, Arena *arena) {
    // A cone's tip has no normal, which leaves the right one once its rim's are interpolated.
    static Knot cone[] = {{0, 0.5, 0, 0, 0}, {0.5, -0.5, 0.894427191, 0.447213595, 1}, {0.5, -0.5, 0, -1, NAN}};
    static Knot cylinder[] = {{0.5, 0.5, 1, 0, 0}, {0.5, -0.5, 1, 0, 1}, {0.5, 0.5, 0, 1, NAN}, {0.5, -0.5, 0, -1, NAN}};
    Outline outline = {0};
    if (cut->shape == SHAPE_SPHERE) {
        add_arc(&outline, arena, 0, 0.5, 0.5, cut->segments / 2);
    } else if (cut->shape == SHAPE_TORUS) {
        add_arc(&outline, arena, 0.5 - cut->tube / 2, cut->tube / 2, 1, cut->tube_segments);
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
    uint32_t edges; // none at a pole
} Ring;

static Ring add_ring(MeshBuilder *builder, const Knot *knot, const ShapeCut *cut) {
    // A smaller circle needs fewer segments, but a texture would twist between unequal rings.
    int segments = cut->segments;
    if (!cut->textured) {
        segments = (int)clamp(ceil(segments * sqrt(2 * knot->radius)), 4, segments);
    }
    bool is_cap = isnan(knot->v), is_pole = knot->radius == 0;
    uint32_t count = cut->textured && !is_cap ? (uint32_t)segments + 1 : is_pole ? 1 : (uint32_t)segments;
    Ring ring = {(uint32_t)(builder->uvs.count / 2), count, is_pole ? 0 : (uint32_t)segments};
    double radius = knot->radius * straddle(segments);
    for (uint32_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * (i % (uint32_t)segments) / segments;
        double x = -sin(angle), z = -cos(angle); // the seam is at the back
        add_vertex(builder, (Vec3){radius * x, knot->y, radius * z},
                   (Vec3){knot->normal_out * x, knot->normal_up, knot->normal_out * z},
                   is_cap ? 0.5 + radius * x : (i + (is_pole ? 0.5 : 0)) / segments,
                   is_cap ? 0.5 + radius * z * knot->normal_up : knot->v);
    }
    return ring;
}

static uint32_t on_ring(Ring ring, uint32_t step) {
    return ring.first + step % ring.count;
}

// Each triangle takes the next edge of whichever ring has come less far around.
static void join_rings(MeshBuilder *builder, Ring above, Ring below) {
    for (uint32_t high = 0, low = 0; high < above.edges || low < below.edges;) {
        uint32_t a = on_ring(above, above.edges ? high : low), b = on_ring(below, below.edges ? low : high);
        bool lower_next = high == above.edges || (low < below.edges && (2 * low + 1) * above.edges <= (2 * high + 1) * below.edges);
        add_triangle(builder, a, b, lower_next ? on_ring(below, ++low) : on_ring(above, ++high));
    }
}

// A fan's long slivers each cost llvmpipe a row of pixel blocks. Cutting off ever larger corners
// leaves most triangles short.
static void fill_ring(MeshBuilder *builder, Ring ring, bool faces_up) {
    for (uint32_t stride = 1; stride < ring.edges; stride *= 2) {
        for (uint32_t i = 0; i + stride < ring.edges && !(i == 0 && 2 * stride >= ring.edges); i += 2 * stride) {
            uint32_t b = on_ring(ring, i + stride), c = on_ring(ring, MIN(i + 2 * stride, ring.edges));
            add_triangle(builder, on_ring(ring, i), faces_up ? b : c, faces_up ? c : b);
        }
    }
}

static void add_round_shape(MeshBuilder *builder, const ShapeCut *cut) {
    Outline outline = outline_of(cut, builder->arena);
    Ring above = {0};
    for (size_t i = 0; i < outline.count; i++) {
        const Knot *knot = &outline.items[i];
        Ring ring = add_ring(builder, knot, cut);
        if (isnan(knot->v)) {
            fill_ring(builder, ring, knot->normal_up > 0);
        } else if (above.count) {
            join_rings(builder, above, ring);
        }
        above = isnan(knot->v) ? above : ring;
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
