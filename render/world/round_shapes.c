#include "world/round_shapes.h"

#include <sys/param.h>

#include "base/memory.h"

// A corner of the outline that is turned about Y to make a round shape, from the top down.
typedef struct Knot {
    double radius, y;
    double normal_out, normal_up;
    double v; // NAN on a flat cap, which is mapped from above
} Knot;

typedef LIST_OF(Knot) Outline;

typedef LIST_OF(double) Angles;

enum { MOST_SEGMENTS = 512 };

// A chord of n sags by r·π²/2n², two thirds of which is left once it straddles the circle. Gives 0
// if it would take more than the most.
static int segments_for(double radius, double tolerance) {
    static const int ladder[] = {4,  6,  8,  10, 12, 14, 16,  20,  24,  28,  32,
                                 40, 48, 56, 64, 80, 96, 128, 192, 256, 384, MOST_SEGMENTS};
    double needed2 = radius * M_PI * M_PI / (3 * tolerance);
    for (size_t step = 0; step < COUNT_OF(ladder); step++) {
        if (ladder[step] * ladder[step] >= needed2) {
            return ladder[step];
        }
    }
    return 0;
}

static bool divide_evenly(Tessellation *tessellation, double width, double height,
                          double tolerance) {
    Shape shape = tessellation->shape;
    // A surface that curves both ways sags both ways.
    tolerance /= shape == SHAPE_SPHERE || shape == SHAPE_TORUS ? 1.5 : 1;
    tessellation->segments =
        segments_for((shape == SHAPE_SPHERE ? greater(width, height) : width) / 2, tolerance);
    if (shape == SHAPE_TORUS) {
        tessellation->tube_segments =
            segments_for(greater(width * tessellation->tube, height) / 2, tolerance);
    }
    return tessellation->segments && (shape != SHAPE_TORUS || tessellation->tube_segments);
}

// No more than the distance from a point to the shape's surface, in its own space.
static double clearance(const Tessellation *tessellation, Vec3 point) {
    double radius = hypot(point.x, point.z), tube = tessellation->tube;
    switch (tessellation->shape) {
    case SHAPE_SPHERE:
        return fabs(vec3_length(point) - 0.5);
    case SHAPE_TORUS:
        return tube * fabs(hypot((radius - 0.5) / tube + 0.5, point.y) - 0.5);
    case SHAPE_CONE:
        return fabs(2 * radius + point.y - 0.5) / sqrt(5);
    default:
        return fabs(radius - 0.5);
    }
}

static double snapped(double value, double step) {
    return round(clamp(value, -1, 1) / step) * step + 0.0;
}

void round_shape_divide(Tessellation *tessellation, const Transform *transform,
                        const Tolerance *tolerance) {
    double across2 = vec3_dot(transform->x, transform->x),
           along2 = vec3_dot(transform->z, transform->z);
    double width = sqrt(greater(across2, along2)), height = vec3_length(transform->y);
    if (divide_evenly(tessellation, width, height,
                      lesser(tolerance->metres, tolerance->per_metre * tolerance->nearest))) {
        return;
    }
    Transform inverse = transform_inverse(transform);
    Vec3 eye = transform_point(&inverse, tolerance->eye);
    double gap = clearance(tessellation, eye);
    double distance =
        greater(gap * lesser(sqrt(lesser(across2, along2)), height), tolerance->nearest);
    double allowed = lesser(tolerance->metres, tolerance->per_metre * distance);
    if (divide_evenly(tessellation, width, height, allowed)) {
        return;
    }
    // A step of s radians sags by s² / 8 radii. Powers of two let nearby cameras share a mesh.
    tessellation->segments = tessellation->tube_segments = 0;
    tessellation->sag = exp2(floor(log2(clamp(tolerance->per_metre / 3, 0x1p-16, 0x1p-13))));
    double radii = allowed / greater(width, height) / 2;
    double step = tessellation->least_step = exp2(floor(log2(sqrt(8 * greater(radii, 1e-14)))));
    tessellation->focus =
        (Vec3){snapped(eye.x, step / 4), snapped(eye.y, step / 4), snapped(eye.z, step / 4)};
}

static bool is_graded(const Tessellation *tessellation) {
    return tessellation->least_step > 0;
}

static Angles even_angles(double span, int steps, Arena *arena) {
    Angles angles = {0};
    for (int step = 0; step <= steps; step++) {
        *LIST_PUSH(arena, &angles) = span * step / steps;
    }
    return angles;
}

// From 0 to `span`, in steps that sag in proportion to their distance from the angle `focus`.
static Angles graded_angles(const Tessellation *tessellation, double span, double focus,
                            Arena *arena) {
    Angles angles = {0};
    double angle = 0;
    while (angle < span - tessellation->least_step / 2) {
        *LIST_PUSH(arena, &angles) = angle;
        double away = fabs(remainder(angle - focus, 2 * M_PI));
        angle +=
            greater(lesser(sqrt(8 * tessellation->sag * away), away / 2), tessellation->least_step);
    }
    *LIST_PUSH(arena, &angles) = span;
    return angles;
}

// How far outside a circle a polygon's corners lie when the two have the same mean width.
static double straddle(int segments) {
    return segments ? M_PI / segments / sin(M_PI / segments) : 1;
}

// An elliptical arc about (`middle`, 0), clockwise from its top. A whole turn has `segments`.
static Outline arc(const Tessellation *tessellation, double middle, double half_width, double turns,
                   int segments, Arena *arena) {
    Vec3 focus = tessellation->focus;
    double span = 2 * M_PI * turns, outward = straddle(segments);
    double towards = atan2((hypot(focus.x, focus.z) - middle) / half_width, 2 * focus.y);
    Angles angles = is_graded(tessellation) ? graded_angles(tessellation, span, towards, arena)
                                            : even_angles(span, (int)(segments * turns), arena);
    Outline outline = {0};
    for (size_t i = 0; i < angles.count; i++) {
        double angle = angles.items[i];
        double sine = i + 1 == angles.count ? 0 : sin(angle), cosine = cos(angle);
        Vec3 normal = vec3_unit((Vec3){sine / half_width, 2 * cosine, 0});
        *LIST_PUSH(arena, &outline) =
            (Knot){middle + half_width * sine * outward, 0.5 * cosine * outward, normal.x, normal.y,
                   angle / span};
    }
    return outline;
}

static Outline outline_of(const Tessellation *tessellation, Arena *arena) {
    // A cone's tip has no normal, which leaves the right one once its rim's are interpolated.
    static Knot cone[] = {
        {0, 0.5, 0, 0, 0}, {0.5, -0.5, 0.894427191, 0.447213595, 1}, {0.5, -0.5, 0, -1, NAN}};
    static Knot cylinder[] = {
        {0.5, 0.5, 1, 0, 0}, {0.5, -0.5, 1, 0, 1}, {0.5, 0.5, 0, 1, NAN}, {0.5, -0.5, 0, -1, NAN}};
    double half_tube = tessellation->tube / 2;
    switch (tessellation->shape) {
    case SHAPE_SPHERE:
        return arc(tessellation, 0, 0.5, 0.5, tessellation->segments, arena);
    case SHAPE_TORUS:
        return arc(tessellation, 0.5 - half_tube, half_tube, 1, tessellation->tube_segments, arena);
    case SHAPE_CONE:
        return (Outline){cone, COUNT_OF(cone), 0};
    default:
        return (Outline){cylinder, COUNT_OF(cylinder), 0};
    }
}

// The vertices of one knot, carried around the axis.
typedef struct Ring {
    uint32_t first, count;
    uint32_t edges; // none at a pole
} Ring;

// `graded` has the angles of every ring, or none.
static Ring add_ring(MeshBuilder *builder, const Knot *knot, const Tessellation *tessellation,
                     const Angles *graded) {
    // A smaller ring needs fewer segments, but a texture would shear between unequal rings.
    int segments = graded->count ? (int)graded->count - 1 : tessellation->segments;
    if (!tessellation->textured && !graded->count) {
        segments = (int)clamp(ceil(segments * sqrt(2 * knot->radius)), 4, segments);
    }
    bool is_cap = isnan(knot->v), is_pole = knot->radius == 0;
    uint32_t count = tessellation->textured && !is_cap ? (uint32_t)segments + 1
                     : is_pole                         ? 1
                                                       : (uint32_t)segments;
    Ring ring = {builder_vertex_count(builder), count, is_pole ? 0 : (uint32_t)segments};
    double radius = knot->radius * (graded->count ? 1 : straddle(segments));
    for (uint32_t i = 0; i < count; i++) {
        double turns = graded->count ? graded->items[i] / (2 * M_PI) : (double)i / segments;
        double angle = i == (uint32_t)segments ? 0 : 2 * M_PI * turns;
        double x = -sin(angle), z = -cos(angle); // the seam is at the back
        builder_add_vertex(builder,
                           vec3_sub((Vec3){radius * x, knot->y, radius * z}, tessellation->focus),
                           (Vec3){knot->normal_out * x, knot->normal_up, knot->normal_out * z},
                           is_cap ? 0.5 + radius * x : turns + (is_pole ? 0.5 / segments : 0),
                           is_cap ? 0.5 + radius * z * knot->normal_up : knot->v);
    }
    return ring;
}

static uint32_t on_ring(Ring ring, uint32_t step) {
    return ring.first + (step < ring.count ? step : 0);
}

// Each triangle takes the next edge of whichever ring has come less far around.
static void join_rings(MeshBuilder *builder, Ring above, Ring below) {
    for (uint32_t high = 0, low = 0; high < above.edges || low < below.edges;) {
        uint32_t a = on_ring(above, above.edges ? high : low),
                 b = on_ring(below, below.edges ? low : high);
        bool lower_next =
            high == above.edges ||
            (low < below.edges && (2 * low + 1) * above.edges <= (2 * high + 1) * below.edges);
        builder_add_triangle(builder, a, b,
                             lower_next ? on_ring(below, ++low) : on_ring(above, ++high));
    }
}

// A fan's long slivers each cross many tiles. Cutting off ever larger corners leaves most triangles
// short.
static void fill_ring(MeshBuilder *builder, Ring ring, bool faces_up) {
    for (uint32_t stride = 1; stride < ring.edges; stride *= 2) {
        for (uint32_t i = 0; i + stride < ring.edges && !(i == 0 && 2 * stride >= ring.edges);
             i += 2 * stride) {
            uint32_t b = on_ring(ring, i + stride),
                     c = on_ring(ring, MIN(i + 2 * stride, ring.edges));
            builder_add_triangle(builder, on_ring(ring, i), faces_up ? b : c, faces_up ? c : b);
        }
    }
}

void round_shape_build(MeshBuilder *builder, const Tessellation *tessellation) {
    Arena scratch = {0};
    Outline outline = outline_of(tessellation, &scratch);
    double towards = atan2(-tessellation->focus.x, -tessellation->focus.z);
    Angles graded = is_graded(tessellation)
                        ? graded_angles(tessellation, 2 * M_PI, towards, &scratch)
                        : (Angles){0};
    Ring above = {0};
    for (size_t i = 0; i < outline.count; i++) {
        const Knot *knot = &outline.items[i];
        Ring ring = add_ring(builder, knot, tessellation, &graded);
        if (isnan(knot->v)) {
            fill_ring(builder, ring, knot->normal_up > 0);
        } else if (above.count) {
            join_rings(builder, above, ring);
        }
        above = isnan(knot->v) ? above : ring;
    }
    arena_free(&scratch);
}
