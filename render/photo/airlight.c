// Fog is lit by the sky, so it takes the colour of the sky's paler parts. With no sky in view it is
// found as haze is: where even the darkest channel of a patch is bright (He, Sun and Tang, 2009).
#include "photo/airlight.h"

#include <sys/param.h>

#include "photo/shrink.h"
#include "photo/sky.h"

enum {
    LEVELS = 256,
    BRIGHTEST = 224, // a camera in fog exposes for it, so it is never clipped
    PATCH = 4,       // cells along a side
    PATCH_GAIN = 2   // how many times the photo's median level a patch may be, with no sky to go by
};

static const double MOST_SATURATION = 0.08; // by day; droplets are white, and mix all the light
static const double SURE_SKY = 0.015;       // share of the photo; a smaller sky may be a lamp

// Colours sorted by a level.
typedef struct Histogram {
    double counts[LEVELS], total;
    Color sums[LEVELS];
} Histogram;

static void count_color(Histogram *histogram, int level, Rgba color) {
    histogram->counts[level]++;
    histogram->total++;
    histogram->sums[level] = color_add(histogram->sums[level], (Color){color.r, color.g, color.b});
}

// The mean colour, in 8-bit levels, between two quantiles.
static Color mean_between(const Histogram *histogram, double low, double high) {
    Color sum = {0};
    double seen = 0;
    for (int level = 0; level < LEVELS; level++) {
        double count = histogram->counts[level];
        double share =
            MIN(seen + count, high * histogram->total) - MAX(seen, low * histogram->total);
        sum = share > 0 ? color_add(sum, color_scale(histogram->sums[level], share / count)) : sum;
        seen += count;
    }
    return color_scale(sum, 1 / ((high - low) * histogram->total));
}

static double brightest_of(Color color) {
    return MAX(MAX(color.r, color.g), color.b);
}

static double luma_of(Color color) {
    return 0.299 * color.r + 0.587 * color.g + 0.114 * color.b;
}

static Color no_brighter_than(Color color, double level) {
    return brightest_of(color) > level ? color_scale(color, level / brightest_of(color)) : color;
}

static Color desaturate(Color color, double most_saturation) {
    double spread = brightest_of(color) - MIN(MIN(color.r, color.g), color.b);
    double kept = MIN(1, most_saturation * brightest_of(color) / MAX(spread, 1));
    double grey = (1 - kept) * luma_of(color);
    return color_add(color_scale(color, kept), (Color){grey, grey, grey});
}

static Color palest_patches(const Image *cells) {
    Histogram patches = {0};
    for (int top = 0; top < cells->height; top += PATCH) {
        for (int left = 0; left < cells->width; left += PATCH) {
            Rgba darkest = {UINT8_MAX, UINT8_MAX, UINT8_MAX, 0};
            for (int y = top; y < MIN(top + PATCH, cells->height); y++) {
                const Rgba *row = image_row(cells, (size_t)y);
                for (int x = left; x < MIN(left + PATCH, cells->width); x++) {
                    darkest = rgba_darkest(row[x]) <= rgba_darkest(darkest) ? row[x] : darkest;
                }
            }
            count_color(&patches, rgba_darkest(darkest), darkest);
        }
    }
    return mean_between(&patches, 0.98, 1);
}

static Color estimate_levels(const Image *cells, const uint8_t *kinds) {
    Histogram sky = {0}, all = {0};
    const Rgba *colors = cells->pixels;
    for (size_t i = 0; i < image_area(cells); i++) {
        count_color(&all, rgba_brightest(colors[i]), colors[i]);
        if (kinds[i] == CELL_SKY) {
            count_color(&sky, rgba_darkest(colors[i]), colors[i]);
        }
    }
    Color usual = mean_between(&all, 0.25, 0.75);
    if (sky.total > 0 && brightest_of(mean_between(&sky, 0.25, 0.75)) < SKY_NIGHT_LEVEL) {
        // At night the lamps light the fog from below, about as they light the street.
        Color glow = color_scale(color_add(usual, mean_between(&sky, 0.25, 0.75)), 0.5);
        return desaturate(no_brighter_than(glow, SKY_NIGHT_LEVEL), 5 * MOST_SATURATION);
    }
    Color haze =
        desaturate(no_brighter_than(palest_patches(cells), PATCH_GAIN * brightest_of(usual)),
                   2 * MOST_SATURATION);
    if (sky.total == 0) {
        return haze;
    }
    double belief = MIN(1, sky.total / all.total / SURE_SKY);
    Color daylight = desaturate(mean_between(&sky, 0.8, 0.95), MOST_SATURATION);
    return color_add(color_scale(daylight, belief), color_scale(haze, 1 - belief));
}

Color airlight_estimate(const Image *photo) {
    Arena arena = {0};
    Image guide = image_to_rgba8(photo, &arena);
    Image cells = guide_cells(&guide, &arena);
    Intrinsics lens = {guide.width, guide.width, guide.width / 2.0, guide.height / 2.0};
    SkySearch search = {&guide, &cells, .ground = ground_level(&lens, 1, 0)};
    Color levels =
        no_brighter_than(estimate_levels(&cells, sky_find_cells(&search, &arena)), BRIGHTEST);
    arena_free(&arena);
    return (Color){srgb_to_linear(round(levels.r) / UINT8_MAX),
                   srgb_to_linear(round(levels.g) / UINT8_MAX),
                   srgb_to_linear(round(levels.b) / UINT8_MAX)};
}

Color airlight_median(const Color *estimates, size_t count) {
    const Color *median = estimates;
    for (const Color *candidate = estimates; candidate < estimates + count; candidate++) {
        size_t darker = 0, brighter = 0;
        for (size_t i = 0; i < count; i++) {
            darker += luma_of(estimates[i]) < luma_of(*candidate);
            brighter += luma_of(estimates[i]) > luma_of(*candidate);
        }
        median = darker <= count / 2 && brighter <= (count - 1) / 2 ? candidate : median;
    }
    return *median;
}
