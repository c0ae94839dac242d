#include "json/owned.h"

#include <stdlib.h>

#include "base/memory.h"

static void release(void *json) {
    json_decref(json);
}

json_t *arena_json(Arena *arena, json_t *json) {
    arena_defer(arena, release, json);
    return json;
}

Bytes arena_json_text(Arena *arena, const json_t *json) {
    // With all 17 digits, 0.1 would be shown as 0.10000000000000001.
    char *text = memory_require(json_dumps(json, JSON_INDENT(1) | JSON_REAL_PRECISION(15)));
    arena_defer(arena, free, text);
    size_t length = strlen(text);
    text[length] = '\n';
    return (Bytes){(const uint8_t *)text, length + 1};
}
