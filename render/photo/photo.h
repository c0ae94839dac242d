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
    Intrinsics intrinsics; // the camera's, or from its field of view
} Photo;

// `color` and `depth` are the files that `scene->photo` names. The photo lives in `arena` and keeps
// nothing of the files or the scene.
bool photo_load(const Scene *scene, const File *color, const File *depth, const Limits *limits,
                Arena *arena, Photo *photo, Error *error);

// The colour of the photo's haze, by the dark channel.
Color photo_airlight(const Photo *photo);

// Smooths each channel of an F32 transmittance image along the photo's edges, in place.
void photo_refine(const Photo *photo, const Refine *refine, Image *transmittance);
