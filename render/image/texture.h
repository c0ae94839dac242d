// Image files as textures. Thread-safe.
#pragma once

#include "image/image.h"

// 8-bit RGBA in `arena`, at most `side` pixels along a side. A larger image is halved until it
// fits, as light if it is `srgb`. It may be four times as long, and have four times as many pixels.
bool texture_decode(Bytes file, size_t side, bool srgb, Arena *arena, Image *image, Error *error);

// False if the file's first bytes show that it has no alpha.
bool texture_may_have_alpha(Bytes file);
