// The ground as a plane before the camera. Across a plane, inverse depth is linear in the pixel.
#pragma once

#include "image/image.h"
#include "scene/camera.h"

typedef struct Ground {
    float per_column, per_row, at_origin; // inverse depth, in 1/m; negative above the horizon
    float camera_height;                  // metres
    bool measured;                        // found in the depth map, and not merely assumed
} Ground;

// Level ground under a camera that looks `pitch` degrees above the horizon.
Ground ground_level(const Intrinsics *lens, double camera_height, double pitch);

// The plane, tilted by 20° at most from `assumed`, on which most of a map's lower depths lie.
// Gives `assumed` back if there is none. The map is in metres, with NAN for a hole.
Ground ground_fit(const Image *map, const Intrinsics *lens, Ground assumed);

// The same plane for a picture whose pixels are `factor` times as wide and as high.
Ground ground_shrink(Ground ground, float factor);

static inline float ground_inverse_depth(const Ground *ground, float x, float y) {
    return ground->per_column * x + ground->per_row * y + ground->at_origin;
}

// Metres from the plane up to what a pixel shows at this depth.
static inline float ground_clearance(const Ground *ground, float x, float y, float depth) {
    return ground->camera_height * (1 - ground_inverse_depth(ground, x, y) * depth);
}

// Whether that is on the ground, allowing for kerbs and for slopes that add up with distance.
static inline bool ground_holds(const Ground *ground, float x, float y, float depth) {
    return ground->measured && depth < INFINITY &&
           ground_clearance(ground, x, y, depth) < 0.15F + 0.008F * depth;
}
