#include "photo/sky_regions.h"

#include <sys/param.h>

#include "base/components.h"
#include "image/simd.h"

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

static bool is_smooth(const SkyRegions *cut, size_t cell) {
    return cut->roughness[cell] <= 3 + rgba_brightest(cut->colors[cell]) / 50;
}

// It keeps clear of the sides, which a sweep's triangles miss.
size_t sky_regions_pixel(const SkyRegions *cut, size_t column, size_t row) {
    uint32_t width = (uint32_t)cut->search->guide->width;
    uint32_t height = (uint32_t)cut->search->guide->height;
    uint32_t x = (uint32_t)column * width / (uint32_t)cut->width, margin = width / 100;
    size_t y = (2 * (uint32_t)row + 1) * height / (2 * (uint32_t)cut->height);
    return y * width + MIN(MAX(x, margin), width - 1 - margin);
}

// Takes the lesser evidence of two neighbouring pixels, so that a lone return is not solid.
static void weigh_evidence(SkyRegions *cut) {
    const uint8_t *evidence = cut->search->evidence;
    size_t levels[256] = {0}, solid = 0;
    for (size_t row = 0, cell = 0; row < cut->height; row++) {
        for (size_t column = 0; column < cut->width; column++, cell++) {
            size_t pixel = evidence ? sky_regions_pixel(cut, column, row) : 0;
            cut->evidence[cell] =
                evidence ? MIN(evidence[pixel], evidence[pixel - (column > 0)]) : EVIDENCE_NONE;
            if (cut->evidence[cell] >= EVIDENCE_SURFACE ||
                is_below_horizon(cut, column, row, HORIZON_MARGIN)) {
                cut->cells[cell] = CELL_SOLID;
                levels[rgba_brightest(cut->colors[cell])]++;
                solid++;
            }
        }
    }
    for (size_t seen = levels[0]; 2 * seen < solid;) {
        seen += levels[++cut->surface_level];
    }
}

void sky_regions_add(const SkyRegions *cut, size_t cell, Region *region) {
    Rgba color = cut->colors[cell];
    region->area++;
    region->top += cell < TOP_ROWS * cut->width;
    region->solid += cut->cells[cell] == CELL_SOLID;
    region->bare += cut->evidence[cell] == EVIDENCE_NO_RETURN;
    region->sums[0] += color.r;
    region->sums[1] += color.g;
    region->sums[2] += color.b;
}

// Looks under the lowest cell that each region has in each column.
static void compare_with_skyline(const SkyRegions *cut) {
    enum { ROWS_DOWN = 10 }; // past the rim of light that an outline often has
    for (size_t column = 0; column < cut->width; column++) {
        for (size_t row = cut->height - MIN(cut->height, ROWS_DOWN); row-- > 0;) {
            size_t cell = row * cut->width + column;
            Region *region = &cut->regions[cut->labels[cell]];
            if (region->columns_seen <= column) {
                int change = rgba_brightest(cut->colors[cell + ROWS_DOWN * cut->width]) -
                             rgba_brightest(cut->colors[cell]);
                region->columns_seen = (uint32_t)column + 1;
                region->columns++;
                region->darker_below += change < -CLOUD_EDGE / 2;
                region->brighter_below += change > CLOUD_EDGE / 2;
            }
        }
    }
}

// Marks the smooth runs that rise from measured cells and end under the top of the picture. They
// are walls, and one that has the sky's colour in places must not make one region with it.
static const uint8_t *find_walls(const SkyRegions *cut, Arena *arena) {
    enum { FEWEST_MEASURED = 3 };
    uint8_t *walls = ARENA_NEW(arena, uint8_t, cut->area);
    for (size_t column = 0; column < cut->width && cut->search->trust != TRUST_TEXTURE; column++) {
        size_t measured = 0, length = 0;
        for (size_t cell = cut->area - cut->width + column; cell < cut->area; cell -= cut->width) {
            if (is_smooth(cut, cell)) {
                int level = rgba_brightest(cut->colors[cell]);
                measured += cut->evidence[cell] >= EVIDENCE_SURFACE && level >= SKY_NIGHT_LEVEL &&
                            level < CLIPPED;
                length++;
                continue;
            }
            for (size_t i = 1; i <= length && measured >= FEWEST_MEASURED; i++) {
                walls[cell + i * cut->width] = cell >= TOP_ROWS * cut->width;
            }
            measured = length = 0;
        }
    }
    return walls;
}

static void find_regions(SkyRegions *cut, Arena *arena) {
    uint32_t *parents = ARENA_NEW(arena, uint32_t, cut->area + 1);
    const uint8_t *walls = find_walls(cut, arena);
    uint32_t *labels = cut->labels, count = 1;
    for (size_t row = 0, cell = 0; row < cut->height; row++) {
        for (size_t column = 0; column < cut->width; column++, cell++) {
            if (is_below_horizon(cut, column, row, 4 * HORIZON_MARGIN) || !is_smooth(cut, cell)) {
                continue;
            }
            uint32_t left = column && walls[cell - 1] == walls[cell] ? labels[cell - 1] : 0;
            uint32_t above = row ? labels[cell - cut->width] : 0;
            if (left && above && left != above) {
                components_join(parents, left, above);
            } else if (!left && !above) {
                left = parents[count] = count;
                count++;
            }
            labels[cell] = left ? left : above;
        }
    }
    cut->regions = ARENA_NEW(arena, Region, count);
    cut->region_count = count;
    for (size_t cell = 0; cell < cut->area; cell++) {
        if (labels[cell]) {
            labels[cell] = component_root(parents, labels[cell]);
            sky_regions_add(cut, cell, &cut->regions[labels[cell]]);
        }
    }
}

void sky_regions_describe(const SkyRegions *cut) {
    for (Region *region = cut->regions; region < cut->regions + cut->region_count; region++) {
        region->color = region_color(region);
        region->darker_below = region->brighter_below = region->columns = region->columns_seen = 0;
    }
    compare_with_skyline(cut);
}

SkyRegions sky_regions_cut(const SkySearch *search, Arena *arena, Arena *scratch) {
    size_t area = image_area(search->cells);
    SkyRegions cut = {.search = search,
                      .colors = search->cells->pixels,
                      .width = (size_t)search->cells->width,
                      .height = (size_t)search->cells->height,
                      .area = area,
                      .cells = ARENA_NEW(arena, uint8_t, area),
                      .roughness = ARENA_NEW(scratch, uint8_t, area),
                      .evidence = ARENA_NEW(scratch, uint8_t, area),
                      .labels = ARENA_NEW(scratch, uint32_t, area)};
    measure_roughness(cut.colors, cut.width, area, cut.roughness,
                      ARENA_NEW(scratch, uint8_t, area));
    weigh_evidence(&cut);
    find_regions(&cut, scratch);
    sky_regions_describe(&cut);
    return cut;
}
