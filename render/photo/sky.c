// The photo is cut into regions of smoothly varying colour, and each is judged as a whole. Those
// that reach the top and look like sky come first, with regions of their colour that wires and
// branches cut off. By day the regions then merge into clouds, which are judged in their turn.
#include "photo/sky.h"

#include <sys/param.h>

#include "photo/sky_clouds.h"

// Levels of a colour's brightest channel, and a count of cells.
enum {
    NIGHT = SKY_NIGHT_LEVEL,
    HEAVY_CLOUD = 190, // its mean stays under this
    BRIGHT = 215,      // few surfaces above the horizon are brighter
    SAME_SKY = 16,     // between two parts of the sky
    FEW_CELLS = 12     // a smaller region is only detail
};

typedef LIST_OF(Rgba) Palette;

#define LUMPS 0.05     // the least standard deviation of heavy cloud, as a share of its mean
#define WALL_RISE 0.1F // radians above the horizon
#define TREE_METRES 10.0F

// Whether the sensor has measured enough of a region to say that it is a surface. Where the photo
// is clipped, a white wall and the sky above it make one region, so that says nothing of the rest.
static bool is_supported(const SkyRegions *cut, const Region *region) {
    bool clipped = rgba_brightest(region->color) >= CLIPPED;
    if (cut->search->trust == TRUST_TEXTURE) {
        return !clipped && 10 * region->solid > 8 * region->area;
    }
    uint32_t share = clipped && region->top ? 90 : is_sky_blue(region->color) ? 40 : MEASURED_SHARE;
    return region->solid > region->bare && 100 * region->solid > share * region->area;
}

// A piece of a wall that a seam cuts off from the sensor's reach has the colour of the rest.
static bool matches_measured_surfaces(const SkyRegions *cut, const Region *region) {
    enum { STRIDE = 7 };
    size_t matches = 0;
    for (size_t cell = 0; cell < cut->area; cell += STRIDE) {
        matches += cut->evidence[cell] >= EVIDENCE_SURFACE && cut->labels[cell] &&
                   rgba_difference(cut->colors[cell], region->color) < SAME_SKY * 3 / 4;
    }
    return cut->search->trust != TRUST_TEXTURE && 4 * matches * STRIDE > region->area;
}

static bool is_wide(const SkyRegions *cut, const Region *region, size_t share) {
    return share * region->top > TOP_ROWS * cut->width;
}

// By day the sky lights the scene, so even heavy cloud is brighter than the skyline under it. A
// bridge or a ceiling is not.
static bool looks_like_day_sky(const SkyRegions *cut, const Region *region) {
    int brightness = rgba_brightest(region->color), level = cut->surface_level;
    if (brightness < NIGHT || !has_sky_hue(region->color) || is_supported(cut, region)) {
        return false;
    }
    if (is_sky_blue(region->color) || brightness >= BRIGHT) {
        return true;
    }
    if (is_wide(cut, region, 4)) {
        return 2 * brightness >=
               (2 * region->darker_below > region->brighter_below ? 1 : 3) * level;
    }
    bool outshines = region->darker_below > region->brighter_below;
    int quarters = cut->search->evidence ? 5 : 7;
    if (!region->top || brightness >= MAX(2 * level, 2 * NIGHT)) {
        return region->top;
    }
    return outshines && 4 * brightness >= quarters * level &&
           !matches_measured_surfaces(cut, region);
}

// Unlit trees merge with it, so measurements in it say nothing of the rest.
static bool looks_like_night_sky(const SkyRegions *cut, const Region *region) {
    return rgba_brightest(region->color) < NIGHT && is_wide(cut, region, 8) &&
           25 * (size_t)region->area > cut->area && 2 * region->solid < region->area &&
           (cut->surface_level < 2 * NIGHT || !is_supported(cut, region));
}

// Sky that a bridge or a crown keeps from the top of the picture must have been missed by the
// sensor.
static bool is_candidate(const SkyRegions *cut, const Region *region) {
    return (region->top || 4 * region->bare > region->area) &&
           1000 * (size_t)region->area > cut->area;
}

// The largest and brightest candidate, or NULL. A small bright one beside a night sky is a lamp.
static const Region *find_main_sky(const SkyRegions *cut) {
    const Region *day = NULL, *night = NULL;
    double most = 0, day_area = 0;
    for (size_t i = 1; i < cut->region_count; i++) {
        const Region *region = &cut->regions[i];
        if (!is_candidate(cut, region)) {
            continue;
        }
        double weight =
            region->area * pow(rgba_brightest(region->color), 3) * (region->top ? 1 : 0.1);
        if (looks_like_day_sky(cut, region)) {
            day = weight > most ? region : day;
            most = fmax(weight, most);
            day_area += region->area;
        }
        if ((!night || region->area > night->area) && looks_like_night_sky(cut, region)) {
            night = region;
        }
    }
    return !day || (night && night->area > 12 * day_area) ? night : day;
}

static bool belongs_with(const SkyRegions *cut, const Region *region, const Region *main_sky) {
    int brightness = rgba_brightest(main_sky->color);
    bool same = rgba_difference(region->color, main_sky->color) < SAME_SKY;
    bool large_at_night = brightness < NIGHT && 50 * (size_t)region->area > cut->area;
    if ((region->top || large_at_night) && same && 2 * region->solid < region->area &&
        (brightness < NIGHT || !is_supported(cut, region))) {
        return true;
    }
    if (brightness < NIGHT ||
        (region->top ? region->area < FEW_CELLS : !same || !is_candidate(cut, region))) {
        return false;
    }
    // Glass mirrors the sky, but darker. Clouds vary too: most where the sky is grey, and then
    // widely.
    bool overcast = brightness < CLIPPED && !is_sky_blue(main_sky->color);
    bool outstanding = rgba_brightest(region->color) > 2 * cut->surface_level;
    int tenths = is_wide(cut, region, 4) ? 4 : overcast ? 5 + !outstanding : 8;
    int own = 10 * rgba_brightest(region->color);
    return own >= tenths * brightness && looks_like_day_sky(cut, region) &&
           (own >= 8 * brightness || outstanding || !matches_measured_surfaces(cut, region));
}

static void mark_regions(const SkyRegions *cut, const Region *main_sky) {
    for (Region *region = cut->regions + 1; region < cut->regions + cut->region_count; region++) {
        if (region->area) {
            bool sky = region == main_sky || belongs_with(cut, region, main_sky);
            bool supported = is_supported(cut, region);
            region->kind = sky                        ? CELL_SKY
                           : region->area < FEW_CELLS ? CELL_DETAIL
                           : supported                ? CELL_SURFACE
                                                      : CELL_SMOOTH;
        }
    }
    bool overrule = cut->search->trust == TRUST_TEXTURE;
    for (size_t row = 0, cell = 0; row < cut->height; row++) {
        for (size_t column = 0; column < cut->width; column++, cell++) {
            Cell kind = cut->regions[cut->labels[cell]].kind;
            if (cut->cells[cell] != CELL_SOLID ||
                (overrule && kind == CELL_SKY && !is_below_horizon(cut, column, row, 0))) {
                cut->cells[cell] = (uint8_t)kind;
            }
        }
    }
}

// Whether the sky goes on into a cell next to it: over a cloud's edge, which is softer than a
// roof's, or at night over the camera's noise.
static bool sky_goes_on(const SkyRegions *cut, size_t cell, Rgba sky) {
    Rgba color = cut->colors[cell];
    int brightness = rgba_brightest(sky), roughness = cut->roughness[cell];
    if (cut->cells[cell] > CELL_SMOOTH || roughness > CLOUD_EDGE) {
        return false;
    }
    if (brightness < NIGHT) {
        return rgba_difference(color, sky) < SAME_SKY && color.g <= MAX(color.r, color.b) + 3;
    }
    int fifths = cut->evidence[cell] > EVIDENCE_NO_RETURN ? 5 : 2 * roughness > CLOUD_EDGE ? 3 : 2;
    return has_sky_hue(color) && 5 * rgba_brightest(color) >= fifths * brightness &&
           roughness <= 2 + rgba_brightest(color) / 16;
}

static void flood(const SkyRegions *cut, Rgba sky, Arena *arena) {
    uint32_t *queue = arena_alloc_raw(arena, cut->area, sizeof *queue);
    size_t count = 0, width = cut->width;
    for (uint32_t cell = 0; cell < cut->area; cell++) {
        if (cut->cells[cell] == CELL_SKY) {
            queue[count++] = cell;
        }
    }
    while (count) {
        size_t cell = queue[--count], column = (uint32_t)cell % (uint32_t)width;
        size_t around[] = {column ? cell - 1 : cell, column + 1 < width ? cell + 1 : cell,
                           cell - width, cell + width};
        for (size_t i = 0; i < 4; i++) {
            if (around[i] < cut->area && sky_goes_on(cut, around[i], sky)) {
                cut->cells[around[i]] = CELL_SKY;
                queue[count++] = (uint32_t)around[i];
            }
        }
    }
}

// Cloud keeps its hue from its bright parts to its dark ones, and most walls are warmer.
static bool has_hue_of(Rgba color, Rgba sky) {
    float level = (float)rgba_brightest(color), sky_level = (float)MAX(rgba_brightest(sky), 1);
    float warmer = (float)(color.r - color.b) / level - (float)(sky.r - sky.b) / sky_level;
    float greener = (float)(color.g - color.b) / level - (float)(sky.g - sky.b) / sky_level;
    return warmer < 0.05F && warmer > -0.1F && fabsf(greener) < 0.06F;
}

// Whether a fair part of the sky found so far has this colour. With `any_shade`, it may be up to
// twice as bright there.
static bool is_in_sky(const Palette *palette, Rgba color, bool any_shade) {
    int level = rgba_brightest(color);
    size_t matches = 0;
    for (size_t i = 0; i < palette->count; i++) {
        Rgba sky = palette->items[i];
        int sky_level = rgba_brightest(sky);
        bool shade = any_shade && sky_level >= level && sky_level < MIN(2 * level, BRIGHT);
        matches += (shade || rgba_difference(sky, color) < SAME_SKY * 3 / 4) &&
                   (is_sky_blue(color) || has_hue_of(color, sky));
    }
    return 30 * matches > palette->count;
}

// Whether the sky's grey parts are dim and uneven, as heavy cloud is.
static bool is_lumpy(const Palette *palette) {
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < palette->count; i++) {
        double level = rgba_brightest(palette->items[i]), grey = !is_sky_blue(palette->items[i]);
        count += grey;
        sum += grey * level;
        squares += grey * level * level;
    }
    return 8 * count > (double)palette->count && sum < HEAVY_CLOUD * count &&
           count * squares > (1 + LUMPS * LUMPS) * sum * sum;
}

// The less of its skyline a region outshines, the brighter than the street it must be.
static bool outshines_street(const SkyRegions *cut, const Region *region) {
    uint32_t darker = region->darker_below, brighter = region->brighter_below;
    int halves = darker > 3 * brighter && 2 * darker > region->columns ? 2
                 : darker > brighter                                   ? 3
                                                                       : 4;
    halves += cut->search->evidence ? 0 : 2; // with no sensor, nothing else tells a pale wall
    return 2 * rgba_brightest(region->color) >= halves * cut->surface_level;
}

// It is grey, softer than a facade, and hardly darker than the street.
static bool may_be_darker_cloud(const SkyRegions *cut, const Region *region) {
    return region->top && !is_sky_blue(region->color) && region->edges < 5 * region->area &&
           300 * (size_t)region->area > cut->area &&
           5 * rgba_brightest(region->color) > 4 * cut->surface_level;
}

// Cloud that the sky does not lead to is wide and outshines the street, or looks like the rest.
static bool looks_like_cloud(const SkyRegions *cut, const Region *region, const Palette *palette,
                             bool lumpy) {
    if (1000 * (size_t)region->area < cut->area || rgba_brightest(region->color) < NIGHT ||
        !has_sky_hue(region->color) ||
        (cut->search->trust == TRUST_TEXTURE ? is_supported(cut, region) : is_measured(region))) {
        return false;
    }
    if (region->top && 60 * (size_t)region->area > cut->area && outshines_street(cut, region)) {
        return true;
    }
    bool outshines = region->darker_below > 3 * region->brighter_below;
    bool textured = (region->top && is_sky_blue(region->color)) ||
                    2 * region->edges >= (region->top ? 3 : 8) * region->area;
    bool bridge = is_wide(cut, region, 4) && region->brighter_below > 3 * region->darker_below;
    return textured && !bridge && (region->top || outshines) &&
           is_in_sky(palette, region->color, lumpy && may_be_darker_cloud(cut, region));
}

static SkyRegions find_clouds(const SkyRegions *smooth, Arena *arena) {
    enum { STRIDE = 23, ROUNDS = 2 }; // clouds that are found tell of more
    SkyRegions cut = sky_clouds_merge(smooth, arena);
    for (int round = 0; round < ROUNDS; round++) {
        Palette palette = {0};
        for (size_t cell = 0; cell < cut.area; cell += STRIDE) {
            if (cut.regions[cut.labels[cell]].kind == CELL_SKY) {
                *LIST_PUSH(arena, &palette) = cut.colors[cell];
            }
        }
        bool lumpy = is_lumpy(&palette);
        for (Region *region = cut.regions + 1; region < cut.regions + cut.region_count; region++) {
            if (region->kind != CELL_SKY && looks_like_cloud(&cut, region, &palette, lumpy)) {
                region->kind = CELL_SKY;
            }
        }
    }
    return cut;
}

static bool is_cloud(const SkyRegions *clouds, size_t cell) {
    return clouds->regions[clouds->labels[cell]].kind == CELL_SKY;
}

// Whether much of the sky lies outside the smooth regions, and is darker than a white wall.
static bool is_clouded(const SkyRegions *clouds) {
    size_t smooth = 0, textured = 0;
    for (size_t cell = 0; cell < clouds->area; cell++) {
        smooth += clouds->cells[cell] == CELL_SKY;
        textured += clouds->cells[cell] < CELL_SURFACE && is_cloud(clouds, cell) &&
                    rgba_brightest(clouds->colors[cell]) < BRIGHT;
    }
    return 8 * textured > smooth;
}

// The sharp edge between two clouds has a colour between theirs, which a pole or a branch has not.
static bool is_seam(const SkyRegions *clouds, size_t cell) {
    enum { REACH = 5 };
    Rgba sides[2];
    for (size_t side = 0; side < 2; side++) {
        size_t at = cell;
        for (int i = 0; i < REACH && at < clouds->area && !is_cloud(clouds, at); i++) {
            at = side ? at + clouds->width : at - clouds->width;
        }
        if (at >= clouds->area || !is_cloud(clouds, at)) {
            return false;
        }
        sides[side] = clouds->colors[at];
    }
    Rgba color = clouds->colors[cell];
    return rgba_difference(sides[0], color) + rgba_difference(color, sides[1]) <
           rgba_difference(sides[0], sides[1]) + SAME_SKY;
}

static void mark_clouds(const SkyRegions *clouds) {
    for (size_t cell = 0; cell < clouds->area; cell++) {
        Cell kind = clouds->regions[clouds->labels[cell]].kind;
        if ((kind == CELL_SKY && clouds->cells[cell] != CELL_SOLID) ||
            (kind == CELL_SURFACE && clouds->cells[cell] == CELL_SKY)) {
            clouds->cells[cell] = (uint8_t)kind;
        } else if (clouds->cells[cell] == CELL_DETAIL && has_sky_hue(clouds->colors[cell]) &&
                   is_seam(clouds, cell)) {
            clouds->cells[cell] = CELL_SKY;
        }
    }
}

// A dark wall under dark cloud looks like a night sky.
static bool is_under_cloud(const SkyRegions *cut, const Region *night_sky, Arena *arena) {
    SkyRegions clouds = find_clouds(cut, arena);
    size_t area = 0;
    for (size_t i = 1; i < clouds.region_count; i++) {
        area += clouds.regions[i].kind == CELL_SKY ? clouds.regions[i].area : 0;
    }
    return 8 * area > night_sky->area;
}

// Beside a clipped sky with no cloud in it, what merging adds is pale roofs and the rims of trees.
static void spread_by_day(const SkyRegions *cut, const Region *main_sky, Arena *arena) {
    SkyRegions clouds = find_clouds(cut, arena);
    bool clear = main_sky && rgba_brightest(main_sky->color) >= CLIPPED && !is_clouded(&clouds);
    // False matches in a stereo pair's sky keep its regions from merging.
    if (clear || (main_sky && cut->search->trust == TRUST_TEXTURE)) {
        flood(cut, main_sky->color, arena);
    }
    if (!clear) {
        mark_clouds(&clouds);
    }
}

// Sky that seems to reach below the horizon has merged with a wall, whose top cannot be seen.
static void keep_merged_walls(const SkyRegions *cut) {
    for (size_t column = 0; column < cut->width; column++) {
        bool merged = false;
        for (size_t row = cut->height;
             row-- > 0 && is_below_horizon(cut, column, row, -WALL_RISE);) {
            size_t cell = row * cut->width + column;
            merged |= cut->regions[cut->labels[cell]].kind == CELL_SKY &&
                      is_below_horizon(cut, column, row, HORIZON_MARGIN);
            cut->cells[cell] = merged ? CELL_SOLID : cut->cells[cell];
        }
    }
}

// At night the photo does not show where an unlit thing ends. What reaches the top of the sweep is
// taken to go on to the height of a tree.
static void keep_unlit_surfaces(const SkyRegions *cut) {
    const SkySearch *search = cut->search;
    float factor = (float)search->guide->width / (float)cut->width;
    for (size_t column = 0; column < cut->width; column++) {
        float depth = INFINITY;
        for (size_t row = cut->height; row-- > 0;) {
            size_t cell = row * cut->width + column;
            Evidence evidence = cut->evidence[cell];
            if (evidence != EVIDENCE_NONE && evidence != EVIDENCE_NEARBY) {
                depth = evidence == EVIDENCE_NO_RETURN
                            ? INFINITY
                            : search->depths[sky_regions_pixel(cut, column, row)];
            }
            float height = ground_clearance(&search->ground, (float)column * factor,
                                            (float)row * factor, depth);
            if (evidence >= EVIDENCE_NEARBY || (depth < INFINITY && height < TREE_METRES)) {
                cut->cells[cell] = CELL_SOLID;
            }
        }
    }
}

uint8_t *sky_find_cells(const SkySearch *search, Arena *arena) {
    Arena scratch = {0};
    SkyRegions cut = sky_regions_cut(search, arena, &scratch);
    const Region *main_sky = find_main_sky(&cut);
    bool night = main_sky && rgba_brightest(main_sky->color) < NIGHT;
    if (night && is_under_cloud(&cut, main_sky, &scratch)) {
        night = false;
        main_sky = NULL;
    }
    if (main_sky) {
        mark_regions(&cut, main_sky);
    }
    if (night) {
        flood(&cut, main_sky->color, &scratch);
    } else {
        spread_by_day(&cut, main_sky, &scratch);
    }
    if (search->trust == TRUST_TEXTURE || !search->evidence) {
        keep_merged_walls(&cut);
    } else if (night) {
        keep_unlit_surfaces(&cut);
    }
    arena_free(&scratch);
    return cut.cells;
}
