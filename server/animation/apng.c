// APNG: the first frame's file with control chunks added, and later frames' data renamed.
#include <endian.h>
#include <math.h>
#include <zlib.h>

#include "animation/formats.h"

enum {
    SIGNATURE_BYTES = 8,
    CHUNK_OVERHEAD = 12, // length, type and checksum
    IHDR_END = SIGNATURE_BYTES + CHUNK_OVERHEAD + 13,
    CONTROL_ROOM = 128 // for acTL, fcTL and IEND
};

static uint32_t load_number(const uint8_t *at) {
    uint32_t number = 0;
    memcpy(&number, at, sizeof number);
    return be32toh(number);
}

static uint8_t *put_number(uint8_t *out, uint32_t number) {
    number = htobe32(number);
    return mempcpy(out, &number, sizeof number);
}

// A chunk's data is written first, at this place, and the chunk is then closed around it.
static uint8_t *open_chunk(uint8_t *chunk) {
    return chunk + 8;
}

static uint8_t *close_chunk(uint8_t *chunk, const char *type, uint8_t *end) {
    size_t length = (size_t)(end - open_chunk(chunk));
    memcpy(put_number(chunk, (uint32_t)length), type, 4);
    return put_number(end, (uint32_t)crc32_z(0, chunk + 4, 4 + length));
}

// The offset of the first IDAT chunk, or 0 if the frame is not a whole PNG.
static size_t find_pixels(Bytes frame) {
    size_t first = 0;
    size_t at = SIGNATURE_BYTES;
    while (at + CHUNK_OVERHEAD <= frame.size) {
        if (!first && memcmp(frame.data + at + 4, "IDAT", 4) == 0) {
            first = at;
        }
        at += CHUNK_OVERHEAD + (size_t)load_number(frame.data + at);
    }
    return at == frame.size && first >= IHDR_END && bytes_start_with(frame, "\x89PNG") ? first : 0;
}

static uint8_t *put_frame_control(Animation *animation, Bytes frame, uint8_t *chunk) {
    // The delay is a fraction of two 16-bit numbers.
    uint32_t ticks = (uint32_t)fmin(floor(UINT16_MAX / animation->rate), 1000);
    uint8_t *out = put_number(open_chunk(chunk), animation->sequence++);
    out = mempcpy(out, frame.data + SIGNATURE_BYTES + 8, 8); // width and height
    out = put_number(put_number(out, 0), 0);                 // left and top
    out = put_number(out, ticks << 16 | (uint32_t)lround(ticks * animation->rate));
    *out++ = 0; // the canvas is not cleared afterwards,
    *out++ = 0; // and the frame replaces it instead of blending
    return close_chunk(chunk, "fcTL", out);
}

static uint8_t *put_pixels(Animation *animation, Bytes frame, size_t first, uint8_t *chunk) {
    uint8_t *out = open_chunk(chunk);
    if (animation->added) {
        out = put_number(out, animation->sequence++);
    }
    for (size_t at = first, length = 0; at < frame.size; at += CHUNK_OVERHEAD + length) {
        length = load_number(frame.data + at);
        if (memcmp(frame.data + at + 4, "IDAT", 4) == 0) {
            out = mempcpy(out, frame.data + at + 8, length);
        }
    }
    return close_chunk(chunk, animation->added ? "fdAT" : "IDAT", out);
}

bool apng_add(Animation *animation, Bytes frame, Arena *arena, Bytes *ready, Error *error) {
    size_t first = find_pixels(frame);
    if (!first) {
        return FAIL(error, ERROR_INTERNAL, "frame %zu is not a whole PNG", animation->added);
    }
    if (!animation_check_header(animation, (Bytes){frame.data, first}, error)) {
        return false;
    }
    uint8_t *start = arena_alloc_raw(arena, frame.size + CONTROL_ROOM, 1);
    uint8_t *out = start;
    if (!animation->added) {
        out = mempcpy(out, frame.data, first);
        uint8_t *plays = put_number(open_chunk(out), (uint32_t)animation->frames);
        out = close_chunk(out, "acTL", put_number(plays, 0));
    }
    out = put_pixels(animation, frame, first, put_frame_control(animation, frame, out));
    if (animation->added + 1 == animation->frames) {
        out = close_chunk(out, "IEND", open_chunk(out));
    }
    *ready = (Bytes){start, (size_t)(out - start)};
    return true;
}
