#include "photo/depth.h"

#include <math.h>

#include "image/simd.h"

// Renderers write a huge number where nothing is hit.
#define SKY_METRES 1e9F

enum { GREY_TOLERANCE = 3 }; // levels by which a lossy file's channels differ in a grey picture

// How a data set stores its whole numbers.
typedef struct Coding {
    double scale; // NAN: it has none
    float zero;   // the stored value that stands for 0
    float sky;    // the stored value that stands for sky; 0: none
} Coding;

static const Coding codings[] = {
    [DEPTH_PRESET_NONE] = {.scale = NAN},
    [DEPTH_PRESET_KITTI] = {.scale = 1.0 / 256},
    [DEPTH_PRESET_CITYSCAPES] = {.scale = 1.0 / 256, .zero = 1},
    [DEPTH_PRESET_VIRTUAL_KITTI] = {.scale = 0.01, .sky = UINT16_MAX},
    [DEPTH_PRESET_NYU] = {.scale = 0.001},
    [DEPTH_PRESET_TUM] = {.scale = 0.0002},
    [DEPTH_PRESET_CARLA] = {.scale = 1000.0 / 0xFFFFFF, .sky = 0xFFFFFF},
    [DEPTH_PRESET_MIDDLEBURY] = {.scale = NAN},
};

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
                   "no distances: give the raw depth (16-bit PNG, NPY, PFM or EXR), or the carla "
                   "preset for depth packed into RGB");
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
        metres = ((values[i] == sky) | (metres >= SKY_METRES)) ? beyond : metres;
        out[i] = metres > 0 ? metres : NAN;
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
        values[i] = valid ? metres : NAN;
    }
}

static bool spread_inverse(const PhotoUse *use, float *values, size_t count, Error *error) {
    float least = INFINITY;
    float most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        values[i] = isfinite(values[i]) ? values[i] : NAN;
        least = values[i] < least ? values[i] : least;
        most = values[i] > most ? values[i] : most;
    }
    if (!(most > least)) {
        return FAIL_AT(error, "/photo/depth",
                       "the inverse depth map has no two different values, so nothing in it is "
                       "nearest or farthest");
    }
    double slope = (1 / use->nearest - 1 / use->farthest) / ((double)most - least);
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)(1 / (1 / use->farthest + ((double)values[i] - least) * slope));
    }
    return true;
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
    size_t holes = 0;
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

bool depth_to_metres(const PhotoUse *use, const Image *stored, bool integers, double focal,
                     Arena *arena, Image *metres, Error *error) {
    if (!check_channels(use, stored, error)) {
        return false;
    }
    *metres = image_create(stored->width, stored->height, 1, SAMPLE_F32, arena);
    size_t count = image_area(metres);
    // Plain floats are scaled straight from where they are.
    bool is_plain = stored->type == SAMPLE_F32 && stored->channels == 1 &&
                    use->depth_kind != DEPTH_KIND_INVERSE &&
                    use->depth_kind != DEPTH_KIND_DISPARITY;
    const Image *values = is_plain ? stored : metres;
    if (!is_plain) {
        gather_values(stored, use->preset == DEPTH_PRESET_CARLA, metres->pixels);
    }
    if (use->depth_kind == DEPTH_KIND_INVERSE) {
        return spread_inverse(use, metres->pixels, count, error) && check_holes(use, metres, error);
    }
    Coding coding;
    if (!choose_coding(use, stored, integers, values, &coding, error)) {
        return false;
    }
    if (use->depth_kind != DEPTH_KIND_DISPARITY) {
        scale_depths(values->pixels, metres->pixels, count, coding,
                     use->preset == DEPTH_PRESET_MIDDLEBURY);
    } else if (check_stereo(use, focal, error)) {
        invert_disparities(metres->pixels, count, coding, (float)use->disparity_offset,
                           (float)(use->baseline * focal));
    } else {
        return false;
    }
    return check_holes(use, metres, error);
}
