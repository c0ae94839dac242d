// Chooses how each channel is stored. docs/photos.md documents the encodings.
#include "image/encode.h"

#include <math.h>

#include "image/simd.h"
#include "image/writer.h"

// Stored values are round((value + offset) / scale).
typedef struct Encoding {
    double scale, offset;
    bool zero_is_nothing; // so a positive value never rounds down to it
} Encoding;

// Infinity and NaN become 0.
VECTORISED static void quantise(const float *restrict values, size_t count, Encoding encoding,
                                uint16_t *restrict out) {
    double units = 1 / encoding.scale;
    double least = encoding.zero_is_nothing ? 1 : 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i] + encoding.offset;
        double stored = value * units + 0.5;
        stored = stored > least ? stored : least;
        stored = stored < UINT16_MAX ? stored : UINT16_MAX;
        out[i] = (uint16_t)(value > 0 && value < INFINITY ? stored : 0);
    }
}

// Floats that are not negative are in the order of their bits, and integer maxima vectorise.
VECTORISED static float greatest_finite(const Image *image) {
    const int32_t infinity = 0x7F800000;
    const float *values = image->pixels;
    int32_t most = 0;
    for (size_t i = 0, count = image_area(image); i < count; i++) {
        int32_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        bits &= -(bits < infinity);
        most = bits > most ? bits : most;
    }
    float greatest = 0;
    memcpy(&greatest, &most, sizeof greatest);
    return greatest;
}

static bool fits(double value, double scale) {
    return value / scale < UINT16_MAX + 0.5;
}

// The least of 1, 2 or 5 times a power of ten, from a micrometre up, at which `farthest` fits.
static double finest_scale(double farthest) {
    static const double steps[] = {1, 2, 5};
    for (int i = 0;; i++) {
        int decade = i / 3;
        double scale = steps[i % 3] * pow(10, decade) / 1e6;
        if (fits(farthest, scale)) {
            return scale;
        }
    }
}

static bool choose_depth_encoding(const Image *image, const Output *output, Encoding *encoding,
                                  Error *error) {
    double farthest = greatest_finite(image);
    double scale = isnan(output->depth_scale) ? finest_scale(farthest) : output->depth_scale;
    if (!fits(farthest, scale)) {
        error_set(error, ERROR_INVALID,
                  "a 16-bit PNG at %g m a unit reaches %g m, but the farthest pixel is at %g m; "
                  "use a depth_scale of %g or more, or the npy format",
                  scale, scale * UINT16_MAX, farthest, finest_scale(farthest));
        error_locate(error, "/output/depth_scale");
        return false;
    }
    *encoding = (Encoding){.scale = scale, .zero_is_nothing = true};
    return true;
}

static bool choose_encoding(const Image *image, const Output *output, Encoding *encoding,
                            Error *error) {
    *encoding = (Encoding){.scale = 1.0 / UINT16_MAX};
    if (output->channel == CHANNEL_DEPTH || output->channel == CHANNEL_DISTANCE) {
        return choose_depth_encoding(image, output, encoding, error);
    }
    if (output->channel == CHANNEL_NORMAL) {
        *encoding = (Encoding){.scale = 1.0 / INT16_MAX, .offset = 1};
    } else if (output->channel >= CHANNEL_ID) {
        encoding->scale = 1;
        if (!fits(greatest_finite(image), 1)) {
            error_set(error, ERROR_INVALID,
                      "a PNG holds ids up to 65535, but %.0f is in view; use the npy format",
                      greatest_finite(image));
            error_locate(error, "/output/format");
            return false;
        }
    }
    return true;
}

// The first `channels` channels of an F32 image.
static Image to_16_bits(const Image *image, int channels, Encoding encoding, Arena *arena) {
    Image stored = image_create(image->width, image->height, image->channels, SAMPLE_U16, arena);
    uint16_t *samples = stored.pixels;
    size_t area = image_area(image);
    quantise(image->pixels, area * (size_t)image->channels, encoding, samples);
    for (size_t pixel = 1; channels < image->channels && pixel < area; pixel++) {
        for (size_t c = 0; c < (size_t)channels; c++) {
            samples[pixel * channels + c] = samples[pixel * image->channels + c];
        }
    }
    stored.channels = channels;
    return stored;
}

static bool encode_png(const Image *image, int channels, bool is_data, const Output *output,
                       Arena *arena, Encoded *encoded, Error *error) {
    Encoding encoding;
    if (!choose_encoding(image, output, &encoding, error)) {
        return false;
    }
    Arena scratch = {0};
    Image stored =
        image->type == SAMPLE_F32 ? to_16_bits(image, channels, encoding, &scratch) : *image;
    encoded->scale = is_data ? encoding.scale : 0;
    encoded->bytes = write_png(&stored, channels, output->compression, encoded->scale, arena);
    arena_free(&scratch);
    return true;
}

static bool encode_lossy(const Image *image, int channels, const Output *output, Arena *arena,
                         Bytes *file, Error *error) {
    if (image->type != SAMPLE_U8) {
        return FAIL(error, ERROR_INVALID, "JPEG and WebP hold only 8-bit colour; use png or npy");
    }
    if (output->format == FORMAT_WEBP) {
        return write_webp(image, channels, output, arena, file, error);
    }
    if (channels == 4 && !image_is_opaque(image)) {
        return FAIL(error, ERROR_INVALID,
                    "the picture has transparent pixels, which JPEG cannot hold; use png or webp");
    }
    *file = write_jpeg(image, output, arena);
    return true;
}

// As OpenEXR's colours are.
static void premultiply(Image *image) {
    float *pixel = image->pixels;
    for (size_t left = image_area(image); left > 0; left--, pixel += 4) {
        for (int c = 0; c < 3; c++) {
            pixel[c] *= pixel[3];
        }
    }
}

bool image_encode(Image *image, bool keep_alpha, const Output *output, Arena *arena,
                  Encoded *encoded, Error *error) {
    bool is_data = output->channel != CHANNEL_COLOR && output->channel != CHANNEL_CLEAR;
    int channels = is_data || keep_alpha ? image->channels : 3;
    *encoded = (Encoded){0};
    if (output->format == FORMAT_NPY) {
        static const SampleType types[] = {
            [DTYPE_FLOAT32] = SAMPLE_F32, [DTYPE_UINT8] = SAMPLE_U8, [DTYPE_UINT16] = SAMPLE_U16};
        encoded->bytes =
            write_npy(image, channels, is_data ? SAMPLE_F32 : types[output->dtype], arena);
        return true;
    }
    if (output->format == FORMAT_EXR) {
        if (channels == 4) {
            premultiply(image);
        }
        return write_exr(image, channels, output->compression, arena, &encoded->bytes, error);
    }
    if (output->format == FORMAT_PNG) {
        return encode_png(image, channels, is_data, output, arena, encoded, error);
    }
    if (!encode_lossy(image, channels, output, arena, &encoded->bytes, error)) {
        error_locate(error, "/output/format");
        return false;
    }
    return true;
}
