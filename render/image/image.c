// Conversions between layouts of pixels.
#include "image/image.h"

#include "base/color.h"
#include "base/parallel.h"
#include "image/simd.h"

enum { LINEAR_STEPS = 1 << 13, HALVE_ROWS = 64 };

Image image_create(int width, int height, int channels, SampleType type, Arena *arena) {
    Image image = {.width = width, .height = height, .channels = channels, .type = type};
    image.pixels = arena_alloc_raw(arena, (image_row_bytes(&image) * (size_t)height + 15) / 16, 16);
    return image;
}

Image image_copy(const Image *image, Arena *arena) {
    Image copy = image_create(image->width, image->height, image->channels, image->type, arena);
    memcpy(copy.pixels, image->pixels, image_row_bytes(image) * (size_t)image->height);
    return copy;
}

Image image_upright(const Image *image, int orientation, Arena *arena) {
    if (orientation <= 1) {
        return *image;
    }
    bool transposed = orientation_transposes(orientation);
    Image upright = image_create(transposed ? image->height : image->width,
                                 transposed ? image->width : image->height, image->channels,
                                 image->type, arena);
    size_t size = (size_t)image->channels * sample_size(image->type);
    uint8_t *out = upright.pixels;
    for (int y = 0; y < upright.height; y++) {
        for (int x = 0; x < upright.width; x++, out += size) {
            size_t across = orientation_flips_x(orientation) ? upright.width - 1 - x : x;
            size_t down = orientation_flips_y(orientation) ? upright.height - 1 - y : y;
            const uint8_t *row = image_row(image, transposed ? across : down);
            const uint8_t *in = row + size * (transposed ? down : across);
            if (size == 4) { // nearly always, and much faster with a known size
                memcpy(out, in, 4);
            } else {
                memcpy(out, in, size);
            }
        }
    }
    return upright;
}

VECTORISED static void add_alpha(const uint8_t *rgb, size_t count, uint8_t *rgba) {
    const U8x16 opaque = {255};
    size_t i = 0;
    for (; i + 6 <= count; i += 4) {
        U8x16 four;
        memcpy(&four, rgb + 3 * i, sizeof four);
        four = __builtin_shufflevector(four, opaque, 0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10,
                                       11, 16);
        memcpy(rgba + 4 * i, &four, sizeof four);
    }
    for (; i < count; i++) {
        memcpy(rgba + 4 * i, rgb + 3 * i, 3);
        rgba[4 * i + 3] = UINT8_MAX;
    }
}

VECTORISED static void add_alpha_16(const uint16_t *restrict rgb, size_t count,
                                    uint16_t *restrict rgba) {
    for (size_t i = 0; i < count; i++) {
        memcpy(rgba + 4 * i, rgb + 3 * i, 3 * sizeof *rgb);
        rgba[4 * i + 3] = UINT16_MAX;
    }
}

VECTORISED static void narrow(const uint16_t *restrict wide, size_t count, uint8_t *restrict out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = (uint8_t)((wide[i] + 128U) / 257);
    }
}

static void spread_grey(const uint8_t *grey, size_t count, size_t channels, uint8_t *rgba) {
    for (size_t i = 0; i < count; i++, grey += channels, rgba += 4) {
        rgba[0] = rgba[1] = rgba[2] = grey[0];
        rgba[3] = channels == 2 ? grey[1] : UINT8_MAX;
    }
}

// Which sample of a pixel holds red, green or blue.
static size_t color_sample(const Image *image, size_t pixel, int channel) {
    return pixel * image->channels + (image->channels >= 3 ? channel : 0);
}

// Red, green, blue or alpha as an encoded value from 0 to 1.
static float encoded_channel(const Image *image, size_t pixel, int channel) {
    bool alpha = channel == 3;
    if (alpha && image->channels % 2) {
        return 1;
    }
    float value = image_sample(image, alpha ? (pixel + 1) * image->channels - 1
                                            : color_sample(image, pixel, channel));
    if (image->type != SAMPLE_F32) {
        return value / sample_white(image->type);
    }
    value = fminf(fmaxf(value, 0), 1);
    return alpha ? value : (float)linear_to_srgb(value);
}

Image image_to_rgba(const Image *image, SampleType type, Arena *arena) {
    if (image->channels == 4 && image->type == type) {
        return *image;
    }
    Image rgba = image_create(image->width, image->height, 4, type, arena);
    if (image->channels == 3 && image->type == SAMPLE_U8 && type == SAMPLE_U8) {
        add_alpha(image->pixels, image_area(image), rgba.pixels);
        return rgba;
    }
    if (image->channels < 3 && image->type == SAMPLE_U8 && type == SAMPLE_U8) {
        spread_grey(image->pixels, image_area(image), (size_t)image->channels, rgba.pixels);
        return rgba;
    }
    if (image->channels == 3 && image->type == SAMPLE_U16 && type == SAMPLE_U16) {
        add_alpha_16(image->pixels, image_area(image), rgba.pixels);
        return rgba;
    }
    if (image->channels == 4 && image->type == SAMPLE_U16 && type == SAMPLE_U8) {
        narrow(image->pixels, 4 * image_area(image), rgba.pixels);
        return rgba;
    }
    for (size_t i = 0, count = 4 * image_area(image); i < count; i++) {
        float value = encoded_channel(image, i / 4, (int)(i % 4)) * sample_white(type) + 0.5F;
        if (type == SAMPLE_U8) {
            ((uint8_t *)rgba.pixels)[i] = (uint8_t)value;
        } else {
            ((uint16_t *)rgba.pixels)[i] = (uint16_t)value;
        }
    }
    return rgba;
}

Image image_to_rgba8(const Image *image, Arena *arena) {
    return image_to_rgba(image, SAMPLE_U8, arena);
}

bool image_is_opaque(const Image *image) {
    for (size_t i = 0, count = image_area(image); i < count; i++) {
        if (image_sample(image, 4 * i + 3) < sample_white(image->type)) {
            return false;
        }
    }
    return true;
}

// The light that each stored value of an integer type stands for.
static const float *linear_table(SampleType type, Arena *arena) {
    size_t white = (size_t)sample_white(type);
    float *table = ARENA_NEW(arena, float, white + 1);
    for (size_t value = 0; value <= white; value++) {
        table[value] = (float)srgb_to_linear((double)value / (double)white);
    }
    return table;
}

Image image_to_linear_rgb(const Image *image, Arena *arena) {
    Image rgb = image_create(image->width, image->height, 3, SAMPLE_F32, arena);
    Arena scratch = {0};
    const float *table = image->type == SAMPLE_F32 ? NULL : linear_table(image->type, &scratch);
    float *out = rgb.pixels;
    for (size_t pixel = 0, count = image_area(image); pixel < count; pixel++) {
        for (int channel = 0; channel < 3; channel++) {
            float value = image_sample(image, color_sample(image, pixel, channel));
            *out++ = table ? table[(size_t)value] : value;
        }
    }
    arena_free(&scratch);
    return rgb;
}

typedef struct Halving {
    const Image *from, *to;
    uint16_t decode[256];         // to LINEAR_STEPS - 1 for white
    uint8_t encode[LINEAR_STEPS]; // its inverse
} Halving;

static void halve_rows(void *context, size_t band) {
    const Halving *halving = context;
    const Image *from = halving->from;
    const uint16_t *decode = halving->decode;
    size_t right = from->width > 1 ? 4 : 0;
    size_t width = (size_t)halving->to->width;
    size_t end = (band + 1) * HALVE_ROWS;
    for (size_t y = band * HALVE_ROWS; y < end && y < (size_t)halving->to->height; y++) {
        const uint8_t *top = image_row(from, 2 * y);
        const uint8_t *bottom = image_row(from, 2 * y + (from->height > 1));
        uint8_t *out = image_row(halving->to, y);
        for (size_t x = 0; x < width; x++, top += 8, bottom += 8, out += 4) {
            for (size_t c = 0; c < 3; c++) {
                int sum = decode[top[c]] + decode[top[c + right]] + decode[bottom[c]] +
                          decode[bottom[c + right]];
                out[c] = halving->encode[(sum + 2) / 4];
            }
            out[3] = (uint8_t)((top[3] + top[3 + right] + bottom[3] + bottom[3 + right] + 2) / 4);
        }
    }
}

Image image_halve(const Image *image, bool srgb, Arena *arena) {
    Image half = image_create(image->width > 1 ? image->width / 2 : 1,
                              image->height > 1 ? image->height / 2 : 1, 4, SAMPLE_U8, arena);
    Halving halving = {.from = image, .to = &half};
    const double white = LINEAR_STEPS - 1;
    for (int value = 0, step = 0; value < 256; value++) {
        double level = value / 255.0;
        double boundary = (value + 0.5) / 255.0;
        halving.decode[value] = (uint16_t)lround(white * (srgb ? srgb_to_linear(level) : level));
        double last = white * (srgb ? srgb_to_linear(boundary) : boundary);
        for (; step <= last && step < LINEAR_STEPS; step++) {
            halving.encode[step] = (uint8_t)value;
        }
    }
    parallel_for(((size_t)half.height + HALVE_ROWS - 1) / HALVE_ROWS, halve_rows, &halving);
    return half;
}
