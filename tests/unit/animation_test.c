#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "animation/animation.h"
#include "image/encode.h"

static Bytes frame_of(Format format, int width, Arena *arena) {
    Image image = {width, 4, 4, SAMPLE_U8, arena_alloc(arena, (size_t)width * 4, 4)};
    Encoded encoded;
    Error error;
    assert_true(image_encode(&image, false, &(Output){.format = format, .quality = 90}, arena,
                             &encoded, &error));
    return encoded.bytes;
}

static void frames_must_be_whole_and_alike(void **state) {
    (void)state;
    for (Format format = FORMAT_PNG; format <= FORMAT_WEBP; format += FORMAT_WEBP) {
        Arena arena = {0};
        Animation *animation = animation_create(format, 2, 24);
        Bytes frame = frame_of(format, 6, &arena);
        Bytes ready;
        Error error;
        for (size_t size = 0; size < frame.size - 12; size++) {
            Bytes cut = {arena_copy(&arena, frame.data, size), size};
            assert_false(animation_add(animation, cut, &arena, &ready, &error));
        }
        assert_true(animation_add(animation, frame, &arena, &ready, &error));
        assert_int_equal(ready.size > 0, format == FORMAT_PNG);
        assert_false(animation_add(animation, frame_of(format, 7, &arena), &arena, &ready, &error));
        assert_non_null(strstr(error.detail, "frame 1 differs"));
        animation_destroy(animation);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(frames_must_be_whole_and_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
