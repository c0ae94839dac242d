// The kinds of field that engines need.
#include "scene/engines/native.h"

#include "field/wording.h"

// The engine was chosen before its table is read.
static bool engine_name_read(UNUSED Reader *reader, UNUSED const Field *field,
                             UNUSED const json_t *json, UNUSED void *slot) {
    return true;
}

const FieldType ENGINE_FIELD = {"keyword", engine_name_read, .describe = keyword_describe};

static bool enabled_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    bool enabled = true;
    bool read = BOOLEAN_FIELD.read(reader, field, json, &enabled);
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

static Paint make_paint(const Field *field, const double *parts, double alpha) {
    Color color = {parts[0], parts[1], parts[2]};
    if (field->type == &SRGB_PAINT_FIELD) {
        color = (Color){srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
    }
    return (Paint){color, alpha};
}

// A new reference: {"r", "g", "b", "a"} in either letter case, as a list. NULL for other objects.
static json_t *list_of_parts(const json_t *object) {
    json_t *list = json_array();
    const char *const *keys =
        is_given(object, "R") ? WORDS("R", "G", "B", "A") : WORDS("r", "g", "b", "a");
    for (; *keys && is_given(object, *keys); keys++) {
        json_array_append(list, json_object_get(object, *keys));
    }
    if (json_array_size(list) < 3 || json_array_size(list) != json_object_size(object)) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static bool read_parts(Reader *reader, const Field *field, const json_t *list, Paint *paint) {
    double parts[4] = {[3] = 1};
    Field range = {.name = field->name, RANGE(0, field->type == &SRGB_PAINT_FIELD ? 1 : 1e6)};
    if (!numbers_read(reader, &range, list, json_array_size(list) == 4 ? 4 : 3, parts)) {
        return false;
    }
    *paint = make_paint(field, parts, parts[3]);
    return parts[3] <= 1 || REFUSE(reader, "the alpha of \"%s\" must be at most 1", field->name);
}

static bool paint_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    Paint *paint = slot;
    paint->alpha = 1;
    if (json_is_number(json)) {
        int rgb = 0;
        bool read = INTEGER_FIELD.read(reader, &(Field){.name = field->name, RANGE(0, 0xffffff)},
                                       json, &rgb);
        paint->color = color_from_rgb((unsigned)rgb);
        return read;
    }
    if (json_is_array(json)) {
        return read_parts(reader, field, json, paint);
    }
    json_t *list = list_of_parts(json);
    bool read = list ? read_parts(reader, field, list, paint)
                     : color_read(reader, field, json, &paint->color);
    json_decref(list);
    return read;
}

static void paint_reset(const Field *field, void *slot) {
    *(Paint *)slot = make_paint(field, field->initial, 1);
}

// Only ever the default, for the schema.
static json_t *paint_write(const Field *field, UNUSED const void *slot) {
    return json_pack("[ooo]", number_to_json(field->initial[0]), number_to_json(field->initial[1]),
                     number_to_json(field->initial[2]));
}

static json_t *paint_describe(const Field *field, json_t *definitions) {
    json_t *schema = color_describe(field, definitions);
    json_object_update_new(schema, numbers_describe(&(Field){NOT_NEGATIVE}, 3, 4));
    json_object_update_new(schema,
                           json_pack("{s[ssss] sb}", "type", "string", "array", "integer", "object",
                                     "x-linear", field->type == &LINEAR_PAINT_FIELD));
    return schema;
}

const FieldType SRGB_PAINT_FIELD = {"color",     paint_read,     paint_reset,
                                    paint_write, paint_describe, NULL};
const FieldType LINEAR_PAINT_FIELD = {"color",     paint_read,     paint_reset,
                                      paint_write, paint_describe, NULL};

bool trio_translate(Reader *reader, const json_t *json, Native *native, const char *start_key,
                    const char *end_key) {
    static const FogMode MODES[] = {FOG_LINEAR, FOG_EXP, FOG_EXP2};
    FogLayer *layer = &native->layer;
    layer->mode = MODES[native->mode];
    layer->sky = 0;
    return layer->mode != FOG_LINEAR ||
           order_check(reader, json, start_key, layer->start, end_key, layer->end);
}
