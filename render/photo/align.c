#include "photo/align.h"

#include <math.h>
#include <stdlib.h>

#include "photo/depth.h"
#include "photo/shrink.h"

enum { THUMBNAIL_SIDE = 128 };

// Depth estimators round their sizes, to multiples of 14 for example.
#define ASPECT_TOLERANCE 0.01
// How much better one layout's edges must correlate with the photo's than the other's.
#define CLEAR_LEAD 0.1

// Whether a map of this size is the whole photo, scaled. One equal side alone means a crop.
static bool covers(int width, int height, const Image *photo) {
    if ((width == photo->width) != (height == photo->height)) {
        return false;
    }
    double stretch = (double)width * photo->height / ((double)height * photo->width);
    double rounding = 1 / fmin(fmin(width, height), fmin(photo->width, photo->height));
    return fabs(stretch - 1) <= fmax(ASPECT_TOLERANCE, fmin(rounding, 0.1));
}

// From 0 to 1. The rim of a hole counts as half an edge.
static double depth_step(float a, float b) {
    if (isnan(a) || isnan(b)) {
        return isnan(a) && isnan(b) ? 0 : 0.5;
    }
    return a == b ? 0 : fmin(5 * (1 - fminf(a, b) / fmaxf(a, b)), 1);
}

static double color_step(const uint8_t *a, const uint8_t *b) {
    return sqrt(abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]));
}

// The correlation between the steps in depth and in colour, over images of one size.
static double edge_agreement(const Image *map, const Image *guide) {
    const float *depths = map->pixels;
    const uint8_t *colors = guide->pixels;
    size_t width = (size_t)map->width;
    struct {
        double count, d, c, dd, cc, dc;
    } sum = {0};
    for (size_t i = 0; i < 2 * image_area(map); i++) {
        size_t here = i / 2;
        size_t next = here + (i % 2 ? width : 1);
        if (next < image_area(map) && (i % 2 || next % width)) {
            double d = depth_step(depths[here], depths[next]);
            double c = color_step(colors + 4 * here, colors + 4 * next);
            sum.count++;
            sum.d += d;
            sum.c += c;
            sum.dd += d * d;
            sum.cc += c * c;
            sum.dc += d * c;
        }
    }
    double spread = (sum.count * sum.dd - sum.d * sum.d) * (sum.count * sum.cc - sum.c * sum.c);
    return spread > 0 ? (sum.count * sum.dc - sum.d * sum.c) / sqrt(spread) : 0;
}

static bool decide_by_edges(const Image *map, const Image *guide, int orientation, bool *turn,
                            Error *error) {
    Arena scratch = {0};
    int side = (int)fmin(fmin(fmin(map->width, map->height), fmin(guide->width, guide->height)),
                         THUMBNAIL_SIDE);
    Image colors = guide_shrink(guide, side, side, &scratch);
    Image kept = depth_shrink(map, side, side, &scratch);
    Image turned = image_upright(&kept, orientation, &scratch);
    double lead = edge_agreement(&turned, &colors) - edge_agreement(&kept, &colors);
    bool symmetric = memcmp(kept.pixels, turned.pixels, image_area(&kept) * sizeof(float)) == 0;
    arena_free(&scratch);
    *turn = lead >= 0;
    return symmetric || fabs(lead) >= CLEAR_LEAD ||
           FAIL_AT(error, "/photo/depth_layout",
                   "the photo has EXIF orientation %d, and neither shapes nor edges tell whether "
                   "the depth map lies like its stored pixels or like the upright picture: set "
                   "depth_layout to \"stored\" or \"upright\"",
                   orientation);
}

bool align_depth(const Image *map, const Image *guide, int orientation, const PhotoUse *use,
                 bool *turn, Error *error) {
    bool as_it_is = covers(map->width, map->height, guide);
    bool turned = orientation_transposes(orientation) ? covers(map->height, map->width, guide)
                                                      : as_it_is && orientation > 1;
    if (use->stretch && !as_it_is && !turned) {
        as_it_is = true;
        turned = orientation > 1;
    }
    if (orientation > 1) {
        as_it_is &= use->depth_layout != DEPTH_LAYOUT_STORED;
        turned &= use->depth_layout != DEPTH_LAYOUT_UPRIGHT;
    }
    if (as_it_is && turned) {
        return decide_by_edges(map, guide, orientation, turn, error);
    }
    *turn = turned;
    return as_it_is || turned ||
           FAIL_AT(error, "/photo/depth",
                   "the depth map is %d×%d but the %sphoto is %d×%d, a different aspect ratio: %s",
                   map->width, map->height, orientation > 1 ? "upright " : "", guide->width,
                   guide->height,
                   covers(map->height, map->width, guide)
                       ? "one of them is turned or transposed"
                       : "if it shows the whole photo, squeezed into a network's shape, set "
                         "stretch to true; otherwise crop them alike");
}

Intrinsics align_intrinsics(Intrinsics given, const Image *upright, int orientation,
                            bool depth_turned) {
    double right = upright->width - 1;
    double bottom = upright->height - 1;
    Intrinsics turned = given;
    bool turn = depth_turned;
    if (orientation_transposes(orientation)) {
        turned = (Intrinsics){.fx = given.fy, .fy = given.fx, .cx = given.cy, .cy = given.cx};
        if (upright->width != upright->height) {
            turn = hypot(turned.cx - right / 2, turned.cy - bottom / 2) <
                   hypot(given.cx - right / 2, given.cy - bottom / 2);
        }
    }
    turned.cx = orientation_flips_x(orientation) ? right - turned.cx : turned.cx;
    turned.cy = orientation_flips_y(orientation) ? bottom - turned.cy : turned.cy;
    return turn ? turned : given;
}
