// The camera files that data sets keep beside their photos.
#pragma once

#include <jansson.h>

#include "base/limits.h"
#include "dataset/pairs.h"

// An unknown number is NAN.
typedef struct Calibration {
    double fx, fy, cx, cy;
    double baseline, disparity_offset;
    double metres_per_unit;
    double height, pitch; // metres, and degrees above the horizon
    const char *warning;  // NULL, or that a file was found but not understood
} Calibration;

// Reads the pair's own camera file, or else the nearest that its folders share. With neither, all
// is unknown.
bool calibration_read(const Pair *pair, const Limits *limits, Arena *arena,
                      Calibration *calibration, Error *error);

// Sets those fields of a scene's JSON that are not set already.
void calibration_apply(const Calibration *calibration, bool disparity, json_t *scene);
