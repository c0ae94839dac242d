#include "model/gltf/document.h"

#include <stdarg.h>
#include <stdio.h>

// The path from `json` down to `wanted`, or NULL. It recurses no deeper than the JSON may nest.
static const char *find_path(const json_t *json, const json_t *wanted, Arena *arena) {
    if (json == wanted) {
        return "";
    }
    const char *rest = NULL;
    for (size_t i = 0; i < json_array_size(json); i++) {
        if ((rest = find_path(json_array_get(json, i), wanted, arena))) {
            return arena_printf(arena, "[%zu]%s", i, rest);
        }
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        if ((rest = find_path(value, wanted, arena))) {
            return arena_printf(arena, ".%s%s", key, rest);
        }
    }
    return NULL;
}

bool gltf_blame(Gltf *gltf, const json_t *object) {
    const char *path = find_path(gltf->root, object, &gltf->import->scratch);
    if (path && *path) {
        error_explain(gltf->import->error, "%.200s", path + 1);
    }
    return false;
}

void gltf_fault(Gltf *gltf, const json_t *object, const char *format, ...) {
    if (!gltf_ok(gltf)) {
        return;
    }
    char text[sizeof gltf->import->error->detail];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_set(gltf->import->error, ERROR_INVALID, "%s", text);
    gltf_blame(gltf, object);
}

// Some exporters write null for a field that they mean to leave out.
static const json_t *field(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static bool accept(Gltf *gltf, const json_t *object, const char *key, bool fits, const char *kind) {
    return fits || (field(object, key) && GLTF_FAIL(gltf, object, "%s must be %s", key, kind));
}

static size_t fall_back(Gltf *gltf, const json_t *object, const char *key, size_t fallback) {
    if (fallback != GLTF_REQUIRED) {
        return fallback;
    }
    gltf_fault(gltf, object, "%s is missing", key);
    return 0;
}

static bool is_size(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

double gltf_number(Gltf *gltf, const json_t *object, const char *key, double fallback) {
    const json_t *value = field(object, key);
    return accept(gltf, object, key, json_is_number(value), "a number") ? json_number_value(value)
                                                                        : fallback;
}

bool gltf_flag(Gltf *gltf, const json_t *object, const char *key, bool fallback) {
    const json_t *value = field(object, key);
    return accept(gltf, object, key, json_is_boolean(value), "true or false") ? json_is_true(value)
                                                                              : fallback;
}

const char *gltf_string(Gltf *gltf, const json_t *object, const char *key, const char *fallback) {
    const json_t *value = field(object, key);
    return accept(gltf, object, key, json_is_string(value), "a string") ? json_string_value(value)
                                                                        : fallback;
}

const json_t *gltf_array(Gltf *gltf, const json_t *object, const char *key) {
    const json_t *value = field(object, key);
    return accept(gltf, object, key, json_is_array(value), "an array") ? value : NULL;
}

const json_t *gltf_extension(const json_t *object, const char *name) {
    return field(field(object, "extensions"), name);
}

size_t gltf_size(Gltf *gltf, const json_t *object, const char *key, size_t fallback) {
    const json_t *value = field(object, key);
    return accept(gltf, object, key, is_size(value), "a whole number from 0 to 4294967295")
               ? (size_t)json_number_value(value)
               : fall_back(gltf, object, key, fallback);
}

bool gltf_numbers(Gltf *gltf, const json_t *object, const char *key, double *values, size_t count) {
    const json_t *array = gltf_array(gltf, object, key);
    for (size_t i = 0; array && i < count; i++) {
        if (json_array_size(array) != count || !json_is_number(json_array_get(array, i))) {
            return GLTF_FAIL(gltf, object, "%s must be %zu numbers", key, count);
        }
        values[i] = json_number_value(json_array_get(array, i));
    }
    return array != NULL;
}

Color gltf_color(Gltf *gltf, const json_t *object, const char *key, double fallback) {
    double rgb[] = {fallback, fallback, fallback};
    gltf_numbers(gltf, object, key, rgb, 3);
    return (Color){rgb[0], rgb[1], rgb[2]};
}

size_t gltf_keyword(Gltf *gltf, const json_t *object, const char *key, const char *const *names,
                    size_t fallback) {
    const char *word = gltf_string(gltf, object, key, NULL);
    for (size_t i = 0; word && names[i]; i++) {
        if (strcmp(word, names[i]) == 0) {
            return i;
        }
    }
    if (word) {
        gltf_fault(gltf, object, "\"%.100s\" is not a known %s", word, key);
    }
    return fall_back(gltf, object, key, fallback);
}

size_t gltf_index(Gltf *gltf, const json_t *holder, const json_t *value, const json_t *targets,
                  const char *what) {
    if (!value) {
        return GLTF_NONE;
    }
    if (!is_size(value)) {
        gltf_fault(gltf, holder, "an index into %s must be a whole number from 0", what);
        return GLTF_NONE;
    }
    size_t index = (size_t)json_number_value(value);
    if (!json_is_object(json_array_get(targets, index))) {
        gltf_fault(gltf, holder, "it refers to %s[%zu], which does not exist", what, index);
        return GLTF_NONE;
    }
    return index;
}

const json_t *gltf_follow(Gltf *gltf, const json_t *object, const char *key, const char *array) {
    const json_t *targets = gltf_array(gltf, gltf->root, array);
    return json_array_get(targets, gltf_index(gltf, object, field(object, key), targets, array));
}

const json_t *gltf_require(Gltf *gltf, const json_t *object, const char *key, const char *array) {
    const json_t *target = gltf_follow(gltf, object, key, array);
    if (!target) {
        fall_back(gltf, object, key, GLTF_REQUIRED);
    }
    return target;
}

void *gltf_memo(Gltf *gltf, const json_t *object, size_t variant, const char *type, size_t size) {
    const size_t parts[] = {(uintptr_t)object, variant};
    Hash key = hash_more(hash_bytes(parts, sizeof parts), type, strlen(type));
    void *memo = cache_get(gltf->made, key);
    if (!memo) {
        memo = arena_alloc(&gltf->import->scratch, 1, size);
        cache_put(gltf->made, key, memo, 0);
    }
    return memo;
}
