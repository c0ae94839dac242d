#include "scene/engines/spelling.h"

#include <string.h>

#include "field/messages.h"

const Field *spelling_find(const Table *table, const char *key) {
    key += strncmp(key, "m_", 2) == 0 ? 2 : 0;
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        bool matches = same_word(field->name, key);
        for (const char *const *other = field->synonyms; other && *other; other++) {
            matches = matches || same_word(*other, key);
        }
        if (matches) {
            return field;
        }
    }
    return NULL;
}

json_t *spelling_unify(Reader *reader, const Table *table, const json_t *json) {
    if (!json_is_object(json)) {
        return json_incref((json_t *)json);
    }
    json_t *unified = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        const Field *field = spelling_find(table, key);
        json_t *member = NULL;
        if (field && json_object_get(unified, field->name)) {
            error_set(reader->error, ERROR_INVALID, "\"%s\" is given twice, in two spellings",
                      field->name);
        } else {
            member = field && field->table ? spelling_unify(reader, field->table, value)
                                           : json_incref(value);
        }
        const char *name = field ? field->name : key;
        if (!member) {
            error_locate(reader->error, "/%s", name);
            json_decref(unified);
            return NULL;
        }
        json_object_set_new(unified, name, member);
    }
    return unified;
}

// The pointer that the user would write for `pointer`, in `arena`.
static const char *respell(const Table *table, const json_t *json, const char *pointer,
                           Arena *arena) {
    size_t length = *pointer ? strcspn(pointer + 1, "/") : 0;
    const Field *field =
        table && length ? table_field(table, arena_printf(arena, "%.*s", (int)length, pointer + 1))
                        : NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        if (field && spelling_find(table, key) == field) {
            return arena_printf(arena, "/%s%s", key,
                                respell(field->table, value, pointer + 1 + length, arena));
        }
    }
    return pointer;
}

void spelling_restore(const Table *table, const json_t *json, Error *error) {
    Arena scratch = {0};
    const char *pointer =
        respell(table, json, arena_printf(&scratch, "%s", error->pointer), &scratch);
    error->pointer[0] = '\0';
    error_locate(error, "%s", pointer);
    arena_free(&scratch);
}
