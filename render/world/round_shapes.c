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

void round_shape_divide(Tessellation *tessellation, const Transform *transform, double tolerance) {
    double width =
        sqrt(greater(vec3_dot(transform->x, transform->x), vec3_dot(transform->z, transform->z)));
    double height = vec3_length(transform->y);
    // A surface that curves both ways sags both ways.
    tolerance /=
        tessellation->shape == SHAPE_SPHERE || tessellation->shape == SHAPE_TORUS ? 1.5 : 1;
    tessellation->segments = segments_for(
        (tessellation->shape == SHAPE_SPHERE ? greater(width, height) : width) / 2, tolerance);
    if (tessellation->shape == SHAPE_TORUS) {
        tessellation->tube_segments =
            segments_for(greater(width * tessellation->tube, height) / 2, tolerance);
    }
}

// How far outside a circle a polygon's corners lie when the two have the same mean width.
static double straddle(int segments) {
    return M_PI / segments / sin(M_PI / segments);
}

// An elliptical arc about (`middle`, 0), clockwise from its top.
static void add_arc(Outline *outline, Arena *arena, double middle, double half_width, double turns,
                    int steps) {
    double outward = straddle((int)(steps / turns));
    for (int step = 0; step <= steps; step++) {
        double angle = 2 * M_PI * turns * step / steps;
        double sine = step == steps ? 0 : sin(angle), cosine = cos(angle);
        Vec3 normal = vec3_unit((Vec3){sine / half_width, 2 * cosine, 0});
        *LIST_PUSH(arena, outline) =
            (Knot){middle + half_width * sine * outward, 0.5 * cosine * outward, normal.x, normal.y,
                   (double)step / steps};
    }
}

static Outline outline_of(const Tessellation *tessellation, Arena *arena) {
    // A cone's tip has no normal, which leaves the right one once its rim's are interpolated.
    static Knot cone[] = {
        {0, 0.5, 0, 0, 0}, {0.5, -0.5, 0.894427191, 0.447213595, 1}, {0.5, -0.5, 0, -1, NAN}};
    static Knot cylinder[] = {
        {0.5, 0.5, 1, 0, 0}, {0.5, -0.5, 1, 0, 1}, {0.5, 0.5, 0, 1, NAN}, {0.5, -0.5, 0, -1, NAN}};
    Outline outline = {0};
    if (tessellation->shape == SHAPE_SPHERE) {
        add_arc(&outline, arena, 0, 0.5, 0.5, tessellation->segments / 2);
    } else if (tessellation->shape == SHAPE_TORUS) {
        add_arc(&outline, arena, 0.5 - tessellation->tube / 2, tessellation->tube / 2, 1,
                tessellation->tube_segments);
    } else if (tessellation->shape == SHAPE_CONE) {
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

static Ring add_ring(MeshBuilder *builder, const Knot *knot, const Tessellation *tessellation) {
    // A smaller circle needs fewer segments, but a texture would twist between unequal rings.
    int segments = tessellation->segments;
    if (!tessellation->textured) {
        segments = (int)clamp(ceil(segments * sqrt(2 * knot->radius)), 4, segments);
    }
    bool is_cap = isnan(knot->v), is_pole = knot->radius == 0;
    uint32_t count = tessellation->textured && !is_cap ? (uint32_t)segments + 1
                     : is_pole                         ? 1
                                                       : (uint32_t)segments;
    Ring ring = {builder_vertex_count(builder), count, is_pole ? 0 : (uint32_t)segments};
    double radius = knot->radius * straddle(segments);
    for (uint32_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * (i % (uint32_t)segments) / segments;
        double x = -sin(angle), z = -cos(angle); // the seam is at the back
        builder_add_vertex(builder, (Vec3){radius * x, knot->y, radius * z},
                           (Vec3){knot->normal_out * x, knot->normal_up, knot->normal_out * z},
                           is_cap ? 0.5 + radius * x : (i + (is_pole ? 0.5 : 0)) / segments,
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

// A fan's long slivers each cost llvmpipe a row of pixel blocks. Cutting off ever larger corners
// leaves most triangles short.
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
    Outline outline = outline_of(tessellation, builder->arena);
    Ring above = {0};
    for (size_t i = 0; i < outline.count; i++) {
        const Knot *knot = &outline.items[i];
        Ring ring = add_ring(builder, knot, tessellation);
        if (isnan(knot->v)) {
            fill_ring(builder, ring, knot->normal_up > 0);
        } else if (above.count) {
            join_rings(builder, above, ring);
        }
        above = isnan(knot->v) ? above : ring;
    }
}
