// Colours in the forms that engines' code and scene files have.
#include "field/messages.h"
#include "scene/engines/native.h"

static EngineColor make_color(const double *parts, double alpha, bool is_srgb) {
    Color color = {parts[0], parts[1], parts[2]};
    if (is_srgb) {
        color = (Color){srgb_to_linear(color.r), srgb_to_linear(color.g), srgb_to_linear(color.b)};
    }
    return (EngineColor){color, alpha};
}

static bool read_parts(Reader *reader, const Field *field, const json_t *list, EngineColor *rgba) {
    double parts[4] = {[3] = 1};
    bool is_srgb = field->type == &SRGB_RGBA_FIELD;
    double brightest = field->max > 0 ? field->max : 1e6;
    Field range = {.name = field->name, RANGE(0, is_srgb ? 1 : brightest)};
    if (!numbers_read(reader, &range, list, json_array_size(list) == 4 ? 4 : 3, parts)) {
        return false;
    }
    *rgba = make_color(parts, parts[3], is_srgb);
    return parts[3] <= 1 || REFUSE(reader, "the alpha of \"%s\" must be at most 1", field->name);
}

// A new reference: {"r", "g", "b", "a"} or {"red", ...} as a list. NULL for other objects.
static json_t *list_from_object(const json_t *object) {
    static const char *const KEYS[][4] = {
        {"r", "g", "b", "a"}, {"R", "G", "B", "A"}, {"red", "green", "blue", "alpha"}};
    size_t parts = json_object_size(object) - is_given(object, "isColor"); // three.js's type tag
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        json_t *list = json_array();
        for (size_t c = 0; c < 4 && is_given(object, KEYS[i][c]); c++) {
            json_array_append(list, json_object_get(object, KEYS[i][c]));
        }
        if (json_array_size(list) >= 3 && json_array_size(list) == parts) {
            return list;
        }
        json_decref(list);
    }
    return NULL;
}

// Likewise from Godot's "Color(0.5, 0.6, 0.7, 1)" and Unreal's "(R=0.5,G=0.6,B=0.7,A=1)".
static json_t *list_from_text(const char *text, Arena *arena) {
    bool is_godot = strncmp(text, "Color(", strlen("Color(")) == 0;
    if (!is_godot && strncmp(text, "(R=", strlen("(R=")) != 0) {
        return NULL;
    }
    char *list = arena_printf(arena, "%s", strchr(text, '('));
    const char *next_key = "RGBA";
    for (char *at = list; *at; at++) {
        if (*at == *next_key && at[1] == '=') {
            memset(at, ' ', 2);
            next_key++;
        } else if (*at == '(' || *at == ')') {
            *at = *at == '(' ? '[' : ']';
        }
    }
    return json_loads(list, 0, NULL);
}

// "0xrrggbb", or "#rrggbb" and "#rrggbbaa" with or without the "#". False for other text.
static bool read_hex(const char *text, EngineColor *rgba) {
    bool is_literal = strncmp(text, "0x", 2) == 0;
    text += is_literal ? 2 : *text == '#';
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (text[digits] || (digits != 6 && (digits != 8 || is_literal))) {
        return false;
    }
    unsigned value = (unsigned)strtoul(text, NULL, 16);
    *rgba = digits == 6 ? (EngineColor){color_from_rgb(value), 1}
                        : (EngineColor){color_from_rgb(value >> 8), (value & 0xff) / 255.0};
    return true;
}

// {"Srgba": {...}} or {"LinearRgba": {...}}, as Bevy serialises a colour.
static bool read_tagged(Reader *reader, const Field *field, const json_t *json, EngineColor *rgba) {
    bool is_srgb = is_given(json, "Srgba");
    Field tagged = {is_srgb ? "Srgba" : "LinearRgba",
                    is_srgb ? &SRGB_RGBA_FIELD : &LINEAR_RGBA_FIELD, .offset = 0};
    return is_given(json, tagged.name) ? field_read(reader, &tagged, json, rgba)
                                       : color_read(reader, field, json, &rgba->color);
}

static bool rgba_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    EngineColor *rgba = slot;
    rgba->alpha = 1;
    if (json_is_number(json)) {
        int rgb = 0;
        bool read = INTEGER_FIELD.read(reader, &(Field){.name = field->name, RANGE(0, 0xffffff)},
                                       json, &rgb);
        rgba->color = color_from_rgb((unsigned)rgb);
        return read;
    }
    if (json_is_array(json)) {
        return read_parts(reader, field, json, rgba);
    }
    if (json_object_size(json) == 1) {
        return read_tagged(reader, field, json, rgba);
    }
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    json_t *list = *text ? list_from_text(text, reader->arena) : list_from_object(json);
    bool read = list ? read_parts(reader, field, list, rgba)
                     : read_hex(text, rgba) || color_read(reader, field, json, &rgba->color);
    json_decref(list);
    return read;
}

static void rgba_reset(const Field *field, void *slot) {
    *(EngineColor *)slot = make_color(field->initial, 1, field->type == &SRGB_RGBA_FIELD);
}

// As a list in the field's own space, without the digits that the way to linear and back adds.
static json_t *rgba_write(const Field *field, const void *slot) {
    const Color *color = &((const EngineColor *)slot)->color;
    const double parts[] = {color->r, color->g, color->b};
    json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        double part = field->type == &LINEAR_RGBA_FIELD ? parts[i] : linear_to_srgb(parts[i]);
        json_array_append_new(list, number_to_json(round(part * 1e9) / 1e9));
    }
    return list;
}

static json_t *rgba_describe(const Field *field, json_t *definitions) {
    json_t *schema = color_describe(field, definitions);
    json_object_update_new(schema, numbers_describe(&(Field){NOT_NEGATIVE}, 3, 4));
    json_object_update_new(schema,
                           json_pack("{s[ssss] sb}", "type", "string", "array", "integer", "object",
                                     "x-linear", field->type == &LINEAR_RGBA_FIELD));
    return schema;
}

const FieldType SRGB_RGBA_FIELD = {"color", rgba_read, rgba_reset, rgba_write, rgba_describe, NULL};
const FieldType LINEAR_RGBA_FIELD = {"color",    rgba_read,     rgba_reset,
                                     rgba_write, rgba_describe, NULL};
