// Joins finished frames into an APNG or an animated WebP that loops, without decoding pixels.
// One thread at a time.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"
#include "scene/output.h"

// A WebP starts with its length, so unlike an APNG it is held in memory, up to this many bytes.
enum { ANIMATION_WEBP_BYTES = 256 << 20 };

typedef struct Animation Animation;

// `format` is FORMAT_PNG or FORMAT_WEBP. There is at least one frame, and the rate is from 0.1 to
// 1000 frames a second.
Animation *animation_create(Format format, size_t frames, double rate);
void animation_destroy(Animation *animation);

// Takes the next frame, a file in the animation's format that need not be trusted. `ready`, in
// `arena`, is the next piece of the result and may be empty; the last frame's piece ends it.
// Fails if the frame differs from the first in size or kind.
bool animation_add(Animation *animation, Bytes frame, Arena *arena, Bytes *ready, Error *error);
