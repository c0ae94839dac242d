#include "image/profile.h"

#include <lcms2.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"

enum { BAND_PIXELS = 1 << 16, PROBE_STEP = 51 };

typedef struct Conversion {
    const Image *image;
    cmsHTRANSFORM transform;
} Conversion;

static cmsHTRANSFORM transform_to_srgb(cmsHPROFILE source, SampleType type) {
    cmsHPROFILE srgb = memory_require(cmsCreate_sRGBProfile());
    cmsUInt32Number layout = type == SAMPLE_U8 ? TYPE_RGBA_8 : TYPE_RGBA_16;
    cmsHTRANSFORM transform = cmsCreateTransform(source, layout, srgb, layout,
                                                 INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOCACHE);
    cmsCloseProfile(srgb);
    return transform;
}

// The many profiles of sRGB differ in their rounding, which is no reason to touch a photo.
static bool is_srgb(cmsHTRANSFORM transform) {
    for (int i = 0; i < 6 * 6 * 6; i++) {
        const uint8_t color[4] = {i % 6 * PROBE_STEP, i / 6 % 6 * PROBE_STEP, i / 36 * PROBE_STEP};
        uint8_t converted[4] = {0};
        cmsDoTransform(transform, color, converted, 1);
        for (int c = 0; c < 3; c++) {
            // Beside a bright channel, a tiny error in a primary lifts black by several levels.
            if (abs(converted[c] - color[c]) > (color[c] ? 1 : 8)) {
                return false;
            }
        }
    }
    return true;
}

static void convert_band(void *context, size_t band) {
    const Conversion *conversion = context;
    const Image *image = conversion->image;
    size_t left = image_area(image) - band * BAND_PIXELS;
    uint8_t *pixels = (uint8_t *)image->pixels + band * BAND_PIXELS * 4 * sample_size(image->type);
    cmsDoTransform(conversion->transform, pixels, pixels,
                   (cmsUInt32Number)(left < BAND_PIXELS ? left : BAND_PIXELS));
}

static bool convert(const Image *image, cmsHPROFILE source) {
    cmsHTRANSFORM probe = transform_to_srgb(source, SAMPLE_U8);
    if (!probe) {
        return false;
    }
    bool same = is_srgb(probe);
    cmsDeleteTransform(probe);
    Conversion conversion = {image, same ? NULL : transform_to_srgb(source, image->type)};
    if (conversion.transform) {
        parallel_for((image_area(image) + BAND_PIXELS - 1) / BAND_PIXELS, convert_band,
                     &conversion);
        cmsDeleteTransform(conversion.transform);
    }
    return same || conversion.transform;
}

bool image_convert_to_srgb(const Image *image, Bytes profile) {
    if (!profile.size) {
        return true;
    }
    cmsHPROFILE source = cmsOpenProfileFromMem(profile.data, (cmsUInt32Number)profile.size);
    if (!source) {
        return false;
    }
    // A profile of grey or of inks does not describe the RGB that the decoder made of them.
    bool ok = cmsGetColorSpace(source) != cmsSigRgbData || convert(image, source);
    cmsCloseProfile(source);
    return ok;
}
