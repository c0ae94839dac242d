#include <math.h>
#include <webp/mux.h>

#include "animation/formats.h"
#include "base/memory.h"

// Rounded from the start of the animation, so that errors do not add up.
static int duration_ms(const Animation *animation) {
    double period = 1000 / animation->rate;
    return (int)(round((double)(animation->added + 1) * period) -
                 round((double)animation->added * period));
}

static bool measure(const WebPData *file, int *width, int *height) {
    WebPMux *still = WebPMuxCreate(file, 0);
    bool ok = still && WebPMuxGetCanvasSize(still, width, height) == WEBP_MUX_OK;
    WebPMuxDelete(still);
    return ok;
}

static bool assemble(WebPMux *webp, Arena *arena, Bytes *ready, Error *error) {
    WebPData file = {0};
    if (WebPMuxSetAnimationParams(webp, &(WebPMuxAnimParams){0}) != WEBP_MUX_OK ||
        WebPMuxAssemble(webp, &file) != WEBP_MUX_OK) {
        return FAIL(error, ERROR_INTERNAL, "the frames cannot be joined into a WebP");
    }
    arena_defer(arena, WebPFree, (void *)file.bytes);
    *ready = (Bytes){file.bytes, file.size};
    return true;
}

bool animated_webp_add(Animation *animation, Bytes frame, Arena *arena, Bytes *ready,
                       Error *error) {
    animation->webp_bytes += frame.size;
    if (animation->webp_bytes > ANIMATION_WEBP_BYTES) {
        return FAIL(error, ERROR_INVALID,
                    "the animated WebP is past its limit of %d MiB; use png, which has none",
                    ANIMATION_WEBP_BYTES >> 20);
    }
    if (!animation->webp) {
        animation->webp = memory_require(WebPMuxNew());
    }
    WebPMuxFrameInfo info = {.bitstream = {frame.data, frame.size},
                             .duration = duration_ms(animation),
                             .id = WEBP_CHUNK_ANMF,
                             .dispose_method = WEBP_MUX_DISPOSE_NONE,
                             .blend_method = WEBP_MUX_NO_BLEND};
    int size[2] = {0};
    if (!measure(&info.bitstream, &size[0], &size[1]) ||
        WebPMuxPushFrame(animation->webp, &info, 1) != WEBP_MUX_OK) {
        return FAIL(error, ERROR_INTERNAL, "frame %zu is not a whole WebP", animation->added);
    }
    return animation_check_header(animation, (Bytes){(const uint8_t *)size, sizeof size}, error) &&
           (animation->added + 1 < animation->frames ||
            assemble(animation->webp, arena, ready, error));
}
