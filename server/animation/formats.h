// What the two animation formats share.
#pragma once

#include "animation/animation.h"

enum { FRAME_HEADER_BYTES = 128 };

struct Animation {
    Format format;
    size_t frames, added;
    double rate;
    uint8_t header[FRAME_HEADER_BYTES]; // what every frame must have in common with the first
    uint32_t sequence;                  // APNG's count of its own chunks
    struct WebPMux *webp;
    size_t webp_bytes;
};

// Notes the first frame's header, and holds later ones to it.
bool animation_check_header(Animation *animation, Bytes header, Error *error);

bool apng_add(Animation *animation, Bytes frame, Arena *arena, Bytes *ready, Error *error);
bool animated_webp_add(Animation *animation, Bytes frame, Arena *arena, Bytes *ready, Error *error);
