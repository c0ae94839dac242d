#include "scene/tables.h"

// clang-format off
#define AT(member) offsetof(Light, member)
#define FOR_TYPES(types) WHEN("type", (types))
#define LAMPS FOR_TYPES(BIT(LIGHT_POINT) | BIT(LIGHT_SPOT))

static const Field LIGHT_ROWS[] = {
    {"type", &KEYWORD_FIELD, AT(type), .initial = {LIGHT_DIRECTIONAL},
     .keywords = WORDS("ambient", "directional", "point", "spot", "environment"),
     .help = "The first directional light is the sun. An environment light shines from the whole "
             "sky."},
    {"color", &COLOR_FIELD, AT(color), .initial = {0xffffff}, .help = "Colour of the light."},
    {"intensity", &NUMBER_FIELD, AT(intensity), .initial = {1}, NOT_NEGATIVE, SLIDER(0, 10),
     .help = "Lux, where π lights a white surface fully. Candela for point and spot lights, and a "
             "factor for the environment.", .synonyms = WORDS("strength", "energy", "power")},
    {"direction", &VEC3_FIELD, AT(direction), .initial = {-1, -2, -1},
     .help = "The way the light travels. A spot points down by default.",
     FOR_TYPES(BIT(LIGHT_DIRECTIONAL) | BIT(LIGHT_SPOT)), .synonyms = WORDS("target")},
    {"shadows", &BOOLEAN_FIELD, AT(shadows),
     .help = "Whether objects cast shadows in its light, on surfaces and through fog.",
     FOR_TYPES(BIT(LIGHT_DIRECTIONAL) | BIT(LIGHT_POINT) | BIT(LIGHT_SPOT)),
     .synonyms = WORDS("cast_shadow")},
    {"position", &VEC3_FIELD, AT(position), .unit = "m", .help = "Where the lamp is.", LAMPS},
    {"range", &NUMBER_FIELD, AT(range), .unset = "unlimited", POSITIVE, .unit = "m", LAMPS,
     LOG_SLIDER(1, 1000), .help = "The lamp fades to nothing at this distance.",
     .synonyms = WORDS("distance")},
    {"inner_angle", &NUMBER_FIELD, AT(inner_angle), RANGE(0, 90), .unit = "°", SLIDER(0, 90),
     .help = "From the axis to where the cone starts to fade.", FOR_TYPES(BIT(LIGHT_SPOT))},
    {"outer_angle", &NUMBER_FIELD, AT(outer_angle), .initial = {45}, RANGE(0, 90), .unit = "°",
     .above_min = true, SLIDER(1, 90), .help = "From the axis to the cone's edge.",
     FOR_TYPES(BIT(LIGHT_SPOT)), .synonyms = WORDS("angle")},
    {"panorama", &FILE_FIELD, AT(panorama), .unset = "the background's sky, or a daylight sky",
     .help = "An equirectangular picture of the surroundings.", FOR_TYPES(BIT(LIGHT_ENVIRONMENT))},
    {"studio", &BOOLEAN_FIELD, AT(studio), .excludes = WORDS("panorama"),
     .help = "Grey walls and soft boxes, in place of the sky.",
     FOR_TYPES(BIT(LIGHT_ENVIRONMENT))},
    {"rotation", &NUMBER_FIELD, AT(rotation), .unit = "°", SLIDER(-180, 180),
     .help = "Turns the panorama about Y.", FOR_TYPES(BIT(LIGHT_ENVIRONMENT))},
};
// clang-format on

static bool check_light(Reader *reader, const json_t *json, void *value) {
    Light *light = value;
    if (light->type == LIGHT_SPOT && !is_given(json, "direction")) {
        light->direction = (Vec3){0, -1, 0};
    }
    if (vec3_length(light->direction) < 1 / FIELD_LARGEST) {
        return REFUSE_AT(reader, "direction",
                         "\"direction\" cannot be zero; [0, -1, 0] shines straight down");
    }
    return order_check(reader, json, "inner_angle", light->inner_angle, "outer_angle",
                       light->outer_angle);
}

const Table LIGHT_TABLE = {"light", "Light", "A light, in the units of glTF and three.js.",
                           TABLE_OF(Light, LIGHT_ROWS), .check = check_light};

bool lights_check(Reader *reader, const Lights *lights) {
    unsigned seen = 0;
    int shadow_slots = 0;
    for (size_t i = 0; i < lights->count; i++) {
        const Light *light = &lights->items[i];
        shadow_slots += light->type == LIGHT_DIRECTIONAL && (light->shadows || !shadow_slots);
        if (shadow_slots > MAX_SHADOWING_SUNS) {
            return REFUSE_AT(reader, arena_printf(reader->arena, "lights/%zu/shadows", i),
                             "besides the first, at most %d directional lights cast shadows",
                             MAX_SHADOWING_SUNS - 1);
        }
        if (seen & BIT(light->type) && light->type == LIGHT_ENVIRONMENT) {
            return REFUSE_AT(reader, arena_printf(reader->arena, "lights/%zu/type", i),
                             "a scene has at most one environment light");
        }
        seen |= BIT(light->type);
    }
    return true;
}
