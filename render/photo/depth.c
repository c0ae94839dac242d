#include "photo/depth.h"

#include <math.h>

#include "image/simd.h"
#include "photo/false_color.h"

// Renderers write a huge number where nothing is hit.
#define SKY_METRES 1e9F
// Less is taken for zero, which keeps inverse depths and their products finite.
#define LEAST_METRES 1e-9F

// Up to this unit, the greatest 16-bit value is too near to mean "far": it is a sensor's "no
// reading".
#define COARSEST_SENSOR_UNIT 0.001

enum { GREY_TOLERANCE = 3 }; // levels by which a lossy file's channels differ in a grey picture

// How a data set stores its whole numbers.
typedef struct Coding {
    double scale;  // NAN: it has none
    float zero;    // the stored value that stands for 0
    float sky;     // the least stored value that stands for sky; 0: none
    float missing; // the stored value that stands for a hole, besides `zero`; 0: none
} Coding;

static const Coding codings[] = {
    [DEPTH_PRESET_NONE] = {.scale = NAN},
    [DEPTH_PRESET_KITTI] = {.scale = 1.0 / 256},
    [DEPTH_PRESET_CITYSCAPES] = {.scale = 1.0 / 256, .zero = 1},
    [DEPTH_PRESET_VIRTUAL_KITTI] = {.scale = 0.01, .sky = UINT16_MAX},
    [DEPTH_PRESET_NYU] = {.scale = 0.001},
    [DEPTH_PRESET_TUM] = {.scale = 0.0002},
    // SHIFT's sky is a few units short of the greatest value.
    [DEPTH_PRESET_CARLA] = {.scale = 1000.0 / 0xFFFFFF, .sky = 0xFFFF00},
    [DEPTH_PRESET_MIDDLEBURY] = {.scale = NAN},
    [DEPTH_PRESET_AIRSIM] = {.scale = NAN},
    [DEPTH_PRESET_TARTANAIR] = {.scale = NAN},
    [DEPTH_PRESET_SEVEN_SCENES] = {.scale = 0.001},
    [DEPTH_PRESET_SCANNET] = {.scale = 0.001},
};

static bool is_ranged(const PhotoUse *use) {
    return use->depth_kind == DEPTH_KIND_INVERSE || use->depth_kind == DEPTH_KIND_RELATIVE;
}

// The channels agree, or a float file uses only the first.
static bool is_grey(const Image *image) {
    float tolerance = image->type == SAMPLE_U8 ? GREY_TOLERANCE : 0;
    bool equal = true;
    bool red_only = image->type == SAMPLE_F32;
    for (size_t i = 0, count = image_area(image); i < count && (equal || red_only); i++) {
        float red = image_sample(image, i * image->channels);
        float green = image_sample(image, i * image->channels + 1);
        float blue = image_sample(image, i * image->channels + 2);
        equal &= !(fabsf(red - green) > tolerance || fabsf(red - blue) > tolerance);
        red_only &= green == 0 && blue == 0;
    }
    return equal || red_only;
}

// CARLA's converters turn its packed depth into shades of grey.
static bool is_carla_preview(const Image *image) {
    const uint8_t *pixels = image->pixels;
    return is_grey(image) &&
           memcmp(pixels, pixels + image->channels, (image_area(image) - 1) * image->channels) != 0;
}

static bool check_channels(const PhotoUse *use, const Image *stored, Error *error) {
    if (use->preset == DEPTH_PRESET_CARLA) {
        return (stored->type == SAMPLE_U8 && stored->channels >= 3 && !is_carla_preview(stored)) ||
               FAIL_AT(error, "/photo/preset",
                       "the carla preset needs CARLA's raw depth, packed into 8-bit red, green and "
                       "blue, but the depth map is grey or has other samples");
    }
    return stored->channels < 3 || is_grey(stored) ||
           FAIL_AT(error, "/photo/depth",
                   "the depth map is a colour picture. False colour is made for viewing and holds "
                   "no distances: give the raw depth (16-bit PNG, NPY, PFM or EXR), the carla or "
                   "tartanair preset for depth packed into colours, or depth_kind \"inverse\" for "
                   "Depth Anything's PNG");
}

// One number a pixel. A transparent pixel is a hole.
VECTORISED static void gather_values(const Image *stored, bool packed, float *restrict out) {
    const Image image = *stored;
    size_t count = image_area(&image);
    if (image.channels == 1 && image.type == SAMPLE_U16) {
        for (size_t i = 0; i < count; i++) {
            out[i] = ((const uint16_t *)image.pixels)[i];
        }
        return;
    }
    bool has_alpha = image.channels % 2 == 0 && !packed;
    for (size_t i = 0, at = 0; i < count; i++, at += image.channels) {
        out[i] = image_sample(&image, at);
        if (packed) {
            out[i] += 256 * image_sample(&image, at + 1) + 65536 * image_sample(&image, at + 2);
        } else if (has_alpha && image_sample(&image, at + image.channels - 1) == 0) {
            out[i] = NAN;
        }
    }
}

static bool all_whole(const Image *values) {
    const float *value = values->pixels;
    for (size_t i = 0, count = image_area(values); i < count; i++) {
        if (isfinite(value[i]) && value[i] != floorf(value[i])) {
            return false;
        }
    }
    return true;
}

static bool choose_coding(const PhotoUse *use, const Image *stored, bool integers,
                          const Image *values, Coding *coding, Error *error) {
    const Coding *preset = &codings[use->preset];
    *coding = integers ? *preset : (Coding){.scale = 1};
    if (!isnan(use->depth_scale)) {
        coding->scale = use->depth_scale;
        return true;
    }
    if (isnan(coding->scale)) {
        return FAIL_AT(error, "/photo/depth_scale",
                       "the depth map holds integers, whose unit is unknown: give depth_scale "
                       "(0.001 for millimetres) or a preset, or depth_kind \"inverse\" for a depth "
                       "estimator's picture");
    }
    if (stored->type == SAMPLE_U8 && use->preset != DEPTH_PRESET_CARLA) {
        return FAIL_AT(error, "/photo/depth",
                       "the depth map has 8 bits a sample but this preset's files have 16, so it "
                       "was converted on the way: give the original, or a depth_scale");
    }
    return integers || isnan(preset->scale) || !all_whole(values) ||
           FAIL_AT(error, "/photo/depth_scale",
                   "the depth map holds whole numbers as floats, which may or may not have been "
                   "scaled already: give a depth_scale of 1 if so, or else %g",
                   preset->scale);
}

VECTORISED static void scale_depths(const float *values, float *out, size_t count, Coding coding,
                                    bool infinite_is_hole) {
    float sky = coding.sky > 0 ? coding.sky : INFINITY;
    float beyond = infinite_is_hole ? NAN : INFINITY;
    for (size_t i = 0; i < count; i++) {
        float metres = (float)((values[i] - coding.zero) * coding.scale);
        bool is_beyond = (values[i] >= sky) | (metres >= SKY_METRES);
        bool is_valid = (metres > LEAST_METRES) & (values[i] != coding.missing);
        // As a sum it vectorises, which a chain of choices does not.
        out[i] = metres + (is_beyond ? beyond : 0) + (is_valid ? 0 : NAN);
    }
}

// The same for floats that are metres already, at twice the speed.
VECTORISED static void take_metres(const float *values, float *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i] = values[i] + (values[i] >= SKY_METRES ? INFINITY : 0) +
                 (values[i] > LEAST_METRES ? 0 : NAN);
    }
}

// `product` is the baseline times the focal length.
VECTORISED static void invert_disparities(float *values, size_t count, Coding coding, float offset,
                                          float product) {
    float scale = (float)coding.scale;
    for (size_t i = 0; i < count; i++) {
        float disparity = (values[i] - coding.zero) * scale + offset;
        bool valid = (values[i] > 0) & (values[i] < INFINITY) & (disparity >= 0);
        float metres = product / disparity;
        metres = metres < SKY_METRES ? metres : INFINITY;
        values[i] = (valid & (metres > LEAST_METRES)) ? metres : NAN;
    }
}

// The mean of inverse depth in the top or the bottom fifth of a map.
static double nearness_of_edge(const Image *map, bool top) {
    size_t count = (size_t)map->width * (size_t)((map->height + 4) / 5);
    const float *values = (const float *)map->pixels + (top ? 0 : image_area(map) - count);
    double sum = 0;
    double known = 0;
    for (size_t i = 0; i < count; i += 7) {
        sum += isnan(values[i]) ? 0 : 1 / values[i];
        known += !isnan(values[i]);
    }
    return sum / known;
}

// In nearly every photo the ground is at the bottom, and nearer than what is at the top.
static bool is_nearer_at_top(const Image *metres) {
    return nearness_of_edge(metres, true) > 2 * nearness_of_edge(metres, false);
}

static bool check_guess(const Image *metres, float least, float most, Error *error) {
    return (least > -0.01F && most < 1.01F && !is_nearer_at_top(metres)) ||
           FAIL_AT(error, "/photo/depth_kind",
                   "say what lies between nearest and farthest: depth_kind is \"inverse\" if "
                   "greater values are nearer, as from MiDaS and Depth Anything, and \"relative\" "
                   "if they are farther, as from Marigold. Depth in metres needs neither");
}

static bool spread_in_range(const PhotoUse *use, const Image *map, Error *error) {
    float *values = map->pixels;
    size_t count = image_area(map);
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        values[i] = isfinite(values[i]) ? values[i] : NAN;
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    if (!(most > least)) {
        return FAIL_AT(error, "/photo/depth",
                       "the depth map has no two different values, so nothing in it is "
                       "nearest or farthest");
    }
    bool inverse = use->depth_kind == DEPTH_KIND_INVERSE;
    double start = inverse ? 1 / use->farthest : use->nearest;
    double slope = ((inverse ? 1 / use->nearest : use->farthest) - start) / ((double)most - least);
    for (size_t i = 0; i < count; i++) {
        double spread = start + ((double)values[i] - least) * slope;
        values[i] = (float)(inverse ? 1 / spread : spread);
    }
    return !use->kind_guessed || check_guess(map, least, most, error);
}

static bool check_stereo(const PhotoUse *use, double focal, Error *error) {
    if (isnan(use->baseline)) {
        return FAIL_AT(error, "/photo/baseline",
                       "disparity becomes depth only with the baseline, the metres between the "
                       "stereo cameras (Cityscapes: *_camera.json; Middlebury: calib.txt, in mm)");
    }
    return !isnan(focal) ||
           FAIL_AT(error, "/camera/intrinsics",
                   "disparity becomes depth only with the focal length: give camera.intrinsics");
}

VECTORISED size_t depth_count_holes(const Image *metres) {
    const float *values = metres->pixels;
    uint32_t holes = 0; // as wide as a float, to vectorise well
    for (size_t i = 0, count = image_area(metres); i < count; i++) {
        holes += isnan(values[i]) != 0;
    }
    return holes;
}

static bool check_holes(const PhotoUse *use, const Image *metres, Error *error) {
    if (use->holes != HOLES_ERROR && !isnan(*(const float *)metres->pixels)) {
        return true;
    }
    size_t holes = depth_count_holes(metres);
    if (holes == image_area(metres)) {
        return FAIL_AT(error, "/photo/depth",
                       "the depth map has no valid pixel: every value is zero, negative or not a "
                       "number, and depth must be positive");
    }
    return !holes || use->holes != HOLES_ERROR ||
           FAIL_AT(error, "/photo/depth",
                   "the depth map has holes at %zu of its %zu pixels, and holes is \"error\"",
                   holes, image_area(metres));
}

// TartanAir keeps a little-endian float in each pixel's blue, green, red and alpha.
static Image unpack_floats(const Image *stored, Arena *arena) {
    Image floats = image_create(stored->width, stored->height, 1, SAMPLE_F32, arena);
    const uint8_t *in = stored->pixels;
    for (size_t i = 0, count = image_area(stored); i < count; i++, in += 4) {
        uint32_t bits =
            (uint32_t)in[3] << 24 | (uint32_t)in[0] << 16 | (uint32_t)in[1] << 8 | in[2];
        memcpy((float *)floats.pixels + i, &bits, sizeof bits);
    }
    return floats;
}

// Undoes what a tool did to its numbers to fit them into a file.
static Image unwrap(const PhotoUse *use, const Image *stored, const ImageTags *tags, Arena *arena) {
    enum { FLIP_ROWS = 4 }; // as an EXIF orientation
    if (use->preset == DEPTH_PRESET_TARTANAIR && stored->type == SAMPLE_U8 &&
        stored->channels == 4) {
        return unpack_floats(stored, arena);
    }
    // AirSim writes a PFM's top row first, against the format.
    if (use->preset == DEPTH_PRESET_AIRSIM && tags->bottom_up) {
        return image_upright(stored, FLIP_ROWS, arena);
    }
    return use->depth_kind == DEPTH_KIND_INVERSE ? false_color_undo(stored, arena) : *stored;
}

static bool convert(const PhotoUse *use, const Image *stored, bool integers, double focal,
                    Arena *arena, Image *metres, Error *error) {
    *metres = image_create(stored->width, stored->height, 1, SAMPLE_F32, arena);
    size_t count = image_area(metres);
    bool ranged = is_ranged(use);
    // Plain floats are scaled straight from where they are.
    bool is_plain = stored->type == SAMPLE_F32 && stored->channels == 1 && !ranged &&
                    use->depth_kind != DEPTH_KIND_DISPARITY;
    const Image *values = is_plain ? stored : metres;
    if (!is_plain) {
        gather_values(stored, use->preset == DEPTH_PRESET_CARLA, metres->pixels);
    }
    if (ranged) {
        return spread_in_range(use, metres, error);
    }
    Coding coding;
    if (!choose_coding(use, stored, integers, values, &coding, error)) {
        return false;
    }
    if (stored->type == SAMPLE_U16 && coding.scale <= COARSEST_SENSOR_UNIT && coding.sky == 0) {
        coding.missing = UINT16_MAX;
    }
    if (!integers && coding.scale == 1 && is_plain && use->preset != DEPTH_PRESET_MIDDLEBURY) {
        take_metres(values->pixels, metres->pixels, count);
    } else if (use->depth_kind != DEPTH_KIND_DISPARITY) {
        scale_depths(values->pixels, metres->pixels, count, coding,
                     use->preset == DEPTH_PRESET_MIDDLEBURY);
    } else if (check_stereo(use, focal, error)) {
        invert_disparities(metres->pixels, count, coding, (float)use->disparity_offset,
                           (float)(use->baseline * focal));
    } else {
        return false;
    }
    return true;
}

bool depth_to_metres(const PhotoUse *use, const Image *stored, const ImageTags *tags, double focal,
                     Arena *arena, Image *metres, Error *error) {
    Arena scratch = {0};
    Image plain = unwrap(use, stored, tags, &scratch);
    bool ok = check_channels(use, &plain, error) &&
              convert(use, &plain, tags->integers && plain.type == stored->type, focal, arena,
                      metres, error) &&
              check_holes(use, metres, error);
    arena_free(&scratch);
    return ok;
}

void depth_check_direction(const PhotoUse *use, const ImageTags *tags, const Image *metres,
                           Arena *arena, Warnings *warnings) {
    bool ranged = is_ranged(use);
    bool pfm = tags->bottom_up && use->preset == DEPTH_PRESET_NONE;
    if ((ranged || pfm) && is_nearer_at_top(metres)) {
        *LIST_PUSH(arena, warnings) =
            ranged
                ? "the depth map is much nearer at its top than at its bottom; if the fog is back "
                  "to front, swap depth_kind between \"inverse\" and \"relative\""
                : "the depth map is much nearer at its top than at its bottom; a PFM from AirSim "
                  "is upside down without the airsim preset";
    }
}
