// Writes NumPy's file for one array.
#include <endian.h>
#include <stdio.h>

#include "image/simd.h"
#include "image/writer.h"

enum { HEADER_BYTES = 128 };

VECTORISED static void drop_alpha_bytes(const uint8_t *rgba, size_t count, uint8_t *rgb) {
    size_t i = 0;
    for (; i + 6 <= count; i += 4) {
        U8x16 four;
        memcpy(&four, rgba + 4 * i, sizeof four);
        four = __builtin_shufflevector(four, four, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 15, 15,
                                       15, 15);
        memcpy(rgb + 3 * i, &four, sizeof four);
    }
    for (; i < count; i++) {
        memcpy(rgb + 3 * i, rgba + 4 * i, 3);
    }
}

static ALWAYS_INLINE void convert(Image from, int channels, SampleType type, void *restrict out) {
    float factor = sample_white(type) / sample_white(from.type);
    for (size_t pixel = 0, area = image_area(&from); pixel < area; pixel++) {
        for (size_t c = 0; c < (size_t)channels; c++) {
            size_t index = pixel * channels + c;
            float value = image_sample(&from, pixel * from.channels + c) * factor;
            float level = value > 0 ? value + 0.5F : 0;
            level = level < sample_white(type) ? level : sample_white(type);
            if (type == SAMPLE_F32) {
                ((float *)out)[index] = value;
            } else if (type == SAMPLE_U16) {
                ((uint16_t *)out)[index] = (uint16_t)level;
            } else {
                ((uint8_t *)out)[index] = (uint8_t)level;
            }
        }
    }
}

// With constant arguments, each common layout gets a loop of its own.
VECTORISED static void write_samples(const Image *image, int channels, SampleType type, void *out) {
    bool drops_alpha = image->channels == 4 && channels == 3;
    Image floats = {image->width, image->height, 4, SAMPLE_F32, image->pixels};
    if (image->type == type && image->channels == channels) {
        memcpy(out, image->pixels, image_row_bytes(image) * (size_t)image->height);
    } else if (drops_alpha && image->type == SAMPLE_U8 && type == SAMPLE_U8) {
        drop_alpha_bytes(image->pixels, image_area(image), out);
    } else if (drops_alpha && image->type == SAMPLE_F32 && type == SAMPLE_F32) {
        convert(floats, 3, SAMPLE_F32, out);
    } else if (drops_alpha && image->type == SAMPLE_F32 && type == SAMPLE_U16) {
        convert(floats, 3, SAMPLE_U16, out);
    } else {
        convert(*image, channels, type, out);
    }
}

Bytes write_npy(const Image *image, int channels, SampleType type, Arena *arena) {
    static const char lead[] = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - 10, 0};
    static const char *const codes[] = {
        [SAMPLE_U8] = "u1", [SAMPLE_U16] = "u2", [SAMPLE_F32] = "f4"};
    size_t size = HEADER_BYTES + image_area(image) * (size_t)channels * sample_size(type);
    uint8_t *file = arena_alloc_raw(arena, size, 1);
    const char *header =
        arena_printf(arena, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%d, %d%s), }",
                     BYTE_ORDER == BIG_ENDIAN ? '>' : '<', codes[type], image->height, image->width,
                     channels > 1 ? arena_printf(arena, ", %d", channels) : "");
    (void)sprintf(mempcpy(file, lead, sizeof lead), "%-*s\n", (int)(HEADER_BYTES - sizeof lead - 1),
                  header);
    write_samples(image, channels, type, file + HEADER_BYTES);
    return (Bytes){file, size};
}
