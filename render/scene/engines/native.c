// The kinds of field that engines need.
#include "scene/engines/native.h"

#include "field/messages.h"

// The engine was chosen before its table is read.
static bool engine_name_read(UNUSED Reader *reader, UNUSED const Field *field,
                             UNUSED const json_t *json, UNUSED void *slot) {
    return true;
}

const FieldType ENGINE_FIELD = {"keyword", engine_name_read, .describe = keyword_describe};

// Unity's files have 0 and 1.
static bool enabled_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    double number = json_is_number(json) ? json_number_value(json) : NAN;
    bool enabled = number == 1;
    bool read = enabled || number == 0 || BOOLEAN_FIELD.read(reader, field, json, &enabled);
    *(bool *)slot = !enabled;
    return read;
}

static json_t *enabled_write(UNUSED const Field *field, const void *slot) {
    return json_boolean(!*(const bool *)slot);
}

static json_t *enabled_describe(const Field *field, json_t *definitions) {
    return BOOLEAN_FIELD.describe(field, definitions);
}

const FieldType ENABLED_FIELD = {"boolean", enabled_read, .write = enabled_write,
                                 .describe = enabled_describe};

static bool switch_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    bool disabled = false, read = enabled_read(reader, field, json, &disabled);
    *(bool *)slot = !disabled;
    return read;
}

static json_t *switch_write(UNUSED const Field *field, const void *slot) {
    return json_boolean(*(const bool *)slot);
}

const FieldType SWITCH_FIELD = {"boolean", switch_read, .write = switch_write,
                                .describe = enabled_describe};

static bool absent_read(Reader *reader, const Field *field, const json_t *json, UNUSED void *slot) {
    return json_is_false(json) || (json_is_number(json) && json_number_value(json) == 0) ||
           REFUSE(reader, "\"%s\" is not translated; it can only be false or 0", field->name);
}

static json_t *absent_describe(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{s[{sb} {si}]}", "anyOf", "const", false, "const", 0);
}

const FieldType ABSENT_FIELD = {"boolean", absent_read, .describe = absent_describe};

bool constant_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    for (const char *scope = strpbrk(word, ".:"); scope; scope = strpbrk(word, ".:")) {
        word = scope + 1;
    }
    for (int i = 0; field->keywords[i]; i++) {
        const char *bare = strrchr(field->keywords[i], '_');
        if (same_word(word, field->keywords[i]) || (bare && same_word(word, bare))) {
            *(int *)slot = i;
            return true;
        }
    }
    return keyword_read(reader, field, json, slot);
}

const FieldType CONSTANT_FIELD = {"keyword",     constant_read,    keyword_reset,
                                  keyword_write, keyword_describe, NULL};

bool fixed_function_translate(Reader *reader, const json_t *json, Native *native,
                              const char *start_key, const char *end_key) {
    static const FogMode MODES[] = {FOG_LINEAR, FOG_EXP, FOG_EXP2};
    FogLayer *layer = &native->layer;
    layer->mode = MODES[native->mode];
    layer->sky = 0;
    return layer->mode != FOG_LINEAR ||
           order_check(reader, json, start_key, layer->start, end_key, layer->end);
}
