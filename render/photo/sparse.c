// The depths are joined into Delaunay triangles. Within one surface, inverse depth is interpolated
// linearly, which keeps planes flat. Triangles across an edge are left as holes.
#include "photo/sparse.h"

#include <sys/param.h>

#include "base/parallel.h"
#include "photo/sweep.h"

enum { LONGEST_COUNTED = 256, LONGEST_DROPOUT = 32 }; // pixels
enum { BANDS = 3 };

#define SAME_SURFACE 1.06F // a ratio of two depths that surely lie on one surface
#define WIDEST_GAP 3.0F    // in usual gaps; a wider one is missing returns
#define PARALLAX_METRES 10 // nearer points lie elsewhere in the photo than their ring

static void gather_samples(Sweep *sweep, Arena *arena) {
    const Image *map = sweep->map;
    const uint8_t *evidence = sweep->evidence, *end = evidence + image_area(map);
    size_t most = 0;
    for (const uint8_t *at = evidence; at < end; at++) {
        most += *at == EVIDENCE_MEASURED;
    }
    sweep->sites = arena_alloc_raw(arena, most, sizeof(Site));
    sweep->samples = arena_alloc_raw(arena, most, sizeof(Sample));
    for (const uint8_t *at = evidence; (at = memchr(at, EVIDENCE_MEASURED, (size_t)(end - at)));
         at++) {
        size_t pixel = (size_t)(at - evidence);
        Site site = {(int32_t)(pixel % (size_t)map->width), (int32_t)(pixel / (size_t)map->width)};
        float depth = ((const float *)map->pixels)[pixel];
        sweep->sites[sweep->count] = site;
        sweep->samples[sweep->count++] =
            (Sample){1 / depth, ((const Rgba *)sweep->guide->pixels)[pixel],
                     ground_holds(sweep->ground, (float)site.x, (float)site.y, depth)};
    }
}

static float longest_side(const Sweep *sweep, const Triangle *triangle) {
    Site a = sweep->sites[triangle->corner[0]], b = sweep->sites[triangle->corner[1]];
    Site c = sweep->sites[triangle->corner[2]];
    return MAX(MAX(gap_between(a, b), gap_between(b, c)), gap_between(c, a));
}

// The upper quartile of the triangles' longest sides.
static float find_usual_gap(const Sweep *sweep) {
    size_t counts[LONGEST_COUNTED + 1] = {0};
    for (size_t i = 0; i < sweep->triangles.count; i++) {
        counts[MIN((int)longest_side(sweep, &sweep->triangles.items[i]), LONGEST_COUNTED)]++;
    }
    int length = 0;
    for (size_t seen = counts[0]; 4 * seen < 3 * sweep->triangles.count;) {
        seen += counts[++length];
    }
    return (float)length + 1;
}

// The next measurement along a ring on the same surface. Gives `from` itself if there is none.
static Site next_on_ring(const Sweep *sweep, Site from, float inverse) {
    const float *depths = sweep->map->pixels;
    int reach = (int)MIN(2 * sweep->usual_gap, LONGEST_DROPOUT);
    for (int x = from.x + 1; x <= from.x + reach && x < sweep->map->width; x++) {
        int slack = 1 + (x - from.x) / 8;
        for (int y = MAX(from.y - slack, 0); y <= from.y + slack && y < sweep->map->height; y++) {
            size_t pixel = pixel_of(sweep, (Site){x, y});
            if (sweep->evidence[pixel] == EVIDENCE_MEASURED &&
                fabsf(depths[pixel] * inverse - 1) < STEEPEST_SURFACE - 1) {
                return (Site){x, y};
            }
        }
    }
    return from;
}

// A ring's returns are much closer together than the rings are, so one that is missing is better
// told from its own ring than from the triangles that reach across its place.
static void join_along_ring(const Sweep *sweep, size_t index) {
    float *depths = sweep->map->pixels;
    const Rgba *colors = sweep->guide->pixels;
    const Sample *first = &sweep->samples[index];
    Site from = sweep->sites[index];
    if (from.x + 2 >= sweep->map->width ||
        (sweep->evidence[pixel_of(sweep, from) + 1] >= EVIDENCE_SURFACE &&
         sweep->evidence[pixel_of(sweep, from) + 2] >= EVIDENCE_SURFACE)) {
        return;
    }
    Site to = next_on_ring(sweep, from, first->inverse);
    size_t last = pixel_of(sweep, to);
    int spread = sweep->usual_gap > 20; // rows either side, since returns stray from the line
    for (int x = from.x + 1; x < to.x; x++) {
        float share = (float)(x - from.x) / (float)(to.x - from.x);
        int y = (int)((float)from.y + share * (float)(to.y - from.y) + 0.5F);
        for (int row = MAX(y - spread, 0); row <= y + spread && row < sweep->map->height; row++) {
            size_t pixel = pixel_of(sweep, (Site){x, row});
            if (sweep->evidence[pixel] <= EVIDENCE_NEARBY &&
                MIN(rgba_difference(colors[pixel], first->color),
                    rgba_difference(colors[pixel], colors[last])) < 2 * ALIKE_LEVELS) {
                sweep->evidence[pixel] = EVIDENCE_NEARBY;
                depths[pixel] = 1 / (first->inverse + share * (1 / depths[last] - first->inverse));
            }
        }
    }
}

// What a triangle says about its pixels.
typedef struct Patch {
    Evidence evidence;
    float inverse[3];  // NAN across an edge, where the photo must decide
    const Rgba *color; // if not NULL, only pixels like this are surely on the surface
} Patch;

static Patch classify(const Sweep *sweep, const Triangle *triangle) {
    const Sample *a = &sweep->samples[triangle->corner[0]];
    const Sample *b = &sweep->samples[triangle->corner[1]];
    const Sample *c = &sweep->samples[triangle->corner[2]];
    bool on_ground = a->on_ground && b->on_ground && c->on_ground;
    float nearest = MAX(MAX(a->inverse, b->inverse), c->inverse);
    float farthest = MIN(MIN(a->inverse, b->inverse), c->inverse);
    float longest = longest_side(sweep, triangle);
    if (longest > (on_ground ? 2.0F : 1.0F) * WIDEST_GAP * sweep->usual_gap) {
        return (Patch){EVIDENCE_NO_RETURN, {NAN}, NULL};
    }
    if (!on_ground && nearest > STEEPEST_SURFACE * farthest) {
        return (Patch){EVIDENCE_NEARBY, {NAN}, NULL};
    }
    // A wide triangle may span the sky between two twigs or two roofs.
    bool wide = 100 * longest > (float)sweep->map->width && !on_ground;
    bool alike = rgba_difference(a->color, b->color) < ALIKE_LEVELS &&
                 rgba_difference(a->color, c->color) < ALIKE_LEVELS;
    bool solid = (on_ground || nearest < SAME_SURFACE * farthest) && (alike || !wide);
    return (Patch){solid ? EVIDENCE_SURFACE : EVIDENCE_NEARBY,
                   {a->inverse, b->inverse, c->inverse},
                   solid && wide ? &a->color : NULL};
}

static void draw_run(const Sweep *sweep, const Patch *patch, size_t first, size_t count,
                     float inverse, float step) {
    float *depths = (float *)sweep->map->pixels + first;
    uint8_t *evidence = sweep->evidence + first;
    const Rgba *colors = (const Rgba *)sweep->guide->pixels + first;
    for (size_t i = 0; i < count; i++) {
        if (isnan(depths[i])) {
            bool unlike = patch->color && rgba_difference(colors[i], *patch->color) > ALIKE_LEVELS;
            evidence[i] = MAX(evidence[i], (uint8_t)(unlike ? EVIDENCE_NEARBY : patch->evidence));
            depths[i] = 1 / fabsf(inverse + (float)i * step);
        }
    }
}

static int band_rows(const Sweep *sweep) {
    return howmany(sweep->map->height, BANDS);
}

// Columns for each row along a side.
static double slope_of(Site from, Site to) {
    return (double)(to.x - from.x) / MAX(to.y - from.y, 1);
}

// Covers the pixels inside the triangle and on its sides, within one band of rows.
static void draw_triangle(const Sweep *sweep, const Triangle *triangle, int band_top) {
    const double slack = 1e-6;
    Site at[3];
    int top = 0, bottom = 0;
    for (int i = 0; i < 3; i++) {
        at[i] = sweep->sites[triangle->corner[i]];
        top = at[i].y < at[top].y ? i : top;
        bottom = at[i].y > at[bottom].y ? i : bottom;
    }
    if (top == bottom || at[bottom].y < band_top || at[top].y >= band_top + band_rows(sweep)) {
        return;
    }
    Patch patch = classify(sweep, triangle);
    double second = patch.inverse[1] - patch.inverse[0],
           third = patch.inverse[2] - patch.inverse[0];
    double scale = 1 / (double)site_area(at[0], at[1], at[2]);
    double per_column = scale * (second * (at[2].y - at[0].y) - third * (at[1].y - at[0].y));
    double per_row = scale * (third * (at[1].x - at[0].x) - second * (at[2].x - at[0].x));
    Site high = at[top], middle = at[3 - top - bottom], low = at[bottom];
    double whole = slope_of(high, low), upper = slope_of(high, middle),
           lower = slope_of(middle, low);
    for (int y = MAX(high.y, band_top); y <= MIN(low.y, band_top + band_rows(sweep) - 1); y++) {
        double one = high.x + whole * (y - high.y);
        double other = middle.x + (y < middle.y ? upper : lower) * (y - middle.y);
        int first = (int)(lesser(one, other) + (1 - slack)),
            end = (int)(greater(one, other) + (1 + slack));
        double inverse =
            patch.inverse[0] + per_column * (first - at[0].x) + per_row * (y - at[0].y);
        draw_run(sweep, &patch, pixel_of(sweep, (Site){first, y}), (size_t)(end - first),
                 (float)inverse, (float)per_column);
    }
}

static void draw_band(void *context, size_t band) {
    const Sweep *sweep = context;
    int top = (int)band * band_rows(sweep);
    for (size_t i = 0; i < sweep->triangles.count; i++) {
        draw_triangle(sweep, &sweep->triangles.items[i], top);
    }
}

// The pixels by which a ray at 45° lies above the horizon in a column.
static float rise_in(const Intrinsics *lens, int x) {
    double across = (x - lens->cx) / lens->fx;
    return (float)(lens->fy * sqrt(1 + across * across));
}

static float horizon_in(const Ground *ground, int x) {
    return -ground_inverse_depth(ground, (float)x, 0) / ground->per_row;
}

// A ring curves upwards at the sides of a photo, so triangles reach above the top one.
static void forget_above_top_ring(const Sweep *sweep, const Intrinsics *lens,
                                  const Ground *ground) {
    float top = -INFINITY; // the tangent of its elevation
    for (size_t i = 0; i < sweep->count; i++) {
        Site site = sweep->sites[i];
        if (sweep->samples[i].inverse * PARALLAX_METRES < 1 && !sweep->samples[i].on_ground) {
            top = fmaxf(top, (horizon_in(ground, site.x) - (float)site.y) / rise_in(lens, site.x));
        }
    }
    for (int x = 0; x < sweep->map->width; x++) {
        float ring = horizon_in(ground, x) - top * rise_in(lens, x) + 2 * sweep->usual_gap;
        for (int y = 0; (float)y < ring && y < sweep->map->height; y++) {
            uint8_t *evidence = &sweep->evidence[pixel_of(sweep, (Site){x, y})];
            *evidence = *evidence == EVIDENCE_NO_RETURN ? EVIDENCE_NONE : *evidence;
        }
    }
}

void sparse_interpolate(const Image *map, const Image *guide, const Intrinsics *lens,
                        const Ground *ground, bool drop_hidden, uint8_t *evidence) {
    Arena arena = {0};
    Sweep sweep = {.map = map, .guide = guide, .ground = ground};
    sweep.evidence = evidence;
    gather_samples(&sweep, &arena);
    sweep.triangles =
        delaunay_triangulate(sweep.sites, sweep.count, map->width, map->height, &arena);
    sweep.usual_gap = find_usual_gap(&sweep);
    if (drop_hidden) {
        sweep_replace_strays(&sweep, lens->fy, &arena);
    }
    parallel_for(BANDS, draw_band, &sweep);
    for (size_t i = 0; i < sweep.count; i++) {
        join_along_ring(&sweep, i);
    }
    forget_above_top_ring(&sweep, lens, ground);
    arena_free(&arena);
}
