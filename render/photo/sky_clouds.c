// Textured cloud breaks into many small regions, and has edges as strong as some skylines have, so
// no one threshold parts it from the street. Instead neighbouring regions merge, over the weakest
// borders first. A border counts by its mean, so the sky does not leak through a gap in a skyline.
#include "photo/sky_clouds.h"

#include <limits.h>
#include <string.h>
#include <sys/param.h>

#include "base/components.h"
#include "image/simd.h"

// Edges, in per cent of a cell's brightness.
enum {
    FIRST_EDGE = 4,
    EDGE_STEP = 2,
    SOFT_EDGE = 16,     // the strongest within most cloud
    BRIGHT_EDGE = 20,   // and within cloud that is too bright to be taken for a wall
    INNER_EDGE = 32,    // and with the same cloud all around
    HARD_EDGE = 50,     // stronger ones count as this
    BARRIER = UINT8_MAX // a cell that no cloud has the colour of
};

enum { DIM = 150 }; // a level of blue

// Walls are followed some way under the horizon, where more of them is measured.
#define LOWEST (4 * HORIZON_MARGIN)

// A cell at the picture's border stands in for the neighbour that it lacks.
static void find_neighbours(const SkyRegions *cut, size_t cell, size_t *around) {
    size_t width = cut->width, column = (uint32_t)cell % (uint32_t)width;
    around[0] = column ? cell - 1 : cell;
    around[1] = column + 1 < width ? cell + 1 : cell;
    around[2] = cell >= width ? cell - width : cell;
    around[3] = cell + width < cut->area ? cell + width : cell;
}

// White cloud and blue sky differ little in blue. Dark cloud and a grey wall differ mostly in hue.
static ALWAYS_INLINE int step_between(Rgba p, Rgba q) {
    int hue = abs(p.b - p.r - q.b + q.r);
    return MAX(abs(p.b - q.b), MAX(p.b, q.b) < DIM ? 2 * hue : rgba_difference(p, q) / 2);
}

// Of a row's cells, but for the first and the last.
VECTORISED static void measure_edges(const Rgba *above, const Rgba *row, const Rgba *below,
                                     size_t width, uint8_t *restrict edges) {
    for (size_t i = 1; i + 1 < width; i++) {
        int across = MAX(step_between(row[i], row[i - 1]), step_between(row[i], row[i + 1]));
        int down = MAX(step_between(row[i], above[i]), step_between(row[i], below[i]));
        int brightness = rgba_brightest(row[i]);
        int edge = (int)((float)(100 * MAX(across, down)) / (float)MAX(brightness, 1));
        bool cloudlike = has_sky_hue(row[i]);
        edge = cloudlike ? MIN(edge, HARD_EDGE) : BARRIER;
        edges[i] = (uint8_t)(brightness < SKY_NIGHT_LEVEL * 3 / 4 ? BARRIER : edge);
    }
    edges[0] = edges[width > 1];
    edges[width - 1] = edges[width - 1 - (width > 1)];
}

static const uint8_t *find_edges(const SkyRegions *cut, Arena *arena) {
    size_t width = cut->width;
    uint8_t *edges = memset(arena_alloc_raw(arena, cut->area, 1), BARRIER, cut->area);
    for (size_t row = 0; row < cut->height; row++) {
        const Rgba *colors = cut->colors + row * width;
        uint8_t *own = edges + row * width;
        measure_edges(row ? colors - width : colors, colors,
                      row + 1 < cut->height ? colors + width : colors, width, own);
        bool crossed =
            is_below_horizon(cut, 0, row, LOWEST) || is_below_horizon(cut, width - 1, row, LOWEST);
        for (size_t column = 0; crossed && column < width; column++) {
            own[column] = is_below_horizon(cut, column, row, LOWEST) ? BARRIER : own[column];
        }
    }
    return edges;
}

// The rows that are not wholly below the horizon.
static SkyRegions upper_part(SkyRegions cut) {
    while (cut.height && is_below_horizon(&cut, 0, cut.height - 1, LOWEST) &&
           is_below_horizon(&cut, cut.width - 1, cut.height - 1, LOWEST)) {
        cut.height--;
    }
    cut.area = cut.width * cut.height;
    return cut;
}

static void merge(Region *into, Region *from) {
    into->area += from->area;
    into->top += from->top;
    into->solid += from->solid;
    into->bare += from->bare;
    into->edges += from->edges;
    for (size_t c = 0; c < 3; c++) {
        into->sums[c] += from->sums[c];
    }
    *from = (Region){0};
}

// Gives a cell to the neighbouring region that is most like it, or starts a new one.
static void grow_into(SkyRegions *cut, size_t cell) {
    size_t around[4];
    find_neighbours(cut, cell, around);
    uint32_t label = 0;
    int least = INT_MAX;
    for (size_t i = 0; i < 4; i++) {
        int difference = rgba_difference(cut->colors[cell], cut->colors[around[i]]);
        if (cut->labels[around[i]] && difference < least) {
            label = cut->labels[around[i]];
            least = difference;
        }
    }
    if (!label) {
        label = (uint32_t)cut->region_count++;
        cut->regions[label] = (Region){0};
    }
    cut->labels[cell] = label;
    sky_regions_add(cut, cell, &cut->regions[label]);
}

// A watershed: regions take the cells with the weakest edges first, and so meet at the strongest.
static void grow_regions(SkyRegions *cut, const uint8_t *edges, Arena *arena) {
    // Each strength has a list of its cells, which counts them from 1 and ends with 0.
    uint32_t firsts[HARD_EDGE + 1] = {0}, *next = arena_alloc_raw(arena, cut->area, sizeof *next);
    for (size_t cell = 0; cell < cut->area; cell++) {
        if (edges[cell] != BARRIER && !cut->labels[cell]) {
            next[cell] = firsts[edges[cell]];
            firsts[edges[cell]] = (uint32_t)cell + 1;
        }
    }
    for (size_t edge = 0; edge <= HARD_EDGE; edge++) {
        for (uint32_t entry = firsts[edge]; entry; entry = next[entry - 1]) {
            grow_into(cut, entry - 1);
        }
    }
    for (size_t cell = 0; cell < cut->area; cell++) {
        if (edges[cell] <= SOFT_EDGE) {
            cut->regions[cut->labels[cell]].edges += edges[cell];
        }
    }
}

// Where two regions touch.
typedef struct Border {
    uint32_t low, high;        // their labels
    uint32_t length, strength; // in cells, and summed over them
} Border;

typedef LIST_OF(Border) Borders;

static Borders find_borders(const SkyRegions *cut, const uint8_t *edges, Arena *arena) {
    Borders borders = {0};
    for (size_t row = 0, cell = 0; row < cut->height; row++) {
        for (size_t column = 0; column < cut->width; column++, cell++) {
            size_t before[] = {cell - (column > 0), row ? cell - cut->width : cell};
            for (size_t i = 0; i < 2 && edges[cell] != BARRIER; i++) {
                uint32_t own = cut->labels[cell], other = cut->labels[before[i]];
                if (own != other && edges[before[i]] != BARRIER) {
                    *LIST_PUSH(arena, &borders) = (Border){MIN(own, other), MAX(own, other), 1,
                                                           MAX(edges[cell], edges[before[i]])};
                }
            }
        }
    }
    return borders;
}

// Leaves one border for each pair of regions, as they are after the merges so far.
static void sum_borders(Borders *borders, uint32_t *parents, size_t region_count) {
    Arena scratch = {0};
    // Each region has a list of the borders in which it is `high`, counted from 1.
    uint32_t *firsts = ARENA_NEW(&scratch, uint32_t, region_count);
    uint32_t *next = ARENA_NEW(&scratch, uint32_t, borders->count + 1), count = 0;
    for (size_t i = 0; i < borders->count; i++) {
        Border border = borders->items[i];
        uint32_t a = component_root(parents, border.low), b = component_root(parents, border.high);
        border.low = MIN(a, b);
        border.high = MAX(a, b);
        uint32_t entry = firsts[border.high];
        while (entry && borders->items[entry - 1].low != border.low) {
            entry = next[entry - 1];
        }
        if (entry) {
            borders->items[entry - 1].length += border.length;
            borders->items[entry - 1].strength += border.strength;
        } else if (a != b) {
            borders->items[count] = border;
            next[count] = firsts[border.high];
            firsts[border.high] = ++count;
        }
    }
    borders->count = count;
    arena_free(&scratch);
}

static uint32_t level_of(const Region *region) {
    return (uint32_t)rgba_brightest(region_color(region));
}

// Whether a border is hardly stronger than the wall's own texture.
static bool blends_with(const Region *wall, const Border *border) {
    return (uint64_t)border->strength * wall->area <=
           (uint64_t)border->length * (2 * wall->edges + FIRST_EDGE * wall->area);
}

// A dim region that was taken for sky is part of a measured wall that it blends into all along.
static bool is_part_of_wall(const SkyRegions *cut, const Region *sky, const Region *wall,
                            size_t length) {
    return 8 * (size_t)wall->area > sky->area && 4 * length * length > sky->area &&
           2 * level_of(sky) < 3 * (uint32_t)cut->surface_level;
}

// What two regions are together, or CELL_SOLID if they must stay apart.
static Cell merged_kind(const SkyRegions *cut, const Region *a, const Region *b,
                        const Border *border) {
    size_t length = border->length;
    const Region *first = a->kind >= b->kind ? a : b, *second = a->kind >= b->kind ? b : a;
    if (second->kind == CELL_SKY) {
        return CELL_SKY;
    }
    // Two wide regions that only just touch are parted by something that is no cloud.
    if (50 * length * length < MIN(a->area, b->area)) {
        return CELL_SOLID;
    }
    if (first->kind == CELL_SKY) {
        return !is_measured(second)                          ? CELL_SKY
               : is_part_of_wall(cut, first, second, length) ? CELL_SURFACE
                                                             : CELL_SOLID;
    }
    if (is_measured(a) == is_measured(b)) {
        return first->kind;
    }
    // A wall takes in what it blends with, but a few stray returns must not claim a wide sky.
    bool blends = blends_with(is_measured(a) ? a : b, border);
    bool claimed = 100 * (a->solid + b->solid) > MEASURED_SHARE * (a->area + b->area);
    return blends && claimed ? first->kind : CELL_SOLID;
}

static void merge_across(const SkyRegions *cut, const Borders *borders, uint32_t strongest,
                         uint32_t *parents) {
    for (size_t i = 0; i < borders->count; i++) {
        const Border *border = &borders->items[i];
        if (border->strength > strongest * border->length) {
            continue;
        }
        uint32_t a = component_root(parents, border->low),
                 b = component_root(parents, border->high);
        Region *into = &cut->regions[MIN(a, b)], *from = &cut->regions[MAX(a, b)];
        if (a == b || (strongest > SOFT_EDGE &&
                       MIN(level_of(into), level_of(from)) < 2 * (uint32_t)cut->surface_level)) {
            continue;
        }
        Cell kind = merged_kind(cut, into, from, border);
        if (kind != CELL_SOLID) {
            merge(into, from);
            into->kind = kind;
            components_join(parents, a, b);
        }
    }
}

// The rims of regions are left out, for sky_trace to follow.
static void relabel(const SkyRegions *cut, const uint8_t *edges, uint32_t *parents) {
    for (size_t cell = 0, around[4]; cell < cut->area; cell++) {
        uint32_t label = edges[cell] > INNER_EDGE ? 0 : component_root(parents, cut->labels[cell]);
        if (label && edges[cell] > SOFT_EDGE) {
            find_neighbours(cut, cell, around);
            size_t alike = 0;
            for (size_t i = 0; i < 4; i++) {
                alike += component_root(parents, cut->labels[around[i]]) == label;
            }
            label = alike == 4 ? label : 0;
        }
        cut->labels[cell] = label;
    }
}

SkyRegions sky_clouds_merge(const SkyRegions *smooth, Arena *arena) {
    SkyRegions cut = upper_part(*smooth);
    cut.labels = ARENA_NEW(arena, uint32_t, smooth->area);
    memcpy(cut.labels, smooth->labels, cut.area * sizeof *cut.labels);
    // No two new regions start side by side.
    cut.regions = arena_alloc_raw(arena, cut.region_count + cut.area / 2 + 1, sizeof *cut.regions);
    memcpy(cut.regions, smooth->regions, cut.region_count * sizeof *cut.regions);
    const uint8_t *edges = find_edges(&cut, arena);
    grow_regions(&cut, edges, arena);
    uint32_t *parents = arena_alloc_raw(arena, cut.region_count, sizeof *parents);
    for (uint32_t i = 0; i < cut.region_count; i++) {
        parents[i] = i;
    }
    Borders borders = find_borders(&cut, edges, arena);
    for (uint32_t strongest = FIRST_EDGE; strongest <= BRIGHT_EDGE; strongest += EDGE_STEP) {
        sum_borders(&borders, parents, cut.region_count);
        merge_across(&cut, &borders, strongest, parents);
    }
    relabel(&cut, edges, parents);
    cut.height = smooth->height;
    cut.area = smooth->area;
    sky_regions_describe(&cut);
    return cut;
}
