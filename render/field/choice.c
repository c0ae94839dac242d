// Booleans and keywords.
#include "field/messages.h"
#include "field/schema.h"
#include "field/types.h"

static bool boolean_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    *(bool *)slot = json_is_true(json);
    return json_is_boolean(json) || REFUSE_VALUE(reader, field->name, "true or false", json);
}

static void boolean_reset(const Field *field, void *slot) {
    *(bool *)slot = field->initial[0] != 0;
}

static json_t *boolean_write(UNUSED const Field *field, const void *slot) {
    return json_boolean(*(const bool *)slot);
}

static json_t *boolean_describe(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss}", "type", "boolean");
}

const FieldType BOOLEAN_FIELD = {"boolean",     boolean_read,     boolean_reset,
                                 boolean_write, boolean_describe, NULL};

static bool toggle_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    bool on = false;
    bool read = boolean_read(reader, field, json, &on);
    *(int *)slot = on ? 2 : 1;
    return read;
}

const FieldType TOGGLE_FIELD = {"boolean", toggle_read, .describe = boolean_describe};

static bool names_keyword(const Field *field, int index, const json_t *json) {
    if (json_is_string(json)) {
        return same_word(json_string_value(json), field->keywords[index]);
    }
    return field->codes && json_is_number(json) && json_number_value(json) == field->codes[index];
}

bool keyword_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    for (int i = 0; field->keywords[i]; i++) {
        if (names_keyword(field, i, json)) {
            *(int *)slot = i;
            return true;
        }
    }
    const char *choices = quote_words(reader, field->keywords, ~0U);
    if (!json_is_string(json)) {
        return REFUSE_VALUE(reader, field->name, choices, json);
    }
    Nearest nearest = {.word = json_string_value(json)};
    for (const char *const *keyword = field->keywords; *keyword; keyword++) {
        nearest_consider(&nearest, *keyword, *keyword);
    }
    for (const char *const *pair = field->mistakes; pair && *pair; pair += 2) {
        nearest.found = same_word(pair[0], nearest.word) ? pair[1] : nearest.found;
    }
    return REFUSE(
        reader, "\"%s\" must be %s, not \"%.60s\"%s", field->name, choices, nearest.word,
        nearest.found ? arena_printf(reader->arena, "; did you mean \"%s\"?", nearest.found) : "");
}

void keyword_reset(const Field *field, void *slot) {
    *(int *)slot = (int)field->initial[0];
}

json_t *keyword_write(const Field *field, const void *slot) {
    return json_string(field->keywords[*(const int *)slot]);
}

json_t *keyword_describe(const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss so}", "type", "string", "enum", words_to_json(field->keywords, ~0U));
}

const FieldType KEYWORD_FIELD = {"keyword",     keyword_read,     keyword_reset,
                                 keyword_write, keyword_describe, NULL};
