#include "dataset/json.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "field/json_text.h"
#include "files/local.h"

json_t *json_read_file(const char *path, const Limits *limits, Arena *arena, Error *error) {
    Bytes text;
    if (!local_read(path, arena, &text, error)) {
        return NULL;
    }
    json_t *json = json_text_parse(text, limits, error);
    if (!json) {
        error_explain(error, "%s", path);
    }
    return arena_json(arena, json);
}

json_t *json_section(json_t *object, const char *key) {
    if (!json_object_get(object, key)) {
        json_object_set_new(object, key, json_object());
    }
    return json_object_get(object, key);
}

json_t *json_printable(const char *text) {
    char *copy = memory_require(strdup(text));
    text_make_printable(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

const char *json_line(const json_t *json, Arena *arena) {
    char *line = memory_require(json_dumps(json, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    arena_defer(arena, free, line);
    return line;
}
