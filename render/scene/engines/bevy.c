// Bevy's DistanceFog.
#include "scene/engines/native.h"

enum { ATMOSPHERIC = FIXED_EXP2 + 1 };

static const Table FALLOFF_TABLE;

// A variant's name, or {"Variant": {its fields}} as Rust serialises it. `slot` is the whole Native.
static bool falloff_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (json_object_size(json) != 1) {
        return constant_read(reader, field, json, slot);
    }
    void *variant = json_object_iter((json_t *)json);
    json_t *name = json_string(json_object_iter_key(variant));
    bool named = keyword_read(reader, field, name, slot);
    json_decref(name);
    if (named && !table_read(reader, &FALLOFF_TABLE, json_object_iter_value(variant), slot)) {
        error_locate(reader->error, "/%s", json_object_iter_key(variant));
        return false;
    }
    return named;
}

static const FieldType FALLOFF_FIELD = {"keyword",     falloff_read,     keyword_reset,
                                        keyword_write, keyword_describe, NULL};

// clang-format off
#define OF(variants) WHEN("falloff", (variants))

enum { FALLOFF_ROW_COUNT = 6 };

static const Field ROWS[] = {
    ENGINE_ROW("bevy"),
    {"falloff", &FALLOFF_FIELD, AT(mode),
     .keywords = WORDS("Linear", "Exponential", "ExponentialSquared", "Atmospheric"),
     .help = "The formula. Its fields stand beside it, or inside as in `{\"Linear\": {…}}`."},
    {"start", &NUMBER_FIELD, AT(layer.start), METRES, OF(BIT(FIXED_LINEAR)),
     .help = "Distance at which the fog begins."},
    {"end", &NUMBER_FIELD, AT(layer.end), .initial = {100}, METRES, OF(BIT(FIXED_LINEAR)),
     .help = "Distance at which it is thickest."},
    {"density", &NUMBER_FIELD, AT(layer.density), .initial = {0.02}, DENSITY, OF(FIXED_DENSE),
     .help = "How fast it thickens."},
    {"extinction", &SCALE_FIELD, AT(second.extinction), .initial = {0.02, 0.02, 0.02}, DENSITY,
     OF(BIT(ATMOSPHERIC)), .help = "How fast red, green and blue are lost."},
    {"inscattering", &SCALE_FIELD, AT(second.inscattering), .initial = {0.02, 0.02, 0.02}, DENSITY,
     OF(BIT(ATMOSPHERIC)), .help = "How fast they are gained."},
    {"color", &SRGB_RGBA_FIELD, AT(fog_color), .initial = {1, 1, 1},
     .help = "Colour of the fog. Its alpha multiplies the opacity."},
    {"directional_light_color", &SRGB_RGBA_FIELD, AT(sun_color),
     .help = "Multiplies the sun's light in the glow around it, as does its alpha."},
    {"directional_light_exponent", &NUMBER_FIELD, AT(sun.exponent), .initial = {8}, POSITIVE,
     LOG_SLIDER(1, 128), .help = "Tightness of that glow."},
};

static const Table FALLOFF_TABLE = {"falloff", .size = sizeof(Native), .fields = ROWS + 1,
                                    .count = FALLOFF_ROW_COUNT};
// clang-format on

// Added light is a multiple of lost light in Brume, so a little must be lost.
static const double LEAST_EXTINCTION = 1e-7;

static bool translate(Reader *reader, const json_t *json, void *value) {
    Native *native = value;
    FogLayer *layer = &native->layer;
    layer->opacity = native->fog_color.alpha;
    native->sun.strength = native->sun_color.alpha;
    if (native->mode != ATMOSPHERIC) {
        return fixed_function_translate(reader, json, native, "start", "end");
    }
    Vec3 lost = native->second.extinction;
    layer->mode = FOG_EXP;
    layer->density = 1;
    layer->sky = 0;
    layer->extinction = (Vec3){greater(lost.x, LEAST_EXTINCTION), greater(lost.y, LEAST_EXTINCTION),
                               greater(lost.z, LEAST_EXTINCTION)};
    layer->inscattering = native->second.inscattering;
    return true;
}

const Table BEVY_TABLE = {"engine_bevy", "Bevy", "`DistanceFog`.", TABLE_OF(Native, ROWS),
                          .check = translate};
