// The photo is cut into regions of smoothly varying colour, and each is judged as a whole. Those
// that reach the top and look like sky come first. The sky then spreads over the soft edges of
// clouds, and to regions of its own colour that wires and branches cut off.
#include "photo/sky.h"

#include <sys/param.h>

#include "image/simd.h"
#include "photo/components.h"

enum {
    TOP_ROWS = 3,  // some cameras leave their first rows black
    CLIPPED = 245, // a channel at this level hides edges
    NIGHT = SKY_NIGHT_LEVEL,
    CLOUD_EDGE = 14, // levels from one cell to the next
    SAME_SKY = 16    // levels between two parts of the sky
};

#define HORIZON_MARGIN 0.02F // radians; the ground ahead may fall away

typedef struct Region {
    uint32_t area, top;   // cells in all, and in the top rows
    uint32_t solid, bare; // cells with measurements, and cells that gave no return
    uint64_t sums[3];
    Rgba color; // the mean
    bool sky;
} Region;

typedef struct Finder {
    const SkySearch *search;
    const Rgba *colors;
    size_t width, height, area;
    uint8_t *cells;
    uint8_t *roughness; // the greatest difference from a neighbouring cell
    uint8_t *bare;
    uint32_t *labels; // of each cell's region; 0 for a cell in none
    Region *regions;
    size_t region_count;
    int surface_level; // the median brightness of solid cells
} Finder;

VECTORISED static void measure_roughness(const Rgba *colors, size_t width, size_t area,
                                         uint8_t *restrict roughness, uint8_t *restrict steps) {
    for (size_t stride = 1, axis = 0; axis < 2; axis++, stride = width) {
        for (size_t i = stride; i < area; i++) {
            steps[i] = (uint8_t)rgba_difference(colors[i], colors[i - stride]);
        }
        for (size_t i = 0; axis == 0 && i < area; i += width) {
            steps[i] = 0;
        }
        for (size_t i = stride; i < area; i++) {
            roughness[i] = MAX(roughness[i], steps[i]);
        }
        for (size_t i = stride; i < area; i++) {
            roughness[i - stride] = MAX(roughness[i - stride], steps[i]);
        }
    }
}

static bool is_smooth(const Finder *finder, size_t cell) {
    return finder->roughness[cell] <= 3 + rgba_brightest(finder->colors[cell]) / 50;
}

// Samples the evidence at two neighbouring pixels of each cell, so that a lone return is not solid.
static void weigh_evidence(Finder *finder) {
    const SkySearch *search = finder->search;
    size_t width = (size_t)search->guide->width, height = (size_t)search->guide->height;
    float margin = HORIZON_MARGIN / search->ground.camera_height;
    size_t levels[256] = {0}, solid = 0;
    for (size_t row = 0, cell = 0; row < finder->height; row++) {
        size_t y = (2 * row + 1) * height / (2 * finder->height);
        for (size_t column = 0; column < finder->width; column++, cell++) {
            size_t x = (uint32_t)(column * width) / (uint32_t)finder->width;
            const uint8_t *at = search->evidence ? search->evidence + y * width : NULL;
            Evidence evidence = at ? MIN(at[x], at[MIN(x + 1, width - 1)]) : EVIDENCE_NONE;
            finder->bare[cell] = evidence == EVIDENCE_NO_RETURN;
            if (evidence >= EVIDENCE_SURFACE ||
                ground_inverse_depth(&search->ground, (float)x, (float)y) > margin) {
                finder->cells[cell] = CELL_SOLID;
                levels[rgba_brightest(finder->colors[cell])]++;
                solid++;
            }
        }
    }
    for (size_t seen = levels[0]; 2 * seen < solid;) {
        seen += levels[++finder->surface_level];
    }
}

static bool is_below_horizon(const Finder *finder, size_t column, size_t row, float margin) {
    const SkySearch *search = finder->search;
    float factor = (float)search->guide->width / (float)finder->width;
    return ground_inverse_depth(&search->ground, ((float)column + 0.5F) * factor,
                                ((float)row + 0.5F) * factor) >
           margin / search->ground.camera_height;
}

static void find_regions(Finder *finder, Arena *arena) {
    uint32_t *parents = ARENA_NEW(arena, uint32_t, finder->area + 1);
    uint32_t *labels = finder->labels, count = 1;
    for (size_t row = 0, cell = 0; row < finder->height; row++) {
        for (size_t column = 0; column < finder->width; column++, cell++) {
            if (is_below_horizon(finder, column, row, 4 * HORIZON_MARGIN) ||
                !is_smooth(finder, cell)) {
                continue;
            }
            uint32_t left = column ? labels[cell - 1] : 0;
            uint32_t above = row ? labels[cell - finder->width] : 0;
            if (left && above && left != above) {
                components_join(parents, left, above);
            } else if (!left && !above) {
                left = parents[count] = count;
                count++;
            }
            labels[cell] = left ? left : above;
        }
    }
    finder->regions = ARENA_NEW(arena, Region, count);
    finder->region_count = count;
    for (size_t cell = 0; cell < finder->area; cell++) {
        if (labels[cell]) {
            Region *region = &finder->regions[labels[cell] = component_root(parents, labels[cell])];
            region->area++;
            region->top += cell < TOP_ROWS * finder->width;
            region->solid += finder->cells[cell] == CELL_SOLID;
            region->bare += finder->bare[cell];
            region->sums[0] += finder->colors[cell].r;
            region->sums[1] += finder->colors[cell].g;
            region->sums[2] += finder->colors[cell].b;
        }
    }
    for (Region *region = finder->regions; region < finder->regions + count; region++) {
        uint32_t area = MAX(region->area, 1);
        region->color = (Rgba){(uint8_t)(region->sums[0] / area), (uint8_t)(region->sums[1] / area),
                               (uint8_t)(region->sums[2] / area), 0};
    }
}

static bool is_blue(Rgba color) {
    return color.b > 2 * NIGHT && color.b >= color.g && color.g >= color.r &&
           5 * (color.b - color.r) > color.b;
}

// White, grey, blue, or the pale warm colours around a low sun.
static bool has_sky_hue(Rgba color) {
    int brightest = rgba_brightest(color);
    bool green = color.g > MAX(color.r, color.b) + 6;
    int warmth = color.r - color.b;
    return !green && warmth < 12 + MAX(brightest - 150, 0) * 3 / 2;
}

// Whether the sensor has measured enough of a region to say that it is a surface. Where the photo
// is clipped, a white wall and the sky above it make one region, so that says nothing of the rest.
static bool is_supported(const Finder *finder, const Region *region) {
    bool clipped = rgba_brightest(region->color) >= CLIPPED;
    if (finder->search->trust == TRUST_TEXTURE) {
        return !clipped && 10 * region->solid > 8 * region->area;
    }
    uint32_t share = clipped && region->top ? 90 : is_blue(region->color) ? 40 : 8; // per cent
    return region->solid > region->bare && 100 * region->solid > share * region->area;
}

// By day the sky lights the scene, so it is seldom darker than what it shines on. A bridge is.
static bool looks_like_day_sky(const Finder *finder, const Region *region) {
    int brightness = rgba_brightest(region->color);
    bool wide =
        4 * (size_t)region->top > TOP_ROWS * finder->width || 4 * region->bare > region->area;
    int least = wide ? MAX(finder->surface_level * 4 / 5, 70)
                     : MIN(MAX(finder->surface_level * 3 / 2, 170), 220);
    return has_sky_hue(region->color) && (is_blue(region->color) || brightness >= least);
}

static bool looks_like_night_sky(const Finder *finder, const Region *region) {
    return rgba_brightest(region->color) < NIGHT && 25 * (size_t)region->area > finder->area &&
           (finder->surface_level < NIGHT || region->bare > region->solid ||
            !finder->search->evidence);
}

static bool is_candidate(const Finder *finder, const Region *region) {
    return (region->top || 4 * region->bare > region->area) &&
           1000 * (size_t)region->area > finder->area && !is_supported(finder, region);
}

// The largest and brightest candidate, or NULL.
static const Region *find_main_sky(const Finder *finder) {
    const Region *best = NULL;
    double most = 0;
    for (size_t i = 1; i < finder->region_count; i++) {
        const Region *region = &finder->regions[i];
        if (is_candidate(finder, region) &&
            (looks_like_day_sky(finder, region) || looks_like_night_sky(finder, region))) {
            double weight = region->area * pow(rgba_brightest(region->color) + NIGHT / 2.0, 3);
            best = weight > most ? region : best;
            most = fmax(weight, most);
        }
    }
    return best;
}

static void accept_regions(const Finder *finder, const Region *main_sky) {
    int brightness = rgba_brightest(main_sky->color);
    for (size_t i = 1; i < finder->region_count; i++) {
        Region *region = &finder->regions[i];
        if (!region->area || is_supported(finder, region)) {
            continue;
        }
        if (brightness < NIGHT) {
            region->sky = is_candidate(finder, region) &&
                          rgba_difference(region->color, main_sky->color) < SAME_SKY / 2;
        } else {
            // Glass mirrors the sky, but darker.
            region->sky = is_candidate(finder, region) && looks_like_day_sky(finder, region) &&
                          4 * rgba_brightest(region->color) >= 3 * brightness;
        }
    }
}

static void mark_regions(const Finder *finder) {
    bool overrule = finder->search->trust == TRUST_TEXTURE;
    for (size_t row = 0, cell = 0; row < finder->height; row++) {
        for (size_t column = 0; column < finder->width; column++, cell++) {
            const Region *region = &finder->regions[finder->labels[cell]];
            if (region->sky && (finder->cells[cell] != CELL_SOLID ||
                                (overrule && !is_below_horizon(finder, column, row, 0)))) {
                finder->cells[cell] = CELL_SKY;
            } else if (finder->cells[cell] == CELL_OPEN && region->area > 12) {
                finder->cells[cell] = CELL_SMOOTH;
            }
        }
    }
}

// Floods from the sky over edges that are too soft for a roof's.
static void add_clouds(const Finder *finder, int sky_brightness, Arena *arena) {
    uint32_t *queue = arena_alloc_raw(arena, finder->area, sizeof *queue);
    size_t count = 0, width = finder->width;
    for (uint32_t cell = 0; cell < finder->area; cell++) {
        if (finder->cells[cell] == CELL_SKY) {
            queue[count++] = cell;
        }
    }
    while (count) {
        size_t cell = queue[--count], column = (uint32_t)cell % (uint32_t)width;
        size_t around[] = {column ? cell - 1 : cell, column + 1 < width ? cell + 1 : cell,
                           cell - width, cell + width};
        for (size_t i = 0; i < 4; i++) {
            size_t next = around[i];
            if (next < finder->area && finder->cells[next] < CELL_SOLID &&
                finder->roughness[next] <= CLOUD_EDGE && has_sky_hue(finder->colors[next]) &&
                5 * rgba_brightest(finder->colors[next]) >= 3 * sky_brightness &&
                !is_supported(finder, &finder->regions[finder->labels[next]])) {
                finder->cells[next] = CELL_SKY;
                queue[count++] = (uint32_t)next;
            }
        }
    }
}

uint8_t *sky_find_cells(const SkySearch *search, Arena *arena) {
    Arena scratch = {0};
    size_t area = image_area(search->cells);
    Finder finder = {.search = search,
                     .colors = search->cells->pixels,
                     .width = (size_t)search->cells->width,
                     .height = (size_t)search->cells->height,
                     .area = area,
                     .cells = ARENA_NEW(arena, uint8_t, area),
                     .roughness = ARENA_NEW(&scratch, uint8_t, area),
                     .bare = ARENA_NEW(&scratch, uint8_t, area),
                     .labels = ARENA_NEW(&scratch, uint32_t, area)};
    measure_roughness(finder.colors, finder.width, area, finder.roughness,
                      ARENA_NEW(&scratch, uint8_t, area));
    weigh_evidence(&finder);
    find_regions(&finder, &scratch);
    const Region *main_sky = find_main_sky(&finder);
    if (main_sky) {
        accept_regions(&finder, main_sky);
        mark_regions(&finder);
        if (rgba_brightest(main_sky->color) >= NIGHT) {
            add_clouds(&finder, rgba_brightest(main_sky->color), &scratch);
        }
    }
    arena_free(&scratch);
    return finder.cells;
}
