// A depth map's stored values as metres.
#pragma once

#include "image/image.h"
#include "scene/photo.h"

// Like FAIL, for a bad field or file.
#define FAIL_AT(error, pointer, ...)                                                               \
    (error_set((error), ERROR_INVALID, __VA_ARGS__), error_locate((error), pointer), false)

// Gives one F32 channel: metres along the view axis or the ray, infinite for sky, NAN for a hole,
// and not all holes. `focal` is in the map's pixels, and NAN if the camera has no intrinsics.
bool depth_to_metres(const PhotoUse *use, const Image *stored, const ImageTags *tags, double focal,
                     Arena *arena, Image *metres, Error *error);

// Warns, in `arena`, if an upright map in metres seems to be back to front or upside down.
void depth_check_direction(const PhotoUse *use, const ImageTags *tags, const Image *metres,
                           Arena *arena, Warnings *warnings);

// How many pixels of such a map are holes.
size_t depth_count_holes(const Image *metres);
