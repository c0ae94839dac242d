#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "base/cache.h"
#include "base/list.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/vector.h"

static void mark_released(void *value) {
    *(bool *)value = true;
}

static void a_cache_drops_the_least_recently_used_and_only_when_trimmed(void **state) {
    (void)state;
    enum { COUNT = 300 };
    bool released[COUNT] = {0};
    Cache *cache = cache_create(100, mark_released);
    for (int i = 0; i < COUNT; i++) {
        cache_put(cache, hash_bytes(&i, sizeof i), &released[i], 1);
    }
    int first = 0;
    assert_ptr_equal(cache_get(cache, hash_bytes(&first, sizeof first)), &released[0]);
    cache_trim(cache);
    for (int i = 0; i < COUNT; i++) {
        bool kept = i == 0 || i > 200;
        assert_int_equal(released[i], !kept);
        assert_ptr_equal(cache_get(cache, hash_bytes(&i, sizeof i)), kept ? &released[i] : NULL);
    }
    cache_destroy(cache);
    assert_true(released[0]);
}

static void a_list_keeps_its_items_in_linear_memory(void **state) {
    (void)state;
    Arena arena = {0};
    LIST_OF(size_t) list = {0};
    for (size_t i = 0; i < 100000; i++) {
        *LIST_PUSH(&arena, &list) = i;
    }
    for (size_t i = 0; i < list.count; i++) {
        assert_int_equal(list.items[i], i);
    }
    assert_true(arena.bytes < 4 * list.count * sizeof(size_t));
    arena_free(&arena);
}

static void count_visit(void *visits, size_t index) {
    ((int *)visits)[index]++;
}

static void parallel_work_is_done_once(void **state) {
    (void)state;
    int visits[1000] = {0};
    parallel_set_threads(4);
    parallel_for(1000, count_visit, visits);
    for (size_t i = 0; i < 1000; i++) {
        assert_int_equal(visits[i], 1);
    }
}

static void printable_text_keeps_letters_and_loses_controls(void **state) {
    (void)state;
    char text[] = "brûme\n\x1b\xff";
    text_make_printable(text);
    assert_string_equal(text, "brûme???");
}

static void a_placement_turns_about_x_then_y_then_z(void **state) {
    (void)state;
    Vec3 point = {1, 2, 3}, expected = {2, -6, 12};
    Transform placed = transform_place((Vec3){5, 0, 0}, (Vec3){20, 50, 110}, (Vec3){2, -3, 4});
    expected = vec3_rotate(expected, (Vec3){1, 0, 0}, radians(20));
    expected = vec3_rotate(expected, (Vec3){0, 1, 0}, radians(50));
    expected = vec3_add(vec3_rotate(expected, (Vec3){0, 0, 1}, radians(110)), (Vec3){5, 0, 0});
    assert_true(vec3_length(vec3_sub(transform_point(&placed, point), expected)) < 1e-12);
    Transform inverse = transform_inverse(&placed);
    assert_true(vec3_length(vec3_sub(transform_point(&inverse, expected), point)) < 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cache_drops_the_least_recently_used_and_only_when_trimmed),
        cmocka_unit_test(a_list_keeps_its_items_in_linear_memory),
        cmocka_unit_test(parallel_work_is_done_once),
        cmocka_unit_test(printable_text_keeps_letters_and_loses_controls),
        cmocka_unit_test(a_placement_turns_about_x_then_y_then_z),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
