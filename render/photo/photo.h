// A photo and its depth map, read, aligned and completed, ready for the fog pass.
#pragma once

#include "assets/file.h"
#include "base/color.h"
#include "base/limits.h"
#include "image/image.h"
#include "scene/scene.h"

typedef struct Photo {
    Image color; // upright sRGB RGBA, as U8 or U16
    bool has_alpha;
    // One value a pixel: metres along the view axis. Infinite for sky, 0 to stay clear of fog.
    const float *depth;
    const uint8_t *sources; // as depth_complete gives them
    Intrinsics intrinsics;  // the camera's, or from the projection or the field of view
    Warnings warnings;
} Photo;

// The files that a scene's `photo` names. One that it does not name is zeroed.
typedef struct PhotoFiles {
    File color, depth, points, sky_mask;
} PhotoFiles;

// The photo lives in `arena` and keeps nothing of the files or the scene.
bool photo_load(const Scene *scene, const PhotoFiles *files, const Limits *limits, Arena *arena,
                Photo *photo, Error *error);

// Only the picture of a file, as Photo.color. Errors are located at `pointer`.
bool photo_load_color(const File *file, const char *pointer, const Limits *limits, Arena *arena,
                      Image *color, Error *error);

// The `depth_source` channel: a DepthSource for each pixel, as F32.
Image photo_depth_sources(const Photo *photo, Arena *arena);

// Smooths each channel of an F32 transmittance image along the photo's edges, in place.
void photo_refine(const Photo *photo, const Refine *refine, Image *transmittance);
