// What the daemon makes of a worker's replies.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#include "worker/wire.h"

static bool pass(const RenderResult *sent, const Error *failure, Arena *arena, RenderResult *result,
                 Error *error) {
    int sockets[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    assert_true(wire_send_result(&(Wire){sockets[0], .deadline = INFINITY}, sent, failure));
    WireMessage message = {0};
    assert_true(
        wire_receive(&(Wire){sockets[1], .deadline = INFINITY}, SIZE_MAX, arena, &message, NULL));
    close(sockets[0]);
    close(sockets[1]);
    return wire_read_result(message.payload, arena, result, error);
}

static void warnings_are_bounded_and_printable(void **state) {
    (void)state;
    Arena arena = {0};
    RenderResult sent = {.body = {(const uint8_t *)"body", 4}};
    for (int i = 0; i < WIRE_MAX_WARNINGS + 5; i++) {
        *LIST_PUSH(&arena, &sent.warnings) = "a\r\nb\xff";
    }
    RenderResult result;
    Error error;
    assert_true(pass(&sent, NULL, &arena, &result, &error));
    assert_int_equal(error.kind, ERROR_NONE);
    assert_int_equal(result.warnings.count, WIRE_MAX_WARNINGS);
    assert_string_equal(result.warnings.items[0], "a??b?");
    assert_string_equal(result.warnings.items[WIRE_MAX_WARNINGS - 1], "and 6 more");
    assert_int_equal(result.body.size, 4);
    assert_memory_equal(result.body.data, "body", 4);
    arena_free(&arena);
}

static void a_worker_cannot_choose_any_status_or_text(void **state) {
    (void)state;
    Arena arena = {0};
    Error claimed = {.kind = ERROR_UNAUTHORIZED};
    memset(claimed.detail, '\n', sizeof claimed.detail);
    memset(claimed.pointer, 0xff, sizeof claimed.pointer);
    RenderResult result;
    Error error;
    assert_true(pass(&(RenderResult){0}, &claimed, &arena, &result, &error));
    assert_int_equal(error.kind, ERROR_INVALID);
    assert_int_equal(strspn(error.detail, "?"), sizeof error.detail - 1);
    assert_int_equal(strspn(error.pointer, "?"), sizeof error.pointer - 1);
    arena_free(&arena);
}

static void impossible_numbers_are_refused(void **state) {
    (void)state;
    const RenderResult lies[] = {{.scale = NAN},
                                 {.scale = -1},
                                 {.stats.stage_seconds[STAGE_FOG] = NAN},
                                 {.stats.program_compiles = UINT64_MAX}};
    Arena arena = {0};
    for (size_t i = 0; i < sizeof lies / sizeof lies[0]; i++) {
        assert_false(pass(&lies[i], NULL, &arena, &(RenderResult){0}, &(Error){0}));
    }
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(warnings_are_bounded_and_printable),
                                       cmocka_unit_test(a_worker_cannot_choose_any_status_or_text),
                                       cmocka_unit_test(impossible_numbers_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
