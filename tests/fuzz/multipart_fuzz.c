// The first line of an input is the Content-Type, and the rest is the body.
#include "fuzz.h"
#include "http/multipart.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *newline = memchr(data, '\n', size);
    if (!newline) {
        return 0;
    }
    Arena arena = {0};
    const char *type = arena_printf(&arena, "%.*s", (int)(newline - data), (const char *)data);
    Bytes body = {newline + 1, (size_t)(data + size - newline - 1)};
    Parts parts = {0};
    Error error = {0};
    if (is_multipart(type) && !multipart_parse(type, body, &arena, &parts, &error)) {
        require_explained(&error);
        parts.count = 0;
    }
    const uint8_t *end = body.data;
    for (size_t i = 0; i < parts.count; i++) {
        REQUIRE(parts.items[i].name && parts.items[i].content.data >= end);
        end = parts.items[i].content.data + parts.items[i].content.size;
        REQUIRE(end <= data + size);
    }
    arena_free(&arena);
    return 0;
}
