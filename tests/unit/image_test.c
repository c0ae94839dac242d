#include <malloc.h>
#include <math.h>
#include <png.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>

#include <cmocka.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "image/deflate.h"
#include "image/encode.h"

static const ImageLimits limits = {.side = 4096, .pixels = 1 << 22};

static Output output_of(Format format, Channel channel) {
    return (Output){.format = format, .channel = channel, .quality = 100, .depth_scale = NAN};
}

// A gradient with `noise` random levels on it; 256 cannot be compressed.
static Image picture(int width, int height, unsigned noise, Arena *arena) {
    Image image = image_create(width, height, 4, SAMPLE_U8, arena);
    uint32_t seed = 1;
    for (size_t i = 0; i < 4 * image_area(&image); i++) {
        seed = seed * 1664525 + 1013904223;
        ((uint8_t *)image.pixels)[i] = (uint8_t)(i / 4 % width + i % 4 * 50 + (seed >> 24) % noise);
    }
    return image;
}

static Encoded encode(Image image, bool keep_alpha, Output output, Arena *arena) {
    Encoded encoded;
    Error error = {0};
    if (!image_encode(&image, keep_alpha, &output, arena, &encoded, &error)) {
        fail_msg("%s", error.detail);
    }
    return encoded;
}

static Image decode(Bytes file, Arena *arena) {
    Image image;
    Error error = {0};
    if (!image_decode(file, limits, arena, &image, &error)) {
        fail_msg("%s", error.detail);
    }
    return image;
}

// By libpng alone, which also checks the sums.
static void assert_png_holds(Bytes file, const Image *rgba, int channels, Arena *arena) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_memory(&png, file.data, file.size));
    assert_int_equal(png.format, channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB);
    uint8_t *pixels = arena_alloc(arena, image_area(rgba), (size_t)channels);
    assert_true(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    assert_int_equal(png.warning_or_error, 0);
    for (size_t i = 0; i < image_area(rgba); i++) {
        assert_memory_equal(pixels + i * channels, (const uint8_t *)rgba->pixels + 4 * i, channels);
    }
    assert_memory_equal(decode(file, arena).pixels, pixels, image_area(rgba) * channels);
}

static void png_keeps_every_pixel(void **state) {
    static const int sizes[][2] = {{1, 1}, {3, 2}, {5, 7}, {66, 1}, {1, 300}, {701, 290}};
    static const unsigned noises[] = {1, 8, 256};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(noises) * 4; i++) {
        const int *size = sizes[i / 4 / COUNT_OF(noises)];
        Image image = picture(size[0], size[1], noises[i / 4 % COUNT_OF(noises)], *state);
        Output output = output_of(FORMAT_PNG, CHANNEL_COLOR);
        output.compression = i & 2 ? COMPRESSION_SMALL : COMPRESSION_FAST;
        bool alpha = i & 1;
        assert_png_holds(encode(image, alpha, output, *state).bytes, &image, 3 + alpha, *state);
    }
}

// Rare bytes get the longest codes, and rows that differ are filtered along their length.
static void png_keeps_outliers_among_stripes(void **state) {
    Image image = picture(701, 290, 3, *state);
    uint8_t *bytes = image.pixels;
    for (size_t i = 0; i < 4 * image_area(&image); i++) {
        bytes[i] += i / image_row_bytes(&image) * 40 + (i % 50021 < 12 ? i * i * 37 : 0);
    }
    Bytes file = encode(image, false, output_of(FORMAT_PNG, CHANNEL_COLOR), *state).bytes;
    assert_png_holds(file, &image, 3, *state);
    assert_true(file.size < image_area(&image));
}

static void png_bytes_do_not_depend_on_threads(void **state) {
    Image image = picture(900, 500, 8, *state);
    Bytes alone = encode(image, false, output_of(FORMAT_PNG, CHANNEL_COLOR), *state).bytes;
    parallel_set_threads(5);
    Bytes shared = encode(image, false, output_of(FORMAT_PNG, CHANNEL_COLOR), *state).bytes;
    parallel_set_threads(1);
    assert_int_equal(alone.size, shared.size);
    assert_memory_equal(alone.data, shared.data, alone.size);
}

static void depth_takes_the_finest_round_scale(void **state) {
    float metres[] = {INFINITY, 0.0001F, 1.5F, 100};
    Image image = {4, 1, 1, SAMPLE_F32, metres};
    Encoded encoded = encode(image, false, output_of(FORMAT_PNG, CHANNEL_DEPTH), *state);
    assert_true(encoded.scale == 0.002);
    assert_memory_equal(decode(encoded.bytes, *state).pixels, ((uint16_t[]){0, 1, 750, 50000}), 8);
    assert_null(memmem(encoded.bytes.data, encoded.bytes.size, "sRGB", 4));
}

static void values_that_do_not_fit_are_refused(void **state) {
    float values[] = {1, 65536};
    Image image = {2, 1, 1, SAMPLE_F32, values};
    Encoded encoded;
    Error error;
    Output output = output_of(FORMAT_PNG, CHANNEL_ID);
    assert_false(image_encode(&image, false, &output, *state, &encoded, &error));
    assert_non_null(strstr(error.detail, "npy"));
    output.channel = CHANNEL_DISTANCE;
    output.depth_scale = 1;
    assert_false(image_encode(&image, false, &output, *state, &encoded, &error));
    assert_string_equal(error.pointer, "/output/depth_scale");
}

static void every_cut_of_a_file_is_refused(void **state) {
    enum { SIGNATURE_BYTES = 12, TRAILER_BYTES = 24 }; // a PNG's last bytes hold no pixels
    for (Format format = FORMAT_PNG; format <= FORMAT_NPY; format++) {
        Image image = picture(9, 6, 64, *state);
        Bytes file = encode(image, false, output_of(format, CHANNEL_COLOR), *state).bytes;
        assert_int_equal(decode(file, *state).width, 9);
        for (size_t size = SIGNATURE_BYTES; size < file.size - TRAILER_BYTES; size++) {
            Error error;
            Bytes cut = {arena_copy(*state, file.data, size), size};
            assert_false(image_decode(cut, limits, *state, &image, &error));
            assert_non_null(strstr(error.detail, "truncated"));
        }
    }
}

static void limits_are_checked_before_allocating(void **state) {
    for (Format format = FORMAT_PNG; format <= FORMAT_NPY; format++) {
        Image image = picture(40, 30, 1, *state);
        Bytes file = encode(image, false, output_of(format, CHANNEL_COLOR), *state).bytes;
        Arena arena = {0};
        Error error;
        assert_false(image_decode(file, (ImageLimits){39, 1200}, &arena, &image, &error));
        assert_false(image_decode(file, (ImageLimits){40, 1199}, &arena, &image, &error));
        assert_non_null(strstr(error.detail, "40×30"));
        assert_int_equal(arena.bytes, 0);
    }
}

static void halving_averages_light(void **state) {
    uint8_t pixels[] = {0, 0, 0, 0, 255, 255, 255, 255};
    Image image = {2, 1, 4, SAMPLE_U8, pixels};
    assert_memory_equal(image_halve(&image, true, *state).pixels, ((uint8_t[]){188, 188, 188, 128}),
                        4);
    assert_in_range(*(uint8_t *)image_halve(&image, false, *state).pixels, 127, 128);
    for (int level = 0; level < 256; level++) {
        memset(pixels, level, sizeof pixels);
        assert_memory_equal(image_halve(&image, true, *state).pixels, pixels, 4);
        assert_memory_equal(image_halve(&image, false, *state).pixels, pixels, 4);
    }
}

static void grey_and_deep_samples_convert(void **state) {
    Image image = {1, 1, 2, SAMPLE_U16, (uint16_t[]){188 * 257, 64 * 257}};
    assert_memory_equal(image_to_rgba8(&image, *state).pixels, ((uint8_t[]){188, 188, 188, 64}), 4);
    const float *light = image_to_linear_rgb(&image, *state).pixels;
    assert_true(fabsf(light[2] - 0.5029F) < 1e-4F);
}

// Each reservation moves the compressor's next allocation to another address.
static void deflated_bytes_do_not_depend_on_addresses(void **state) {
    enum { ROW = 97, SIZE = 24 * ROW, TRIES = 20000 };
    uint8_t *rows = arena_alloc(*state, SIZE, 1);
    memset(rows, 0xd0, ROW);
    for (size_t i = 0; i < SIZE; i += ROW) {
        rows[i] = 2;
    }
    uint8_t *first = arena_alloc(*state, deflate_piece_bound(SIZE), 1);
    uint8_t *again = arena_alloc(*state, deflate_piece_bound(SIZE), 1);
    size_t size = (size_t)(deflate_piece((Bytes){rows, SIZE}, 3, true, first) - first);
    mallopt(M_MMAP_THRESHOLD, 1 << 16);
    malloc_trim(0);
    for (int i = 0; i < TRIES; i++) {
        assert_ptr_not_equal(mmap(NULL, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0),
                             MAP_FAILED);
        deflate_piece((Bytes){rows, SIZE}, 3, true, again);
        assert_memory_equal(first, again, size);
    }
}

static int set_up(void **state) {
    *state = memory_zeroed(1, sizeof(Arena));
    return 0;
}

static int tear_down(void **state) {
    arena_free(*state);
    free(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deflated_bytes_do_not_depend_on_addresses),
        cmocka_unit_test(png_keeps_every_pixel),
        cmocka_unit_test(png_keeps_outliers_among_stripes),
        cmocka_unit_test(png_bytes_do_not_depend_on_threads),
        cmocka_unit_test(depth_takes_the_finest_round_scale),
        cmocka_unit_test(values_that_do_not_fit_are_refused),
        cmocka_unit_test(every_cut_of_a_file_is_refused),
        cmocka_unit_test(limits_are_checked_before_allocating),
        cmocka_unit_test(halving_averages_light),
        cmocka_unit_test(grey_and_deep_samples_convert),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
