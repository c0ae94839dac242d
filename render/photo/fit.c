// A regression on Koschmieder's law, foggy = gain · clear · T + colour · (1 − T). For each
// visibility it is linear in the gain and the colour, so only the visibility is searched for. A
// single photo has no clear colours, so it goes by the darkest things at each distance, which are
// nearly black (the dark channel prior of He, Sun and Tang, 2009): what light they have is the
// fog's.
#include "photo/fit.h"

#include <stdlib.h>
#include <sys/param.h>

#include "photo/depth.h"
#include "photo/fit_samples.h"

enum {
    PAIR_SAMPLES = 8000,
    SINGLE_SAMPLES = 40000,
    BANDS = 32,
    FEWEST_IN_BAND = 12,
    DARKEST_PER_MILLE = 15,
    SEARCH_POINTS = 24,
    SEARCH_ROUNDS = 3
};

static const double CONTRAST = 0.05;       // what is left at the visibility
static const double NOISE = 3.0 / 255;     // a residual of this size is no fault of the fit
static const double LIGHTEST_BLACK = 0.16; // encoded; of the darkest things in clear air
static const double CLEAR_LEAD = 10;       // in a single photo's loss, over the next best fit

// One equation of the regression. Colours are in the mixing space.
typedef struct Row {
    double distance, weight;
    double foggy[3], clear[3];
    double darkest, brightest; // encoded; for a single photo, whose rows are bands of distance
} Row;

typedef struct Problem {
    LIST_OF(Row) rows;
    FogSpace space;
    bool is_pair;
} Problem;

typedef struct Solution {
    double visibility, loss;
    double gain[3], color[3];
} Solution;

// A pair's rows are weighted so that their residuals are in encoded levels.
static void add_pair_rows(Problem *problem, const FitSamples *samples, Arena *arena) {
    for (const FitSample *sample = samples->items; sample < samples->items + samples->count;
         sample++) {
        Row *row = LIST_PUSH(arena, &problem->rows);
        double level = sample->foggy[1];
        double slope =
            (to_space(problem->space, level + NOISE) - to_space(problem->space, level)) / NOISE;
        *row = (Row){sample->distance, .weight = 1 / (slope * slope)};
        for (int c = 0; c < 3; c++) {
            row->foggy[c] = to_space(problem->space, sample->foggy[c]);
            row->clear[c] = to_space(problem->space, sample->clear[c]);
        }
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// A band's colour is its median, and what it would be in clear air is the regression's gain.
static Row band_row(const FitSample *band, size_t count, FogSpace space, float *values) {
    Row row = {band[count / 2].distance, .weight = 1, .clear = {1, 1, 1}};
    for (int c = 0; c < 3; c++) {
        for (size_t i = 0; i < count; i++) {
            values[i] = band[i].foggy[c];
        }
        qsort(values, count, sizeof *values, ascending);
        row.foggy[c] = to_space(space, values[count / 2]);
        row.darkest += values[count * DARKEST_PER_MILLE / 1000] / 3;
        row.brightest += values[count - 1 - count * DARKEST_PER_MILLE / 1000] / 3;
    }
    // The darkest things are the band's nearest, as a rule.
    row.distance = band[count / 4].distance;
    return row;
}

// Bands are even in the logarithm of distance, and the sky is one more.
static void add_band_rows(Problem *problem, const FitSamples *samples, double ratio, Arena *arena) {
    float *values = ARENA_NEW(arena, float, samples->count);
    const FitSample *band = samples->items, *end = band + samples->count;
    for (const FitSample *next = band; band < end; band = next) {
        while (next < end && (next->distance <= band->distance * ratio ||
                              (next - band < FEWEST_IN_BAND && isfinite(next->distance)))) {
            next++;
        }
        if (next - band >= FEWEST_IN_BAND) {
            *LIST_PUSH(arena, &problem->rows) =
                band_row(band, (size_t)(next - band), problem->space, values);
        }
    }
}

static double residual_of(const Row *row, const Solution *solution, double clearness, int c) {
    return row->foggy[c] - solution->gain[c] * row->clear[c] * clearness -
           solution->color[c] * (1 - clearness);
}

// Least squares. With `robust`, rows that the solution so far misses count for less.
static void solve_colors(const Problem *problem, const double *clearness, bool robust,
                         Solution *solution) {
    for (int c = 0; c < 3; c++) {
        double xx = 1e-9, xy = 0, yy = 1e-9, xf = 1e-9, yf = 0;
        for (size_t i = 0; i < problem->rows.count; i++) {
            const Row *row = &problem->rows.items[i];
            double x = row->clear[c] * clearness[i], y = 1 - clearness[i], weight = row->weight;
            if (!problem->is_pair) { // the scene's own colours vary, as far as they show
                weight /= (clearness[i] + 0.02) * (clearness[i] + 0.02);
            } else if (robust) {
                double miss = residual_of(row, solution, clearness[i], c) / NOISE;
                weight /= 1 + row->weight * miss * miss;
            }
            xx += weight * x * x;
            xy += weight * x * y;
            yy += weight * y * y;
            xf += weight * x * row->foggy[c];
            yf += weight * y * row->foggy[c];
        }
        solution->color[c] = clamp((xx * yf - xy * xf) / greater(xx * yy - xy * xy, 1e-30), 0, 1);
        solution->gain[c] = (xf - xy * solution->color[c]) / xx;
    }
}

static double pair_loss(const Problem *problem, const double *clearness, const Solution *solution) {
    double loss = 0;
    for (size_t i = 0; i < problem->rows.count; i++) {
        const Row *row = &problem->rows.items[i];
        double squares = 0;
        for (int c = 0; c < 3; c++) {
            double miss = residual_of(row, solution, clearness[i], c) / NOISE;
            squares += row->weight * miss * miss;
        }
        loss += log1p(squares);
    }
    return loss;
}

// A band may well have nothing dark in it, but none can be darker than black under fog, or brighter
// than white.
static double single_loss(const Problem *problem, const double *clearness,
                          const Solution *solution) {
    enum { BLACKS = 8, TOO_DARK = 4 };
    double color = (solution->color[0] + solution->color[1] + solution->color[2]) / 3;
    double least = INFINITY, too_bright = 0;
    for (size_t i = 0; i < problem->rows.count; i++) {
        double white = encode(problem->space, clearness[i] + color * (1 - clearness[i]));
        too_bright += greater((problem->rows.items[i].brightest - white) / NOISE - 1, 0);
    }
    for (int step = 0; step <= BLACKS; step++) {
        double black = to_space(problem->space, LIGHTEST_BLACK * step / BLACKS), loss = 0;
        for (size_t i = 0; i < problem->rows.count; i++) {
            double expected = black * clearness[i] + color * (1 - clearness[i]);
            double miss =
                (problem->rows.items[i].darkest - encode(problem->space, expected)) / NOISE;
            loss += miss < 0 ? TOO_DARK * (sqrt(1 + miss * miss) - 1) : log1p(miss * miss) / 2;
        }
        least = lesser(least, loss);
    }
    return least + too_bright;
}

static Solution solve_at(const Problem *problem, double visibility, double *clearness) {
    for (size_t i = 0; i < problem->rows.count; i++) {
        clearness[i] = pow(CONTRAST, problem->rows.items[i].distance / visibility);
    }
    Solution solution = {.visibility = visibility};
    for (int round = 0; round < (problem->is_pair ? 3 : 1); round++) {
        solve_colors(problem, clearness, round > 0, &solution);
    }
    solution.loss = (problem->is_pair ? pair_loss : single_loss)(problem, clearness, &solution);
    return solution;
}

// Tries visibilities that are even in the logarithm, and then again around the best.
static Solution search(const Problem *problem, double low, double high, Arena *arena) {
    double *clearness = ARENA_NEW(arena, double, problem->rows.count);
    Solution best = {.visibility = high, .loss = INFINITY};
    for (int round = 0; round < SEARCH_ROUNDS; round++) {
        int points = round == 0 && !problem->is_pair ? 8 * SEARCH_POINTS : SEARCH_POINTS;
        double ratio = pow(high / low, 1.0 / points);
        for (int i = 0; i <= points; i++) {
            Solution trial = solve_at(problem, low * pow(ratio, i), clearness);
            best = trial.loss < best.loss ? trial : best;
        }
        low = best.visibility / ratio;
        high = best.visibility * ratio;
    }
    return best;
}

static double rival_loss(const Problem *problem, double visibility, Arena *arena) {
    const double near = 1.4, far = 8; // factors
    return problem->is_pair
               ? INFINITY
               : lesser(search(problem, visibility / far, visibility / near, arena).loss,
                        search(problem, visibility * near, visibility * far, arena).loss);
}

// The fit in one mixing space.
typedef struct Attempt {
    FogFit fit;
    double loss;       // infinite if the depths span too little
    double rival_loss; // the least at any clearly different visibility; infinite for a pair
    double farthest;
    bool has_sky;
} Attempt;

static Attempt attempt_in(FogSpace space, const Photo *foggy, const Image *clear, Arena *arena) {
    FitSamples samples =
        fit_samples_gather(foggy, clear, space, clear ? PAIR_SAMPLES : SINGLE_SAMPLES, arena);
    size_t finite = samples.count;
    while (finite && isinf(samples.items[finite - 1].distance)) {
        finite--;
    }
    double near = finite ? samples.items[finite / 200].distance : 0;
    double far = finite ? samples.items[finite - 1 - finite / 200].distance : 0;
    if (finite < 10 * FEWEST_IN_BAND || far < 1.5 * near) {
        return (Attempt){.loss = INFINITY};
    }
    Problem problem = {.space = space, .is_pair = clear};
    if (clear) {
        add_pair_rows(&problem, &samples, arena);
    } else {
        add_band_rows(&problem, &samples, pow(far / near, 1.0 / BANDS), arena);
    }
    Solution best = search(&problem, near, 1000 * far, arena);
    Color color = {srgb_to_linear(encode(space, best.color[0])),
                   srgb_to_linear(encode(space, best.color[1])),
                   srgb_to_linear(encode(space, best.color[2]))};
    return (Attempt){{best.visibility, color, space},
                     best.loss,
                     rival_loss(&problem, best.visibility, arena),
                     far,
                     finite < samples.count};
}

// The other space's fit is a rival too, if it disagrees.
static Attempt better_of(Attempt a, Attempt b, bool is_pair) {
    Attempt best = b.loss < a.loss ? b : a, other = b.loss < a.loss ? a : b;
    if (!is_pair && isfinite(other.loss) &&
        fabs(log(other.fit.visibility / best.fit.visibility)) > log(1.2)) {
        best.rival_loss = lesser(best.rival_loss, other.loss);
    }
    return best;
}

// Why the fit may be far off, or NULL.
static const char *doubt_about(const Attempt *attempt, bool is_pair, Arena *arena) {
    if (attempt->fit.visibility > (is_pair || attempt->has_sky ? 5 : 1) * attempt->farthest) {
        return arena_printf(arena, "the depth reaches only %.3g m, where little fog shows",
                            attempt->farthest);
    }
    return attempt->rival_loss < attempt->loss + CLEAR_LEAD
               ? "quite another visibility explains this photo nearly as well; a clear photo of "
                 "the same view would settle it"
               : NULL;
}

bool photo_fit_fog(const Photo *foggy, const Image *clear, FitSpace space, Arena *arena,
                   FogFit *fit, Warnings *warnings, Error *error) {
    if (clear && (clear->width != foggy->color.width || clear->height != foggy->color.height)) {
        return FAIL_AT(error, "/photo/fit/clear",
                       "the clear photo is %d×%d and the foggy one %d×%d, but they must show the "
                       "same view pixel for pixel",
                       clear->width, clear->height, foggy->color.width, foggy->color.height);
    }
    Arena scratch = {0};
    Attempt best = {.loss = INFINITY};
    if (space != FIT_SPACE_SRGB) {
        best = attempt_in(FOG_SPACE_LINEAR, foggy, clear, &scratch);
    }
    if (space != FIT_SPACE_LINEAR) {
        best = better_of(best, attempt_in(FOG_SPACE_SRGB, foggy, clear, &scratch), clear);
    }
    arena_free(&scratch);
    if (isinf(best.loss)) {
        return FAIL_AT(error, "/photo/fit",
                       "fog shows in how colours change with distance, but this photo has too few "
                       "pixels with depth, or all at about one distance");
    }
    *fit = best.fit;
    const char *doubt = doubt_about(&best, clear, arena);
    if (doubt) {
        *LIST_PUSH(arena, warnings) =
            arena_printf(arena, "the fitted visibility is unsure: %s", doubt);
    }
    return true;
}
