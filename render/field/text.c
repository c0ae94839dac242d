// Names of things and of files.
#include <limits.h>
#include <string.h>

#include "field/messages.h"
#include "field/types.h"

static bool text_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (!json_is_string(json)) {
        return REFUSE_VALUE(reader, field->name, "text in quotes", json);
    }
    *(const char **)slot =
        arena_copy(reader->arena, json_string_value(json), json_string_length(json) + 1);
    return true;
}

static json_t *text_describe(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss}", "type", "string");
}

static Span text_span(UNUSED const Field *field, const void *slot) {
    return (Span){.count = strlen(*(const char *const *)slot) + 1, .size = 1};
}

const FieldType TEXT_FIELD = {"text", text_read, .describe = text_describe, .span = text_span};

static bool file_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (json_string_length(json) == 0) {
        return REFUSE_VALUE(reader, field->name, "an asset id, a data: URI or a file's name", json);
    }
    return text_read(reader, field, json, slot);
}

const FieldType FILE_FIELD = {"file", file_read, .describe = text_describe, .span = text_span};

static bool name_or_index_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (!json_is_number(json)) {
        return text_read(reader, field, json, slot);
    }
    int index = 0;
    if (!INTEGER_FIELD.read(reader, &(Field){.name = field->name, RANGE(0, INT_MAX)}, json,
                            &index)) {
        return false;
    }
    *(const char **)slot = arena_printf(reader->arena, "%d", index);
    return true;
}

static json_t *name_or_index_describe(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{s[ss]}", "type", "string", "integer");
}

const FieldType NAME_OR_INDEX_FIELD = {"text", name_or_index_read,
                                       .describe = name_or_index_describe, .span = text_span};
