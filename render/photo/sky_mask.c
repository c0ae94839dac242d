#include "photo/sky_mask.h"

#include <math.h>
#include <sys/param.h>

#include "photo/depth.h"
#include "photo/shrink.h"

// A colour image holds its labels in red alone, as CARLA's do, or in all three channels alike.
static bool has_colors(const Image *mask) {
    for (size_t at = 0; mask->channels >= 3 && at < image_area(mask) * mask->channels;
         at += mask->channels) {
        float green = image_sample(mask, at + 1);
        if (green != image_sample(mask, at + 2) || (green > 0 && green != image_sample(mask, at))) {
            return true;
        }
    }
    return false;
}

static float label_at(const Image *mask, bool colors, size_t pixel) {
    size_t at = pixel * mask->channels;
    return colors ? 65536 * image_sample(mask, at) + 256 * image_sample(mask, at + 1) +
                        image_sample(mask, at + 2)
                  : image_sample(mask, at);
}

// A mask's sky is its upper half of values, which allows for soft edges and for JPEG's noise.
// Labels are told from that by how many pixels are neither near 0 nor near the greatest value.
static bool find_threshold(const Image *mask, bool colors, float *threshold, Error *error) {
    float most = 0;
    size_t between = 0, area = image_area(mask);
    for (size_t i = 0; i < area; i++) {
        most = MAX(label_at(mask, colors, i), most);
    }
    for (size_t i = 0; i < area; i++) {
        between += fabsf(label_at(mask, colors, i) - most / 2) < 0.45F * most;
    }
    *threshold = most / 2;
    return 5 * between < area ||
           FAIL_AT(error, "/photo/sky_label",
                   "the sky mask holds several labels, so give the sky's as sky_label: 23 in "
                   "Cityscapes' labelIds, 10 in its trainIds");
}

const uint8_t *sky_from_mask(const Image *mask, int label, const Image *guide, Arena *arena,
                             Error *error) {
    double height = (double)guide->height * mask->width / guide->width;
    if (fabs(mask->height - height) > MAX(1, 0.01 * height)) {
        (void)FAIL_AT(error, "/photo/sky_mask",
                      "the sky mask is %d×%d but the photo is %d×%d, a different aspect ratio",
                      mask->width, mask->height, guide->width, guide->height);
        return NULL;
    }
    bool colors = has_colors(mask);
    float threshold = 0;
    if (label < 0 && !find_threshold(mask, colors, &threshold, error)) {
        return NULL;
    }
    Image sky = image_create(mask->width, mask->height, 1, SAMPLE_U8, arena);
    for (size_t i = 0, area = image_area(mask); i < area; i++) {
        float value = label_at(mask, colors, i);
        ((uint8_t *)sky.pixels)[i] = label < 0 ? value > threshold : value == (float)label;
    }
    return map_resample(&sky, guide->width, guide->height, arena).pixels;
}
