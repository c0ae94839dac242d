// Structs inside structs.
#include <string.h>

#include "field/messages.h"
#include "field/schema.h"
#include "field/types.h"

// `{}` is three bytes of JSON and may be hundreds as a struct, so lists share a budget.
enum { MAX_LIST_BYTES = 128 << 20 };

static bool group_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    return table_read(reader, field->table, json, slot);
}

void group_reset(const Field *field, void *slot) {
    table_reset(field->table, slot);
}

static json_t *struct_describe(const Field *field, json_t *definitions) {
    return table_reference(field->table, definitions);
}

const FieldType GROUP_FIELD = {"group", group_read, group_reset, .describe = struct_describe};

// `true` stands for the struct's defaults, and `false` for its absence.
static bool optional_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (json_is_false(json)) {
        return true;
    }
    void *value = arena_alloc(reader->arena, 1, field->table->size);
    *(void **)slot = value;
    table_reset(field->table, value);
    json_t *empty = json_is_true(json) ? json_object() : NULL;
    bool read = table_read(reader, field->table, empty ? empty : json, value);
    json_decref(empty);
    return read;
}

static json_t *optional_write(const Field *field, const void *slot) {
    const void *value = *(const void *const *)slot;
    return value ? table_write(field->table, value) : NULL;
}

static Span optional_span(const Field *field, UNUSED const void *slot) {
    return (Span){1, field->table->size, field->table};
}

const FieldType OPTIONAL_FIELD = {"optional",     optional_read,   NULL,
                                  optional_write, struct_describe, optional_span};

static bool list_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (!json_is_array(json)) {
        return REFUSE_VALUE(reader, field->name, "a list in [ ]", json);
    }
    size_t count = json_array_size(json);
    size_t size = field->table->size;
    if (field->max > 0 && (double)count > field->max) {
        return REFUSE(reader, "\"%s\" has %zu entries, and the limit is %g", field->name, count,
                      field->max);
    }
    reader->list_bytes += count * size;
    if (reader->list_bytes > MAX_LIST_BYTES) {
        return REFUSE(reader, "the scene's lists are too long: the limit is %zu entries like these",
                      MAX_LIST_BYTES / size);
    }
    char *items = arena_alloc(reader->arena, count, size);
    memcpy(slot, &(AnyList){items, count}, sizeof(AnyList));
    for (size_t i = 0; i < count; i++) {
        table_reset(field->table, items + i * size);
        if (!table_read(reader, field->table, json_array_get(json, i), items + i * size)) {
            error_locate(reader->error, "/%zu", i);
            return false;
        }
    }
    return true;
}

static json_t *list_describe(const Field *field, json_t *definitions) {
    return json_pack("{ss so so*}", "type", "array", "items",
                     table_reference(field->table, definitions), "maxItems",
                     field->max > 0 ? number_to_json(field->max) : NULL);
}

Span list_span(const Field *field, const void *slot) {
    AnyList list;
    memcpy(&list, slot, sizeof list);
    return (Span){list.count, field->table ? field->table->size : sizeof(double), field->table};
}

const FieldType LIST_FIELD = {"list", list_read, .describe = list_describe, .span = list_span};
