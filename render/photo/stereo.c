#include "photo/stereo.h"

#include <sys/param.h>

#include "base/components.h"
#include "image/simd.h"
#include "photo/guide.h"

enum { PIXELS_PER_SPECKLE = 2000, BORDER_ROWS = 4 };

#define SMOOTH_DISPARITY 1.0F // pixels between neighbours on one surface
#define LEAST_DISPARITY 0.5F  // less cannot be told from a matcher's "no match"

// Neighbours in a row that lie on one surface.
typedef struct Run {
    uint32_t start, end; // pixels of the whole map
} Run;

// Reflections in wet roads and in the bonnet match as if they lay under the road.
VECTORISED static void reject_underground(const Image *map, float product, Ground ground) {
    float farthest = product / LEAST_DISPARITY;
    for (int y = 0; y < map->height; y++) {
        float *depths = image_row(map, (size_t)y);
        for (int x = 0, width = map->width; x < width; x++) {
            float under = -ground_clearance(&ground, (float)x, (float)y, depths[x]);
            bool wrong =
                (ground.measured & (under > 0.3F + 0.03F * depths[x])) | (depths[x] > farthest);
            depths[x] = wrong ? NAN : depths[x];
        }
    }
}

// Where the photo is clipped there is nothing to match, and a matcher only draws streaks.
VECTORISED static void reject_clipped(const Image *map, const Image *guide) {
    enum { REACH = 3, CLIPPED = 250 };
    float *restrict depths = map->pixels;
    const Rgba *colors = guide->pixels;
    for (size_t i = REACH, area = image_area(map); i + REACH < area; i++) {
        bool clipped = (colors[i - REACH].g > CLIPPED) & (colors[i].g > CLIPPED) &
                       (colors[i + REACH].g > CLIPPED);
        depths[i] = clipped ? NAN : depths[i];
    }
}

// Whether two depths are within `step` of each other in inverse depth. False for a hole.
static ALWAYS_INLINE bool continues(float a, float b, float step) {
    return fabsf(a - b) <= step * a * b;
}

static size_t find_runs(const Image *map, size_t y, float step, Run *runs) {
    const float *depths = map->pixels;
    size_t count = 0;
    for (uint32_t i = (uint32_t)(y * (size_t)map->width), end = i + (uint32_t)map->width;
         i < end;) {
        uint32_t start = i++;
        if (!isnan(depths[start])) {
            while (i < end && continues(depths[i - 1], depths[i], step)) {
                i++;
            }
            runs[count++] = (Run){start, i};
        }
    }
    return count;
}

// Joins the runs from `row` to `end` to those of the row before, which start at `above`.
static void join_rows(const Image *map, float step, const Run *runs, uint32_t above, uint32_t row,
                      uint32_t end, uint32_t *parents) {
    const float *depths = map->pixels;
    uint32_t width = (uint32_t)map->width;
    for (uint32_t below = row; above < row && below < end;) {
        uint32_t last = MIN(runs[above].end + width, runs[below].end);
        for (uint32_t i = MAX(runs[above].start + width, runs[below].start); i < last; i++) {
            if (continues(depths[i - width], depths[i], step)) {
                components_join(parents, above, below);
                break;
            }
        }
        if (last == runs[below].end) {
            below++;
        } else {
            above++;
        }
    }
}

// A speckle is a small patch whose disparity joins nothing around it.
static void reject_speckles(const Image *map, float step, Arena *arena) {
    Run *runs = arena_alloc_raw(arena, image_area(map), sizeof *runs);
    uint32_t *parents = arena_alloc_raw(arena, image_area(map), sizeof *parents);
    uint32_t count = 0;
    for (uint32_t y = 0, above = 0; y < (uint32_t)map->height; y++) {
        uint32_t row = count;
        count += (uint32_t)find_runs(map, y, step, runs + row);
        for (uint32_t i = row; i < count; i++) {
            parents[i] = i;
        }
        join_rows(map, step, runs, above, row, count, parents);
        above = row;
    }
    uint32_t *sizes = ARENA_NEW(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        sizes[component_root(parents, i)] += runs[i].end - runs[i].start;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (sizes[component_root(parents, i)] < image_area(map) / PIXELS_PER_SPECKLE) {
            for (uint32_t pixel = runs[i].start; pixel < runs[i].end; pixel++) {
                ((float *)map->pixels)[pixel] = NAN;
            }
        }
    }
}

// A surface with a disparity of d has no match in the first d columns. What a matcher finds there
// instead has a smaller disparity, and so lies too far away.
static void reject_border(const Image *map, float product, Arena *arena) {
    float *widths = ARENA_NEW(arena, float, map->height);
    float margin = (float)map->width / 30;
    for (int y = 0; y < map->height; y++) {
        const float *depths = image_row(map, (size_t)y);
        for (int x = 0; x < map->width / 4; x++) {
            float disparity = product / depths[x];
            if ((float)x < disparity + margin && disparity > widths[y]) {
                widths[y] = disparity;
            }
        }
    }
    for (int y = 0; y < map->height; y++) {
        float width = 0;
        for (int near = MAX(y - BORDER_ROWS, 0); near <= y + BORDER_ROWS && near < map->height;
             near++) {
            width = MAX(width, widths[near]);
        }
        float *depths = image_row(map, (size_t)y);
        for (int x = 0; x < map->width / 4 && (float)x < width + 2; x++) {
            depths[x] = product / depths[x] < 0.9F * width ? NAN : depths[x];
        }
    }
}

void stereo_reject(const Image *map, const Image *guide, float product, const Ground *ground) {
    Arena arena = {0};
    reject_underground(map, product, *ground);
    reject_clipped(map, guide);
    reject_speckles(map, SMOOTH_DISPARITY / product, &arena);
    reject_border(map, product, &arena);
    arena_free(&arena);
}
