#include <stdlib.h>
#include <webp/mux.h>

#include "animation/formats.h"
#include "base/memory.h"

Animation *animation_create(Format format, size_t frames, double rate) {
    Animation *animation = memory_zeroed(1, sizeof *animation);
    *animation = (Animation){.format = format, .frames = frames, .rate = rate};
    return animation;
}

void animation_destroy(Animation *animation) {
    if (animation) {
        WebPMuxDelete(animation->webp);
        free(animation);
    }
}

bool animation_check_header(Animation *animation, Bytes header, Error *error) {
    uint8_t padded[FRAME_HEADER_BYTES] = {0};
    memcpy(padded, header.data, header.size < sizeof padded ? header.size : sizeof padded);
    if (!animation->added) {
        memcpy(animation->header, padded, sizeof padded);
    }
    return memcmp(animation->header, padded, sizeof padded) == 0 ||
           FAIL(error, ERROR_INVALID,
                "frame %zu differs from the first in its size, channels, bit depth or depth_scale, "
                "which an animation's frames must share",
                animation->added);
}

bool animation_add(Animation *animation, Bytes frame, Arena *arena, Bytes *ready, Error *error) {
    *ready = (Bytes){0};
    bool ok = animation->format == FORMAT_PNG
                  ? apng_add(animation, frame, arena, ready, error)
                  : animated_webp_add(animation, frame, arena, ready, error);
    animation->added += ok;
    return ok;
}
