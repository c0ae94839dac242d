// Lays a depth map over its photo. EXIF lets a photo be stored turned or mirrored, and its depth
// map may lie either way: sensors follow the stored pixels, depth estimators the upright picture.
#pragma once

#include "image/image.h"
#include "scene/camera.h"
#include "scene/photo.h"

// Whether `map`, in metres, must be turned as the photo was, to cover `guide`: the upright photo
// as 8-bit RGBA. Fails if it fits neither way, or if both ways fit equally well.
bool align_depth(const Image *map, const Image *guide, int orientation, const PhotoUse *use,
                 bool *turn, Error *error);

// Intrinsics for the upright photo. They are taken to lie as the depth map does, unless the
// principal point shows that they do not.
Intrinsics align_intrinsics(Intrinsics given, const Image *upright, int orientation,
                            bool depth_turned);
