// three.js's Fog and FogExp2, as WebGLRenderer draws them to the screen.
#include "scene/engines/native.h"

enum { THREE_FOG, THREE_FOG_EXP2 };

// clang-format off
static const Field ROWS[] = {
    ENGINE_ROW("three"),
    {"type", &CONSTANT_FIELD, AT(mode), .keywords = WORDS("Fog", "FogExp2"),
     .help = "The class of `scene.fog`. With `density` it is FogExp2."},
    {"color", &LINEAR_RGBA_FIELD, AT(fog_color), .initial = {1, 1, 1}, .max = 1,
     .help = "Colour of the fog. As in a `Color`, the numbers r, g and b are linear."},
    {"near", &NUMBER_FIELD, AT(layer.start), .initial = {1}, METRES,
     .help = "Depth at which it begins.", WHEN("type", BIT(THREE_FOG))},
    {"far", &NUMBER_FIELD, AT(layer.end), .initial = {1000}, METRES,
     .help = "Depth at which it hides everything.", WHEN("type", BIT(THREE_FOG))},
    {"density", &NUMBER_FIELD, AT(layer.density), .initial = {0.00025}, DENSITY,
     .help = "How fast it thickens.", WHEN("type", BIT(THREE_FOG_EXP2))},
};
// clang-format on

static void infer_type(const json_t *json, void *value) {
    if (!is_given(json, "type") && is_given(json, "density")) {
        ((Native *)value)->mode = THREE_FOG_EXP2;
    }
}

static bool translate(Reader *reader, const json_t *json, void *value) {
    Native *native = value;
    FogLayer *layer = &native->layer;
    layer->mode = native->mode == THREE_FOG ? FOG_SMOOTHSTEP : FOG_EXP2;
    layer->distance = FOG_DISTANCE_PLANAR;
    layer->space = FOG_SPACE_SRGB;
    layer->sky = 0;
    return order_check(reader, json, "near", layer->start, "far", layer->end);
}

const Table THREE_TABLE = {"engine_three",         "three.js",          "`scene.fog`.",
                           TABLE_OF(Native, ROWS), .infer = infer_type, .check = translate};
