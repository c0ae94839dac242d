// The depths are joined into Delaunay triangles. Within one surface, inverse depth is interpolated
// linearly, which keeps planes flat. Across an edge, each pixel leans to the corners of its colour.
#include "photo/sparse.h"

#include <sys/param.h>

#include "image/simd.h"
#include "photo/delaunay.h"
#include "photo/guide.h"

enum { LONGEST_COUNTED = 256, HIDING_ROUNDS = 2, ALIKE_LEVELS = 24 };

#define SAME_SURFACE 1.06F // the greatest ratio of depths in a triangle that is surely flat
#define HIDING_RATIO 1.3F  // how much nearer a point must be to hide another
#define COLOR_SPREAD 30.0F // the difference in levels that halves a corner's weight
#define WIDEST_GAP 3.0F    // in usual gaps; a wider one is missing returns

typedef struct Sample {
    float inverse; // of the depth
    Rgba color;
    bool on_ground;
} Sample;

typedef struct Sweep {
    const Image *map, *guide;
    uint8_t *evidence;
    Site *sites;
    Sample *samples;
    size_t count;
    Triangles triangles;
    float usual_gap; // pixels; for a spinning LiDAR, from one ring to the next
} Sweep;

static size_t pixel_of(const Sweep *sweep, Site site) {
    return (size_t)site.y * (size_t)sweep->map->width + (size_t)site.x;
}

static void gather_samples(Sweep *sweep, const Ground *ground, Arena *arena) {
    const Image *map = sweep->map;
    const uint8_t *evidence = sweep->evidence, *end = evidence + image_area(map);
    size_t most = 0;
    for (const uint8_t *at = evidence; at < end; at++) {
        most += *at == EVIDENCE_MEASURED;
    }
    sweep->sites = ARENA_NEW(arena, Site, most);
    sweep->samples = ARENA_NEW(arena, Sample, most);
    for (const uint8_t *at = evidence; (at = memchr(at, EVIDENCE_MEASURED, (size_t)(end - at)));
         at++) {
        size_t pixel = (size_t)(at - evidence);
        Site site = {(int32_t)(pixel % (size_t)map->width), (int32_t)(pixel / (size_t)map->width)};
        float depth = ((const float *)map->pixels)[pixel];
        sweep->sites[sweep->count] = site;
        sweep->samples[sweep->count++] =
            (Sample){1 / depth, ((const Rgba *)sweep->guide->pixels)[pixel],
                     ground_holds(ground, (float)site.x, (float)site.y, depth)};
    }
}

static float gap_between(Site a, Site b) {
    float across = (float)(a.x - b.x), down = (float)(a.y - b.y);
    return sqrtf(across * across + down * down);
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

// The nearest point in front of a sample, on each of its sides.
typedef struct Occluders {
    int32_t index[4]; // left, right, above, below; each plus 1, so that 0 is none
} Occluders;

static void note_occluder(const Sweep *sweep, int32_t far, int32_t near, Occluders *occluders) {
    Site from = sweep->sites[far], to = sweep->sites[near];
    int across = to.x - from.x, down = to.y - from.y;
    int32_t *slot =
        &occluders[far].index[abs(across) > 2 * abs(down) ? across > 0 : 2 + (down > 0)];
    if (!*slot || gap_between(from, to) < gap_between(from, sweep->sites[*slot - 1])) {
        *slot = near + 1;
    }
}

// A LiDAR is mounted apart from the camera, so it sees past the edges of near things. Such points
// land among the near thing's own: between two of them that are no farther apart than usual.
static bool hide_between(const Sweep *sweep, size_t index, const int32_t *pair, float widest) {
    if (!pair[0] || !pair[1] ||
        gap_between(sweep->sites[pair[0] - 1], sweep->sites[pair[1] - 1]) > widest) {
        return false;
    }
    Sample *sample = &sweep->samples[index];
    const Sample *a = &sweep->samples[pair[0] - 1], *b = &sweep->samples[pair[1] - 1];
    if (MAX(a->inverse, b->inverse) > HIDING_RATIO * MIN(a->inverse, b->inverse) ||
        MIN(rgba_difference(sample->color, a->color), rgba_difference(sample->color, b->color)) >
            60) {
        return false;
    }
    sample->inverse = (a->inverse + b->inverse) / 2;
    sample->on_ground = false;
    size_t pixel = pixel_of(sweep, sweep->sites[index]);
    ((float *)sweep->map->pixels)[pixel] = 1 / sample->inverse;
    sweep->evidence[pixel] = EVIDENCE_NEARBY;
    return true;
}

static void replace_hidden(const Sweep *sweep, Arena *arena) {
    Occluders *occluders = ARENA_NEW(arena, Occluders, sweep->count);
    for (size_t i = 0; i < sweep->triangles.count; i++) {
        const int32_t *corner = sweep->triangles.items[i].corner;
        for (int side = 0; side < 3; side++) {
            int32_t far = corner[side], near = corner[(side + 1) % 3];
            if (sweep->samples[near].inverse > HIDING_RATIO * sweep->samples[far].inverse &&
                !sweep->samples[near].on_ground) {
                note_occluder(sweep, far, near, occluders);
            }
        }
    }
    for (size_t i = 0; i < sweep->count; i++) {
        if (!hide_between(sweep, i, occluders[i].index + 2, 1.5F * sweep->usual_gap)) {
            hide_between(sweep, i, occluders[i].index, 0.5F * sweep->usual_gap);
        }
    }
}

// How a triangle's pixels get their depth.
typedef struct Patch {
    Sample corner[3];
    Evidence evidence;
    bool flat;
} Patch;

static Patch classify(const Sweep *sweep, const Triangle *triangle) {
    const Sample *a = &sweep->samples[triangle->corner[0]];
    const Sample *b = &sweep->samples[triangle->corner[1]];
    const Sample *c = &sweep->samples[triangle->corner[2]];
    bool on_ground = a->on_ground && b->on_ground && c->on_ground;
    bool level = MAX(MAX(a->inverse, b->inverse), c->inverse) <=
                 SAME_SURFACE * MIN(MIN(a->inverse, b->inverse), c->inverse);
    bool alike = rgba_difference(a->color, b->color) < ALIKE_LEVELS &&
                 rgba_difference(a->color, c->color) < ALIKE_LEVELS;
    Patch patch = {{*a, *b, *c}, EVIDENCE_NEARBY, .flat = on_ground || level};
    float longest = longest_side(sweep, triangle);
    if (longest > (on_ground ? 2 : 1) * WIDEST_GAP * sweep->usual_gap) {
        patch.evidence = EVIDENCE_NO_RETURN;
    } else if (patch.flat && a->inverse > 0 &&
               (alike || 100 * longest < (float)sweep->map->width)) {
        patch.evidence = EVIDENCE_SURFACE;
    }
    return patch;
}

static ALWAYS_INLINE float depth_across_edge(const Patch *patch, const float *shares, Rgba color) {
    float sum = 0, total = 0;
    for (int i = 0; i < 3; i++) {
        float unlike = (float)rgba_difference(color, patch->corner[i].color) / COLOR_SPREAD;
        float weight = shares[i] / (1 + unlike * unlike);
        weight = powf(weight, 2);
        sum += weight * patch->corner[i].inverse;
        total += weight;
    }
    return total / sum;
}

static void draw_run(const Sweep *sweep, const Patch *patch, size_t first, size_t count,
                     const float *shares, const float *steps) {
    float *depths = (float *)sweep->map->pixels + first;
    uint8_t *evidence = sweep->evidence + first;
    const Rgba *colors = (const Rgba *)sweep->guide->pixels + first;
    const Sample *corner = patch->corner;
    for (size_t i = 0; i < count; i++) {
        if (evidence[i] >= patch->evidence) {
            continue;
        }
        evidence[i] = (uint8_t)patch->evidence;
        if (patch->evidence == EVIDENCE_NO_RETURN) {
            continue;
        }
        float at[] = {shares[0] + (float)i * steps[0], shares[1] + (float)i * steps[1],
                      shares[2] + (float)i * steps[2]};
        depths[i] = patch->flat ? (at[0] + at[1] + at[2]) /
                                      (at[0] * corner[0].inverse + at[1] * corner[1].inverse +
                                       at[2] * corner[2].inverse)
                                : depth_across_edge(patch, at, colors[i]);
    }
}

static void draw_triangle(const Sweep *sweep, const Triangle *triangle) {
    Patch patch = classify(sweep, triangle);
    Site at[] = {sweep->sites[triangle->corner[0]], sweep->sites[triangle->corner[1]],
                 sweep->sites[triangle->corner[2]]};
    int left = MIN(MIN(at[0].x, at[1].x), at[2].x), right = MAX(MAX(at[0].x, at[1].x), at[2].x);
    int top = MIN(MIN(at[0].y, at[1].y), at[2].y), bottom = MAX(MAX(at[0].y, at[1].y), at[2].y);
    for (int y = top; y <= bottom; y++) {
        // A corner's share of a pixel is the area between the pixel and the opposite side.
        int areas[3], steps[3];
        int first = 0, last = right - left;
        for (int i = 0; i < 3; i++) {
            Site from = at[(i + 1) % 3], to = at[(i + 2) % 3];
            areas[i] = (int)site_area(from, to, (Site){left, y});
            steps[i] = from.y - to.y;
            if (steps[i] > 0 && areas[i] < 0) {
                first = MAX(first, (steps[i] - 1 - areas[i]) / steps[i]);
            } else if (steps[i] < 0) {
                last = MIN(last, areas[i] < 0 ? -1 : areas[i] / -steps[i]);
            }
        }
        if (first <= last) {
            float shares[3], slopes[3];
            for (int i = 0; i < 3; i++) {
                shares[i] = (float)(areas[i] + first * steps[i]);
                slopes[i] = (float)steps[i];
            }
            draw_run(sweep, &patch, pixel_of(sweep, (Site){left + first, y}),
                     (size_t)last - (size_t)first + 1, shares, slopes);
        }
    }
}

void sparse_interpolate(const Image *map, const Image *guide, const Ground *ground,
                        bool drop_hidden, uint8_t *evidence) {
    Arena arena = {0};
    Sweep sweep = {.map = map, .guide = guide};
    sweep.evidence = evidence;
    gather_samples(&sweep, ground, &arena);
    sweep.triangles =
        delaunay_triangulate(sweep.sites, sweep.count, map->width, map->height, &arena);
    sweep.usual_gap = find_usual_gap(&sweep);
    for (int round = 0; drop_hidden && round < HIDING_ROUNDS; round++) {
        replace_hidden(&sweep, &arena);
    }
    for (size_t i = 0; i < sweep.triangles.count; i++) {
        draw_triangle(&sweep, &sweep.triangles.items[i]);
    }
    arena_free(&arena);
}
