// A sweep is taken beside the camera and a moment apart from it, and a stereo matcher fattens what
// is near. So the outlines of near things are ragged, and stray points make blots. The depths
// around each one vote on it, weighted by how like it they are in colour.
#include "photo/outliers.h"

#include <sys/param.h>

#include "base/parallel.h"
#include "base/vector.h"
#include "image/simd.h"
#include "photo/evidence.h"
#include "photo/shrink.h"

enum { REACH = 3, WIDEST_STRIDE = 8 }; // voters to each side, and pixels between them
enum { BAND_ROWS = 16, RUN = 32 };     // pixels that are done together

// Two depths are on different surfaces at this ratio, and far enough apart for parallax to have
// misplaced one at this difference of their inverses.
#define OTHER_SURFACE 1.25F
#define LEAST_PARALLAX 0.07F
#define SAME_SURFACE 1.05F
#define MAJORITY 0.5F
#define COLOR_SPREAD 3.3F // the squared distance between colours at which a vote falls to a quarter

// Planes with a margin around them. An inverse depth of 0 has no vote.
typedef struct Ballot {
    const Image *map;
    size_t stride, pitch;
    float *inverse, *channels[3];
} Ballot;

typedef struct Tally {
    float all[RUN], nearer[RUN], farther[RUN];
} Tally;

// The index of a pixel's first voter, at its top left.
static size_t first_voter(const Ballot *ballot, size_t x, size_t y) {
    return y * ballot->pitch + x;
}

static size_t voter(const Ballot *ballot, size_t first, size_t column, size_t row) {
    return first + (row * ballot->pitch + column) * ballot->stride;
}

static ALWAYS_INLINE bool is_before(float near, float far) {
    return (near > OTHER_SURFACE * far) & (near > far + LEAST_PARALLAX) & (far > 0);
}

// Most runs have no other surface within reach.
static ALWAYS_INLINE bool is_contested(const Ballot *ballot, size_t first) {
    const float *ours = ballot->inverse + voter(ballot, first, REACH, REACH);
    int contested = 0;
    for (size_t row = 1; row < (size_t)2 * REACH; row += REACH - 1) {
        for (size_t column = 1; column < (size_t)2 * REACH; column += REACH - 1) {
            const float *theirs = ballot->inverse + voter(ballot, first, column, row);
            for (size_t i = 0; i < RUN; i++) {
                contested += is_before(theirs[i], ours[i]) + is_before(ours[i], theirs[i]);
            }
        }
    }
    return contested;
}

static ALWAYS_INLINE void count_votes(const Ballot *ballot, size_t own, size_t other,
                                      Tally *restrict tally) {
    for (size_t i = 0; i < RUN; i++) {
        float distance = 0;
        for (size_t c = 0; c < 3; c++) {
            float gap = ballot->channels[c][other + i] - ballot->channels[c][own + i];
            distance += gap * gap;
        }
        float theirs = ballot->inverse[other + i], ours = ballot->inverse[own + i];
        float falloff = COLOR_SPREAD / (COLOR_SPREAD + distance);
        float weight = theirs > 0 ? falloff * falloff : 0;
        tally->all[i] += weight;
        tally->nearer[i] += is_before(theirs, ours) ? weight : 0;
        tally->farther[i] += is_before(ours, theirs) ? weight : 0;
    }
}

static ALWAYS_INLINE void vote_on_run(const Ballot *ballot, size_t first, size_t count,
                                      float *depths) {
    Tally tally = {0};
    for (size_t row = 0; row <= (size_t)2 * REACH; row++) {
        for (size_t column = 0; column <= (size_t)2 * REACH; column++) {
            count_votes(ballot, voter(ballot, first, REACH, REACH),
                        voter(ballot, first, column, row), &tally);
        }
    }
    for (size_t i = 0; i < count; i++) {
        bool lost = MAX(tally.nearer[i], tally.farther[i]) > MAJORITY * tally.all[i];
        depths[i] = lost ? NAN : depths[i];
    }
}

VECTORISED static void vote_on_band(void *context, size_t band) {
    const Ballot *ballot = context;
    size_t width = (size_t)ballot->map->width, height = (size_t)ballot->map->height;
    for (size_t y = band * BAND_ROWS; y < MIN((band + 1) * BAND_ROWS, height); y++) {
        for (size_t x = 0; x < width; x += RUN) {
            if (is_contested(ballot, first_voter(ballot, x, y))) {
                vote_on_run(ballot, first_voter(ballot, x, y), MIN(RUN, width - x),
                            (float *)image_row(ballot->map, y) + x);
            }
        }
    }
}

// The root of a level tells a black car from the shadow behind it.
VECTORISED static void fill_planes(const Ballot *ballot, const Image *guide) {
    size_t width = (size_t)guide->width;
    for (size_t y = 0; y < (size_t)guide->height; y++) {
        const float *depths = image_row(ballot->map, y);
        const uint8_t *colors = image_row(guide, y);
        size_t row = voter(ballot, first_voter(ballot, 0, y), REACH, REACH);
        for (size_t x = 0; x < width; x++) {
            ballot->inverse[row + x] = depths[x] < INFINITY ? 1 / depths[x] : 0;
        }
        for (size_t c = 0; c < 3; c++) {
            float *restrict roots = ballot->channels[c] + row;
            for (size_t x = 0; x < width; x++) {
                roots[x] = sqrtf((float)colors[4 * x + c] + 4);
            }
        }
    }
}

void outliers_vote_out(const Image *map, const Image *guide, float radius) {
    Arena scratch = {0};
    size_t stride = (size_t)clamp(roundf(radius / REACH), 1, WIDEST_STRIDE);
    size_t margins = stride * 2 * REACH;
    Ballot ballot = {map, stride, .pitch = roundup((size_t)map->width, RUN) + margins};
    size_t area = ballot.pitch * ((size_t)map->height + margins);
    ballot.inverse = ARENA_NEW(&scratch, float, area);
    for (size_t c = 0; c < 3; c++) {
        ballot.channels[c] = ARENA_NEW(&scratch, float, area);
    }
    fill_planes(&ballot, guide);
    parallel_for(howmany((size_t)map->height, BAND_ROWS), vote_on_band, &ballot);
    arena_free(&scratch);
}

static void drop_in_run(float *depths, uint8_t *evidence, size_t first, size_t end, float depth) {
    for (size_t i = first; i < end; i++) {
        if (depths[i] > SAME_SURFACE * depth || SAME_SURFACE * depths[i] < depth) {
            depths[i] = NAN;
            evidence[i] = EVIDENCE_NEARBY;
        }
    }
}

void outliers_drop_pixels(const Image *fine, uint8_t *evidence, const Image *before,
                          const Image *after, Arena *scratch) {
    const size_t *columns = run_starts(fine->width, after->width, scratch);
    const size_t *rows = run_starts(fine->height, after->height, scratch);
    for (size_t row = 0; row < (size_t)after->height; row++) {
        const float *old = image_row(before, row), *now = image_row(after, row);
        for (size_t column = 0; column < (size_t)after->width; column++) {
            bool changed = old[column] < now[column] || old[column] > now[column];
            for (size_t y = rows[row]; changed && y < rows[row + 1]; y++) {
                size_t first = y * (size_t)fine->width;
                drop_in_run(fine->pixels, evidence, first + columns[column],
                            first + columns[column + 1], now[column]);
            }
        }
    }
}
