#include "photo/floats.h"

#include <math.h>

#include "image/simd.h"

// Bicubic and Lanczos resizing overshoot by less than this, and are clipped. Values from 0 to 255,
// normalised ones and depths lie farther out.
#define OVERSHOOT 0.5F

// Whether all values were plausible.
VECTORISED static bool quantise(const float *restrict values, size_t count,
                                uint16_t *restrict out) {
    int plausible = 1;
    for (size_t i = 0; i < count; i++) {
        plausible &= (values[i] > -OVERSHOOT) & (values[i] < 1 + OVERSHOOT);
        float level = values[i] * UINT16_MAX + 0.5F;
        level = level > 0 ? level : 0;
        out[i] = (uint16_t)(int)(level < UINT16_MAX ? level : UINT16_MAX);
    }
    return plausible;
}

static bool refuse_values(const File *file, const float *values, size_t count, Error *error) {
    float least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i])) {
            return FAIL(error, ERROR_INVALID, "%s holds NaN, which is no colour", file->name);
        }
        least = fminf(least, values[i]);
        most = fmaxf(most, values[i]);
    }
    return FAIL(error, ERROR_INVALID,
                "%s holds floats from %g to %g, but those of a photo run from 0 to 1: %s",
                file->name, least, most,
                least <= -OVERSHOOT ? "add the fog before the photo is normalised"
                                    : "divide by 255, or see that it is not the depth map");
}

bool photo_quantise_floats(const File *file, bool integers, Arena *arena, Image *image,
                           Error *error) {
    // Floats in EXR, HDR and PFM files are linear light with no upper bound.
    if (integers || !bytes_start_with(file->bytes, "\x93NUMPY")) {
        return FAIL(error, ERROR_INVALID,
                    "%s holds floats or wide integers, as a depth map does; the photo must be an "
                    "8- or 16-bit picture, or an NPY array of uint8, uint16 or floats from 0 to 1",
                    file->name);
    }
    const float *values = image->pixels;
    size_t count = image_area(image) * (size_t)image->channels;
    *image = image_create(image->width, image->height, image->channels, SAMPLE_U16, arena);
    return quantise(values, count, image->pixels) || refuse_values(file, values, count, error);
}
