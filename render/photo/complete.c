// The steps, at the map's size or the photo's if that is smaller: drop what cannot be right, join
// nearby measurements, find the sky, and carry depth into what is left.
#include "photo/complete.h"

#include <sys/param.h>

#include "image/simd.h"
#include "photo/depth.h"
#include "photo/intrinsics.h"
#include "photo/level_ground.h"
#include "photo/outliers.h"
#include "photo/propagate.h"
#include "photo/shrink.h"
#include "photo/sky.h"
#include "photo/sparse.h"
#include "photo/stereo.h"
#include "photo/upsample.h"

// Shares of a map's pixels that have a depth.
#define DENSE 0.99     // more is not a stereo matcher's work
#define SCATTERED 0.4  // fewer are joined into triangles
#define ONE_SWEEP 0.12 // more were gathered from many sweeps, and have been cleaned

#define OUTLINE_DOUBT 0.02F // radians by which a sweep or a matcher misplaces an outline

enum { MOST_SCATTERED = 1 << 21 };

// A map on its way to having no holes. Everything has the map's size.
typedef struct Filling {
    const PhotoUse *use;
    Image map, guide;
    Intrinsics lens;
    Ground ground;
    Trust trust;
    uint8_t *evidence;
    const uint8_t *sky;
    Arena *scratch;
} Filling;

static const uint8_t *resample_marks(const uint8_t *marks, const Image *from, const Image *to,
                                     Arena *arena) {
    Image image = {from->width, from->height, 1, SAMPLE_U8, (void *)marks};
    return marks ? map_resample(&image, to->width, to->height, arena).pixels : NULL;
}

// Sets `value` wherever `marks` has one that is not 0.
VECTORISED static void set_marked(const Image *map, const uint8_t *marks, float value) {
    float *restrict depths = map->pixels;
    for (size_t i = 0, count = marks ? image_area(map) : 0; i < count; i++) {
        depths[i] = marks[i] ? value : depths[i];
    }
}

VECTORISED static uint8_t *mark_holes(const Image *map, uint8_t hole, uint8_t other, Arena *arena) {
    const float *depths = map->pixels;
    uint8_t *restrict marks = arena_alloc_raw(arena, image_area(map), 1);
    for (size_t i = 0, count = image_area(map); i < count; i++) {
        marks[i] = isnan(depths[i]) ? hole : other;
    }
    return marks;
}

static void clean_and_join(Filling *filling) {
    const PhotoUse *use = filling->use;
    const Image *map = &filling->map;
    size_t known = image_area(map) - depth_count_holes(map);
    double share = (double)known / (double)image_area(map);
    bool stereo = use->depth_kind == DEPTH_KIND_DISPARITY && share > ONE_SWEEP;
    bool scattered = !stereo && share < SCATTERED && known <= MOST_SCATTERED;
    bool suspect = stereo ? share < DENSE && use->preset != DEPTH_PRESET_MIDDLEBURY
                          : use->points || share < ONE_SWEEP;
    bool reject = use->outliers == OUTLIERS_AUTO ? suspect : use->outliers == OUTLIERS_REJECT;
    filling->trust = !reject ? TRUST_ALL : stereo ? TRUST_TEXTURE : TRUST_SURFACES;
    filling->ground = ground_fit(map, &filling->lens, filling->ground);
    if (stereo && reject) {
        stereo_reject(map, &filling->guide, (float)(use->baseline * filling->lens.fx),
                      &filling->ground);
    }
    filling->evidence = mark_holes(map, stereo || scattered ? EVIDENCE_NONE : EVIDENCE_NO_RETURN,
                                   EVIDENCE_MEASURED, filling->scratch);
    if (scattered) {
        sparse_interpolate(map, &filling->guide, &filling->lens, &filling->ground, reject,
                           filling->evidence);
    }
}

static bool may_have_sky(const PhotoUse *use) {
    return use->find_sky && use->preset != DEPTH_PRESET_NYU && use->preset != DEPTH_PRESET_TUM &&
           use->preset != DEPTH_PRESET_MIDDLEBURY && use->preset != DEPTH_PRESET_SEVEN_SCENES &&
           use->preset != DEPTH_PRESET_SCANNET;
}

// A depth camera's map, whose holes are at windows and out of its short range.
static bool is_indoors(const Image *map) {
    enum { ROOM_METRES = 12 };
    const float *depths = map->pixels;
    size_t area = image_area(map), distant = 0;
    for (size_t i = 0; i < area; i++) {
        distant += depths[i] > ROOM_METRES;
    }
    return 1000 * distant < area && 3 * depth_count_holes(map) < area;
}

// Where measurements are in doubt, so are the outlines that they give: those are cleaned, and
// softened where the photo has no edge to go by.
static void fill_cells(const Filling *filling, const Image *coarse, const Image *cells) {
    Arena *scratch = filling->scratch;
    float factor = (float)filling->map.width / (float)cells->width;
    Ground ground = ground_shrink(filling->ground, factor);
    const uint8_t *sky = resample_marks(filling->sky, &filling->map, cells, scratch);
    if (filling->trust == TRUST_ALL) {
        propagate_depth(coarse, cells, sky, &ground, 0);
        return;
    }
    float doubt = OUTLINE_DOUBT * (float)filling->lens.fx / factor;
    Image measured = image_copy(coarse, scratch);
    outliers_vote_out(coarse, cells, doubt);
    if (depth_count_holes(coarse) == image_area(coarse)) {
        memcpy(coarse->pixels, measured.pixels, image_area(coarse) * sizeof(float));
    }
    propagate_depth(coarse, cells, sky, &ground, doubt);
    outliers_drop_pixels(&filling->map, filling->evidence, &measured, coarse, scratch);
}

// Gives false if there was no depth to go by, so that all of it is estimated.
static bool fill_holes(Filling *filling) {
    const Image *map = &filling->map;
    Arena *scratch = filling->scratch;
    Image cells = guide_cells(&filling->guide, scratch);
    if (!filling->sky && may_have_sky(filling->use) &&
        !(filling->trust == TRUST_ALL && is_indoors(map))) {
        SkySearch search = {&filling->guide,
                            &cells,
                            filling->use->estimate_depth ? NULL : filling->evidence,
                            map->pixels,
                            filling->trust,
                            filling->ground};
        filling->sky = sky_trace(&search, sky_find_cells(&search, scratch), scratch);
    }
    set_marked(map, filling->sky, NAN);
    Image coarse = depth_shrink(map, cells.width, cells.height, scratch);
    bool measured = depth_count_holes(&coarse) < image_area(&coarse);
    if (measured) {
        fill_cells(filling, &coarse, &cells);
    } else {
        level_ground_depth(
            map, filling->sky ? filling->sky : ARENA_NEW(scratch, uint8_t, image_area(map)),
            &filling->ground);
    }
    set_marked(map, filling->sky, INFINITY);
    upsample_into_holes(map, &filling->guide, &coarse, &cells, scratch);
    return measured;
}

VECTORISED static void evidence_to_sources(const uint8_t *evidence, size_t count,
                                           uint8_t unmeasured, uint8_t *restrict sources) {
    for (size_t i = 0; i < count; i++) {
        sources[i] = evidence[i] == EVIDENCE_MEASURED ? DEPTH_SOURCE_MEASURED : unmeasured;
    }
}

// Leaves no hole in `map`, which is no larger than the guide, and gives the source of each depth.
static const uint8_t *fill(const Image *map, const Image *small_guide, const Completion *completion,
                           Arena *arena) {
    Arena scratch = {0};
    const PhotoUse *use = completion->use;
    const Image *guide = completion->guide;
    Filling filling = {.use = use,
                       .map = *map,
                       .guide = *small_guide,
                       .lens = intrinsics_scale(completion->lens, (double)map->width / guide->width,
                                                (double)map->height / guide->height),
                       .sky = resample_marks(completion->sky, guide, map, &scratch),
                       .scratch = &scratch};
    filling.ground = ground_level(&filling.lens, use->camera_height, use->camera_pitch);
    clean_and_join(&filling);
    bool measured = fill_holes(&filling);
    uint8_t *sources = arena_alloc_raw(arena, image_area(map), 1);
    evidence_to_sources(filling.evidence, image_area(map),
                        measured ? DEPTH_SOURCE_FILLED : DEPTH_SOURCE_ESTIMATED, sources);
    arena_free(&scratch);
    return sources;
}

static Image upsample(const Image *map, const Image *small_guide, const Image *guide,
                      Arena *arena) {
    Image large = image_create(guide->width, guide->height, 1, SAMPLE_F32, arena);
    memset(large.pixels, 0xFF, image_area(&large) * sizeof(float)); // all NAN
    upsample_into_holes(&large, guide, map, small_guide, arena);
    return large;
}

// A larger map is sampled, unless that would miss most of a sweep's points.
static Image reduce(const Image *map, const Image *guide, size_t holes, Arena *arena) {
    Image source = *map;
    if ((double)holes > (1 - SCATTERED) * (double)image_area(map)) {
        source = depth_shrink(map, MIN(map->width, guide->width), MIN(map->height, guide->height),
                              arena);
    }
    Image sampled = map_resample(&source, MIN(map->width, guide->width),
                                 MIN(map->height, guide->height), arena);
    return depth_count_holes(&sampled) < image_area(&sampled) || source.pixels != map->pixels
               ? sampled
               : reduce(map, guide, image_area(map), arena);
}

Image depth_complete(const Image *map, const Completion *completion, const uint8_t **sources,
                     Arena *arena) {
    const Image *guide = completion->guide;
    const PhotoUse *use = completion->use;
    size_t holes = depth_count_holes(map);
    bool larger = map->width > guide->width || map->height > guide->height;
    Image work = larger ? reduce(map, guide, holes, arena) : *map;
    bool smaller = image_area(&work) < image_area(guide);
    Image small_guide = guide_shrink(guide, work.width, work.height, arena);
    const uint8_t *marks = NULL;
    if (holes && use->holes != HOLES_FILL && !use->estimate_depth) {
        marks = mark_holes(&work, DEPTH_SOURCE_FILLED, DEPTH_SOURCE_MEASURED, arena);
        if (use->holes == HOLES_CLEAR && smaller) { // so that upsampling has depths all around
            fill(&work, &small_guide, completion, arena);
        } else {
            set_marked(&work, marks, INFINITY);
        }
    } else if (holes || use->outliers == OUTLIERS_REJECT) {
        marks = fill(&work, &small_guide, completion, arena);
    }
    Image full = smaller ? upsample(&work, &small_guide, guide, arena) : work;
    *sources = resample_marks(marks, &work, guide, arena);
    if (use->holes == HOLES_CLEAR && !use->estimate_depth) {
        set_marked(&full, *sources, 0);
    }
    set_marked(&full, completion->sky, INFINITY);
    return full;
}
