#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "photo/complete.h"

static uint32_t next_random(uint32_t *seed, uint32_t bound) {
    *seed = *seed * 1664525 + 1013904223;
    return (*seed >> 8) % bound;
}

static Image random_image(int channels, SampleType type, uint32_t *seed, Arena *arena) {
    int width = 1 + (int)next_random(seed, 20);
    Image image = image_create(width, 1 + (int)next_random(seed, 20), channels, type, arena);
    for (size_t i = 0; i < 4 * image_area(&image); i++) {
        ((uint8_t *)image.pixels)[i] = (uint8_t)next_random(seed, 256);
    }
    return image;
}

// Whatever the two sizes, down to one pixel, and however few the valid depths.
static void completion_invents_no_depth_outside_the_given_range(void **state) {
    (void)state;
    uint32_t seed = 7;
    for (int trial = 0; trial < 3000; trial++) {
        Arena arena = {0};
        Image guide = random_image(4, SAMPLE_U8, &seed, &arena);
        Image map = random_image(1, SAMPLE_F32, &seed, &arena);
        float *values = map.pixels;
        float far = trial % 2 ? INFINITY : 50;
        uint32_t odds = 1 + next_random(&seed, 30);
        for (size_t i = 0; i < image_area(&map); i++) {
            float depth = next_random(&seed, 3) ? (float)(2 + next_random(&seed, 9)) : far;
            values[i] = i && next_random(&seed, odds) ? NAN : depth;
        }
        PhotoUse use = {.camera_height = 1.5, .camera_pitch = 80}; // no ground, which would go on
        Completion completion = {&use, &guide, {20, 20, 10, 10}, NULL};
        const uint8_t *sources = NULL;
        Image full = depth_complete(&map, &completion, &sources, &arena);
        assert_int_equal(full.width, guide.width);
        assert_int_equal(full.height, guide.height);
        for (size_t i = 0; i < image_area(&full); i++) {
            assert_true(image_sample(&full, i) > 1.999F && image_sample(&full, i) <= far * 1.001F);
        }
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(completion_invents_no_depth_outside_the_given_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
