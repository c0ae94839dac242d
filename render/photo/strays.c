// A LiDAR is mounted apart from the camera, so it sees past the edges of near things, and such far
// points land among the near ones. It also sweeps before or after the photo is taken, so points of
// a near thing can land on what is behind it.
#include "photo/sweep.h"

#include <sys/param.h>

enum { DARK_LEVEL = 80 };

#define HIDING_RATIO 1.4F    // of two depths, at which one may hide the other
#define MOUNTING_METRES 0.5F // between a LiDAR and its camera, as a rule
#define CAR_METRES 1.2F      // from bonnet to roof, at most

// Those neighbours of a sample that lie at quite another depth: the closest on each side.
typedef struct Flanks {
    int32_t index[4]; // left, right, above, below; each plus 1, so that 0 is none
} Flanks;

static void note_flank(const Sweep *sweep, int32_t sample, int32_t other, Flanks *flanks) {
    Site from = sweep->sites[sample], to = sweep->sites[other];
    int across = to.x - from.x, down = to.y - from.y;
    int32_t *slot =
        &flanks[sample].index[abs(across) > 2 * abs(down) ? across > 0 : 2 + (down > 0)];
    if (!*slot || gap_between(from, to) < gap_between(from, sweep->sites[*slot - 1])) {
        *slot = other + 1;
    }
}

static void replace_sample(const Sweep *sweep, size_t index, float inverse) {
    size_t pixel = pixel_of(sweep, sweep->sites[index]);
    sweep->samples[index].inverse = inverse;
    sweep->samples[index].on_ground = false;
    ((float *)sweep->map->pixels)[pixel] = 1 / inverse;
    sweep->evidence[pixel] = EVIDENCE_NEARBY;
}

// Black paint and glass return nothing, so the upper half of a car is often a gap in the sweep. A
// far point across that gap is hidden if its pixel still has the car's colour.
static bool is_behind_dark_car(const Sweep *sweep, int32_t back, int32_t front, double focal) {
    const Sample *car = &sweep->samples[front];
    float gap = gap_between(sweep->sites[back], sweep->sites[front]);
    return gap > 2 * sweep->usual_gap && gap < CAR_METRES * focal * car->inverse &&
           sweep->sites[back].y < sweep->sites[front].y &&
           rgba_brightest(car->color) < DARK_LEVEL &&
           rgba_difference(sweep->samples[back].color, car->color) < 2 * ALIKE_LEVELS;
}

// A sample is not what the camera sees if it lies between two points of one surface, which are no
// farther apart than usual, and its pixel has their colour. It then takes their depth.
static bool replace_between(const Sweep *sweep, size_t index, const int32_t *pair, float gaps) {
    if (!pair[0] || !pair[1] ||
        gap_between(sweep->sites[pair[0] - 1], sweep->sites[pair[1] - 1]) >
            gaps * sweep->usual_gap) {
        return false;
    }
    const Sample *sample = &sweep->samples[index];
    const Sample *a = &sweep->samples[pair[0] - 1], *b = &sweep->samples[pair[1] - 1];
    if (MAX(a->inverse, b->inverse) > STEEPEST_SURFACE * MIN(a->inverse, b->inverse) ||
        MIN(rgba_difference(sample->color, a->color), rgba_difference(sample->color, b->color)) >
            ALIKE_LEVELS) {
        return false;
    }
    replace_sample(sweep, index, (a->inverse + b->inverse) / 2);
    return true;
}

// The index of the first site at or after a place, in the order of pixels.
static size_t first_site_from(const Sweep *sweep, int x, int y) {
    size_t low = 0, high = sweep->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        Site site = sweep->sites[middle];
        bool before = site.y < y || (site.y == y && site.x < x);
        low = before ? middle + 1 : low;
        high = before ? high : middle;
    }
    return low;
}

// Only some points along a car's top have a triangle that reaches down to it. Those between one of
// them and the next few to its right are hidden too, or the outline would be a comb.
static void close_gaps_in_outline(const Sweep *sweep, const float *cars, size_t index) {
    int rows = (int)sweep->usual_gap;
    Site from = sweep->sites[index], to = from;
    for (int y = from.y - rows; y <= from.y + rows; y++) {
        for (size_t i = first_site_from(sweep, from.x + 1, y);
             i < sweep->count && sweep->sites[i].y == y && sweep->sites[i].x < from.x + 5 * rows;
             i++) {
            to = cars[i] > 0 && sweep->sites[i].x > to.x ? sweep->sites[i] : to;
        }
    }
    for (int y = MIN(from.y, to.y) - 1; y <= from.y + rows; y++) {
        for (size_t i = first_site_from(sweep, from.x + 1, y);
             i < sweep->count && sweep->sites[i].y == y && sweep->sites[i].x < to.x; i++) {
            const Sample *sample = &sweep->samples[i];
            if (cars[index] > HIDING_RATIO * sample->inverse &&
                rgba_difference(sample->color, sweep->samples[index].color) < ALIKE_LEVELS) {
                replace_sample(sweep, i, cars[index]);
            }
        }
    }
}

// `far` says which of the two kinds to replace.
static void replace_strays(const Sweep *sweep, bool far, double focal, Arena *arena) {
    // A smaller step in inverse depth has too little parallax to carry a point past a ring.
    float least_step = sweep->usual_gap / (float)focal / MOUNTING_METRES;
    Flanks *flanks = ARENA_NEW(arena, Flanks, sweep->count);
    float *cars = ARENA_NEW(arena, float, sweep->count); // the inverse depth of one in front
    for (size_t i = 0; i < sweep->triangles.count; i++) {
        const int32_t *corner = sweep->triangles.items[i].corner;
        for (int side = 0; side < 3; side++) {
            int32_t back = corner[side], front = corner[(side + 1) % 3];
            float nearer = sweep->samples[front].inverse, farther = sweep->samples[back].inverse;
            if (nearer > HIDING_RATIO * farther && nearer - farther > least_step &&
                !sweep->samples[front].on_ground) {
                note_flank(sweep, far ? back : front, far ? front : back, flanks);
                if (far && is_behind_dark_car(sweep, back, front, focal)) {
                    cars[back] = nearer;
                }
            }
        }
    }
    for (size_t i = 0; i < sweep->count; i++) {
        if (cars[i] > 0) {
            replace_sample(sweep, i, cars[i]);
            close_gaps_in_outline(sweep, cars, i);
        } else if (!replace_between(sweep, i, flanks[i].index + 2, far ? 0.9F : 1.2F) && far) {
            // Only far ones: a near point between two far ones of its own ring is a pole.
            replace_between(sweep, i, flanks[i].index, 0.5F);
        }
    }
}

void sweep_replace_strays(const Sweep *sweep, double focal, Arena *arena) {
    replace_strays(sweep, true, focal, arena);
    replace_strays(sweep, true, focal, arena); // those next to the ones just replaced
    replace_strays(sweep, false, focal, arena);
}
