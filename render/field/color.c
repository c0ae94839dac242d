// Colours: sRGB in JSON, linear light in structs.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/vector.h"
#include "field/css_colors.h"
#include "field/messages.h"
#include "field/types.h"

#define COLOR_FORMS "\"#rrggbb\", \"#rgb\", a CSS colour name or [r, g, b] from 0 to 1"

static const Color UNSET = {NAN, NAN, NAN};

Color color_from_rgb(unsigned rgb) {
    return (Color){srgb_to_linear((rgb >> 16 & 0xff) / 255.0),
                   srgb_to_linear((rgb >> 8 & 0xff) / 255.0), srgb_to_linear((rgb & 0xff) / 255.0)};
}

// 0 unless the whole text is hexadecimal.
static size_t count_hex_digits(const char *text) {
    size_t count = strspn(text, "0123456789abcdefABCDEF");
    return text[count] ? 0 : count;
}

static bool read_hex(Reader *reader, const Field *field, const json_t *json, Color *color) {
    const char *digits = json_string_value(json) + 1;
    size_t count = count_hex_digits(digits);
    if (count == 4 || count == 8) {
        return REFUSE(reader, "\"#%s\" has alpha, which a colour cannot; give \"#%.*s\"", digits,
                      (int)(count / 4 * 3), digits);
    }
    if (count != 3 && count != 6) {
        return REFUSE_VALUE(reader, field->name, COLOR_FORMS, json);
    }
    unsigned rgb = (unsigned)strtoul(digits, NULL, 16);
    if (count == 3) {
        rgb = ((rgb & 0xf00) << 8 | (rgb & 0xf0) << 4 | (rgb & 0xf)) * 0x11;
    }
    *color = color_from_rgb(rgb);
    return true;
}

static bool read_name(Reader *reader, const Field *field, const char *name, Color *color) {
    for (const CssColor *css = CSS_COLORS; css->name; css++) {
        if (css->name[0] == tolower((unsigned char)name[0]) && same_word(css->name, name)) {
            *color = color_from_rgb(css->rgb);
            return true;
        }
    }
    Nearest nearest = {.word = name};
    for (const CssColor *css = CSS_COLORS; css->name; css++) {
        nearest_consider(&nearest, css->name, css->name);
    }
    const char *digits = strncmp(name, "0x", 2) == 0 ? name + 2 : name;
    if (count_hex_digits(digits) == 3 || count_hex_digits(digits) == 6) {
        nearest.found = arena_printf(reader->arena, "#%s", digits);
    }
    return REFUSE(
        reader, "\"%s\" must be " COLOR_FORMS ", not \"%.60s\"%s", field->name, name,
        nearest.found ? arena_printf(reader->arena, "; did you mean \"%s\"?", nearest.found) : "");
}

static bool read_parts(Reader *reader, const Field *field, const json_t *json, Color *color) {
    double parts[3] = {0};
    if (!numbers_read(reader, &(Field){.name = field->name, NOT_NEGATIVE}, json, 3, parts)) {
        return false;
    }
    double largest = greater(parts[0], greater(parts[1], parts[2]));
    if (largest >= 2 && largest <= 255) {
        return REFUSE(reader,
                      "the parts of \"%s\" run from 0 to 1; if these run to 255, give "
                      "\"#%02lx%02lx%02lx\"",
                      field->name, lround(parts[0]), lround(parts[1]), lround(parts[2]));
    }
    if (largest > 1) {
        return REFUSE(reader, "the parts of \"%s\" run from 0 to 1, not to %g", field->name,
                      largest);
    }
    *color = (Color){srgb_to_linear(parts[0]), srgb_to_linear(parts[1]), srgb_to_linear(parts[2])};
    return true;
}

bool color_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (json_is_string(json)) {
        const char *text = json_string_value(json);
        return text[0] == '#' ? read_hex(reader, field, json, slot)
                              : read_name(reader, field, text, slot);
    }
    return json_array_size(json) == 3 ? read_parts(reader, field, json, slot)
                                      : REFUSE_VALUE(reader, field->name, COLOR_FORMS, json);
}

void color_reset(const Field *field, void *slot) {
    *(Color *)slot = field->unset ? UNSET : color_from_rgb((unsigned)field->initial[0]);
}

// In hexadecimal where that is exact.
json_t *color_write(UNUSED const Field *field, const void *slot) {
    const Color *color = slot;
    if (isnan(color->r)) {
        return NULL;
    }
    double parts[] = {linear_to_srgb(color->r), linear_to_srgb(color->g), linear_to_srgb(color->b)};
    unsigned rgb = 0;
    bool exact = true;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        rgb = rgb << 8 | (unsigned)lround(parts[i] * 255);
        exact = exact && fabs(parts[i] * 255 - (rgb & 0xff)) < 1e-9;
    }
    return exact ? json_sprintf("#%06x", rgb) : json_pack("[fff]", parts[0], parts[1], parts[2]);
}

json_t *color_describe(UNUSED const Field *field, UNUSED json_t *definitions) {
    json_t *schema = numbers_describe(&(Field){RANGE(0, 1)}, 3, 3);
    json_object_update_new(schema, json_pack("{s[ss] ss}", "type", "string", "array", "pattern",
                                             "^(#([0-9a-fA-F]{3}){1,2}|[a-zA-Z]+)$"));
    return schema;
}

const FieldType COLOR_FIELD = {"color", color_read, color_reset, color_write, color_describe, NULL};

static bool auto_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (json_is_string(json) && same_word(json_string_value(json), "auto")) {
        *(Color *)slot = UNSET;
        return true;
    }
    return color_read(reader, field, json, slot);
}

static json_t *auto_write(const Field *field, const void *slot) {
    json_t *json = color_write(field, slot);
    return json ? json : json_string("auto");
}

static json_t *auto_describe(const Field *field, json_t *definitions) {
    json_t *schema = color_describe(field, definitions);
    json_object_set_new(schema, "x-auto", json_true());
    return schema;
}

const FieldType COLOR_OR_AUTO_FIELD = {"color",    auto_read,     color_reset,
                                       auto_write, auto_describe, NULL};
