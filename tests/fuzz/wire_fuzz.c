// What the daemon makes of a worker that may say anything.
#include <math.h>

#include "fuzz.h"
#include "worker/wire.h"

static void check_result(const RenderResult *result, const Error *failure, Bytes payload) {
    REQUIRE(result->body.data >= payload.data &&
            result->body.data + result->body.size == payload.data + payload.size);
    REQUIRE(isfinite(result->scale));
    REQUIRE(failure->kind == ERROR_NONE || failure->kind == ERROR_INVALID ||
            failure->kind == ERROR_INTERNAL);
    require_utf8(failure->detail);
    require_utf8(failure->pointer);
    for (size_t i = 0; i < result->warnings.count; i++) {
        require_utf8(result->warnings.items[i]);
        REQUIRE(!strpbrk(result->warnings.items[i], "\r\n"));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes payload = {data, size};
    const char *name = NULL, *referrer = NULL;
    if (wire_read_open(payload, &name, &referrer)) {
        REQUIRE(strlen(name) + 1 + (referrer ? strlen(referrer) + 1 : 0) == size);
    }
    Arena arena = {0};
    RenderResult result = {0};
    Error failure = {0};
    if (wire_read_result(payload, &arena, &result, &failure)) {
        check_result(&result, &failure, payload);
    }
    arena_free(&arena);
    return 0;
}
