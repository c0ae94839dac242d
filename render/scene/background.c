#include "field/messages.h"
#include "field/schema.h"
#include "scene/tables.h"

// clang-format off
#define AT(member) offsetof(Background, member)
#define SKY WHEN("type", BIT(BACKGROUND_SKY))
#define PANORAMA WHEN("type", BIT(BACKGROUND_PANORAMA))

static const Field BACKGROUND_ROWS[] = {
    {"type", &KEYWORD_FIELD, AT(type), .keywords = WORDS("color", "transparent", "sky", "panorama"),
     .help = "Follows from the other fields when it is left out."},
    {"color", &COLOR_FIELD, AT(color), .initial = {0xdfe4ea}, .help = "The one colour.",
     WHEN("type", BIT(BACKGROUND_COLOR))},
    {"zenith", &COLOR_FIELD, AT(zenith), .initial = {0x4a7fc8}, .help = "Colour overhead.", SKY},
    {"horizon", &COLOR_FIELD, AT(horizon), .initial = {0xcfdeee}, SKY,
     .help = "Colour at the horizon."},
    {"ground", &COLOR_FIELD, AT(ground), .initial = {0x8c8a84}, SKY,
     .help = "Colour below the horizon."},
    {"sun_size", &NUMBER_FIELD, AT(sun_size), .initial = {1.5}, RANGE(0, 90), .unit = "°", SKY,
     SLIDER(0, 10), .help = "Width of the sun's disc; 0 hides it."},
    {"panorama", &FILE_FIELD, AT(panorama), .required = true, PANORAMA,
     .help = "An equirectangular picture of the surroundings."},
    {"rotation", &NUMBER_FIELD, AT(rotation), .unit = "°", SLIDER(-180, 180), PANORAMA,
     .help = "Turns the panorama about Y."},
    {"intensity", &NUMBER_FIELD, AT(intensity), .initial = {1}, NOT_NEGATIVE, SLIDER(0, 4),
     .help = "Multiplies the sky or panorama.",
     WHEN("type", BIT(BACKGROUND_SKY) | BIT(BACKGROUND_PANORAMA))},
};
// clang-format on

// The first type that the first field given applies to.
static void infer_type(const json_t *json, void *value) {
    for (size_t i = 1; i < COUNT_OF(BACKGROUND_ROWS) && !is_given(json, "type"); i++) {
        if (is_given(json, BACKGROUND_ROWS[i].name)) {
            ((Background *)value)->type = __builtin_ctz(BACKGROUND_ROWS[i].when.among);
            return;
        }
    }
}

const Table BACKGROUND_TABLE = {"background", "Background", "What lies behind everything.",
                                TABLE_OF(Background, BACKGROUND_ROWS), .infer = infer_type};

static bool background_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    Background *background = slot;
    if (json_is_object(json)) {
        return table_read(reader, field->table, json, background);
    }
    Nearest nearest = {.word = json_is_string(json) ? json_string_value(json) : ""};
    nearest_consider(&nearest, "sky", "sky");
    nearest_consider(&nearest, "transparent", "transparent");
    if (nearest.found && nearest.distance == 0) {
        return keyword_read(reader, &BACKGROUND_ROWS[0], json, &background->type);
    }
    if (color_read(reader, field, json, &background->color)) {
        return true;
    }
    return nearest.found && REFUSE(reader, "unknown background \"%.60s\"; did you mean \"%s\"?",
                                   nearest.word, nearest.found);
}

static json_t *background_describe(const Field *field, json_t *definitions) {
    return json_pack("{s[oo]}", "anyOf", table_reference(field->table, definitions),
                     color_describe(field, definitions));
}

const FieldType BACKGROUND_FIELD = {"group", background_read, group_reset,
                                    .describe = background_describe};
