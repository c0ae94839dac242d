#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "field/json_text.h"

static Error failure_of(const char *text, Limits limits) {
    Error error = {0};
    json_t *json = json_text_parse((Bytes){(const uint8_t *)text, strlen(text)}, &limits, &error);
    assert_int_equal(json == NULL, error.kind != ERROR_NONE);
    json_decref(json);
    return error;
}

static void mistakes_are_named_and_placed(void **state) {
    (void)state;
    static const struct {
        const char *text, *cause;
        int line, column;
    } cases[] = {
        {"", "empty", 1, 1},
        {"\xef\xbb\xbf \r\n", "empty", 1, 1},
        {"\xff\xfe{", "UTF-16", 1, 1},
        {"{\n  \"a\": 1,\n}", "trailing comma", 2, 9},
        {"[1, 2 , ]", "trailing comma", 1, 7},
        {"{\r\n// note\r\n}", "comments", 2, 1},
        {"{\"\u00e9\u00e9\": 1 /* note */}", "comments", 1, 10},
        {"{\"a\": \"//\", \"b\": \"\\\"#\", 'c': 1}", "single quotes", 1, 25},
        {"{\u201ca\u201d: 1}", "curly", 1, 2},
        {"```json\n{}\n```", "code fence", 1, 1},
        {"{\"a\": NaN}", "NaN", 1, 7},
        {"{\"a\": -Infinity}", "Infinity", 1, 7},
        {"{\"a\": True}", "Python", 1, 7},
        {"{\"a\": None}", "Python", 1, 7},
        {"{\"a\": #fff}", "colour needs double quotes", 1, 7},
        {"{\"a\": 0xffffff}", "hexadecimal", 1, 7},
        {"{\"a\":\u00a01}", "no-break", 1, 6},
        {"{a: 1}", "keys need double quotes", 1, 2},
        {"{\"a\": .5}", "digit before", 1, 7},
        {"{\"a\": 1\n \"b\": 2}", "comma", 2, 2},
        {"[{\"a\": 1}\n {\"a\": 2}]", "a comma is missing", 2, 2},
        {"[[1][2]]", "a comma is missing", 1, 5},
        {"[1e-5 2]", "a comma is missing", 1, 7},
        {"[1e-05,2-3]", "a comma is missing", 1, 9},
        {"[0,1.40.9]", "two points", 1, 4},
        {"[0.5,-018]", "needless 0", 1, 6},
        {"[0, 2 -3]", "a comma is missing", 1, 7},
        {"[\"a\" true]", "a comma is missing", 1, 6},
        {"{\"a\": true \"b\": 1}", "a comma is missing", 1, 12},
        {"{\"a\": [1], \"b\" 1}", "a colon is missing", 1, 16},
        {"{\"a\": \"box, \"b\": 1}", "closing quote", 1, 7},
        {"{\"a\": \"box,\r\n \"b\": 1}", "closing quote", 1, 7},
        {"{\"a: \"#fff\"}", "closing quote", 1, 2},
        {"[{\"a\": \"x}, {\"a\": 1}]", "closing quote", 1, 8},
        {"{\"a\": \"box}", "closing quote", 1, 7},
        {"{\"a\": \"bo", "ends early", 1, 9},
        {"{\"a\": \"x, \" \"b\": 1}", "a comma is missing", 1, 13},
        {"{\"a\": 1, \"a\": 2}", "twice", 1, 12},
        {"{\"a\": 1e999}", "too large", 1, 11},
        {"{\"a\": [1", "ends early", 1, 8},
        {"{} {}", "more text", 1, 4},
        {"{\"a\": \"C:\\models\"}", "backslash", 1, 11},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error = failure_of(cases[i].text, LIMITS_DEFAULT);
        if (error.kind != ERROR_SYNTAX || !strstr(error.detail, cases[i].cause) ||
            error.line != cases[i].line || error.column != cases[i].column) {
            fail_msg("%s gave: %s", cases[i].text, error.detail);
        }
    }
}

static void a_byte_order_mark_is_skipped(void **state) {
    (void)state;
    assert_int_equal(failure_of("\xef\xbb\xbf{}", LIMITS_DEFAULT).kind, ERROR_NONE);
}

static void size_and_depth_are_bounded(void **state) {
    (void)state;
    Limits limits = {.json_bytes = 24, .json_depth = 2};
    assert_int_equal(failure_of("[[1], [2], [3], [45678]]", limits).kind, ERROR_NONE);
    assert_int_equal(failure_of("[[1], [2], [3], [456789]]", limits).kind, ERROR_TOO_LARGE);
    assert_int_equal(failure_of("[[[]]]", limits).kind, ERROR_INVALID);
    assert_int_equal(failure_of("[\"[[[\\\"[[[\"]", limits).kind, ERROR_NONE);
    assert_int_equal(failure_of("[\"\\\\\", [[]]]", limits).kind, ERROR_INVALID);
}

static void a_swarm_of_empty_objects_is_refused(void **state) {
    (void)state;
    enum { SIZE = 3 * 100000 + 1 };
    char *text = memory_zeroed(SIZE + 1, 1);
    for (size_t i = 0; i < SIZE; i++) {
        text[i] = ",{}"[i % 3];
    }
    text[0] = '[';
    text[SIZE - 1] = ']';
    assert_int_equal(failure_of(text, LIMITS_DEFAULT).kind, ERROR_NONE);
    assert_int_equal(failure_of(text, (Limits){.json_bytes = SIZE, .json_depth = 2}).kind,
                     ERROR_INVALID);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_and_placed),
        cmocka_unit_test(a_byte_order_mark_is_skipped),
        cmocka_unit_test(size_and_depth_are_bounded),
        cmocka_unit_test(a_swarm_of_empty_objects_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
