// Unity's three render pipelines.
#include "scene/engines/native.h"

enum { SPACE_GAMMA, SPACE_LINEAR };
enum { CONSTANT_COLOR, SKY_COLOR };

// clang-format off
#define RENDER_SETTINGS_ROWS                                                                       \
    {"fogMode", &CONSTANT_FIELD, AT(mode), .initial = {FIXED_EXP2}, .codes = CODES(1, 2, 3),       \
     .keywords = WORDS("Linear", "Exponential", "ExponentialSquared"), .help = "The formula."},    \
    {"fogColor", &SRGB_RGBA_FIELD, AT(fog_color), .initial = {0.5, 0.5, 0.5},                      \
     .help = "Colour of the fog."},                                                                \
    {"fogDensity", &NUMBER_FIELD, AT(layer.density), .initial = {0.01}, DENSITY,                   \
     .help = "How fast it thickens.", USED_BY("fogMode", FIXED_DENSE)},                            \
    {"fogStartDistance", &NUMBER_FIELD, AT(layer.start), METRES,                                   \
     .help = "Depth at which it begins.", USED_BY("fogMode", BIT(FIXED_LINEAR)),                   \
     .synonyms = WORDS("LinearFogStart")},                                                         \
    {"fogEndDistance", &NUMBER_FIELD, AT(layer.end), .initial = {300}, METRES,                     \
     .help = "Depth at which it hides everything.", USED_BY("fogMode", BIT(FIXED_LINEAR)),         \
     .synonyms = WORDS("LinearFogEnd")},                                                           \
    {"colorSpace", &CONSTANT_FIELD, AT(variant), .initial = {SPACE_LINEAR}, .codes = CODES(0, 1),  \
     .keywords = WORDS("Gamma", "Linear"), .help = "The project's colour space."},                 \
    {"nearClipPlane", &NUMBER_FIELD, AT(layer.start_distance), .initial = {0.3}, NOT_NEGATIVE,     \
     .unit = "m", SLIDER(0, 10), .help = "The camera's near plane, from which Unity measures depth."},        \
    ENABLED_ROW("fog")

static const Field BUILT_IN_ROWS[] = {ENGINE_ROW("unity"), RENDER_SETTINGS_ROWS};
static const Field URP_ROWS[] = {ENGINE_ROW("unity_urp"), RENDER_SETTINGS_ROWS};

static const Field HDRP_ROWS[] = {
    ENGINE_ROW("unity_hdrp"),
    {"meanFreePath", &NUMBER_FIELD, AT(layer.density), .initial = {400}, RANGE(1, FIELD_LARGEST),
     .unit = "m", LOG_SLIDER(1, 10000), .help = "Fog Attenuation Distance in the editor.",
     .synonyms = WORDS("fogAttenuationDistance")},
    {"baseHeight", &NUMBER_FIELD, AT(layer.base), .unit = "m", SLIDER(-100, 100),
     .help = "The fog is even below this height."},
    {"maximumHeight", &NUMBER_FIELD, AT(maximum_height), .initial = {50}, METRES,
     .help = "A thousandth of the density is left at this height."},
    {"maxFogDistance", &NUMBER_FIELD, AT(layer.sky_distance), .initial = {5000}, POSITIVE,
     .unit = "m", LOG_SLIDER(10, 50000), .help = "How far away the sky is."},
    {"colorMode", &CONSTANT_FIELD, AT(mode), .initial = {SKY_COLOR}, .codes = CODES(0, 1),
     .keywords = WORDS("ConstantColor", "SkyColor"),
     .help = "SkyColor takes the horizon's colour. With `color` it is ConstantColor."},
    {"color", &LINEAR_RGBA_FIELD, AT(fog_color), .initial = {0.5, 0.5, 0.5},
     .help = "Colour of the fog.", USED_BY("colorMode", BIT(CONSTANT_COLOR))},
    ENABLED_ROW("enabled"),
    VOLUMETRIC_ROW("enableVolumetricFog"),
    ALBEDO_ROW("albedo", &SRGB_RGBA_FIELD),
    ANISOTROPY_ROW("anisotropy", 0),
    {"depthExtent", &NUMBER_FIELD, AT(volumetric.distance), .initial = {64}, POSITIVE, .unit = "m",
     SLIDER(1, 1000), .help = "Volumetric Fog Distance in the editor.", .advanced = true,
     .synonyms = WORDS("volumetricFogDistance")},
    {"globalLightProbeDimmer", &NUMBER_FIELD, AT(volumetric.scattering.ambient), .initial = {1},
     FRACTION, .help = "Multiplies ambient light in it.", .advanced = true},
};
// clang-format on

static bool translate_render_settings(Reader *reader, const json_t *json, void *value) {
    Native *native = value;
    native->layer.distance = FOG_DISTANCE_PLANAR;
    native->layer.space = native->variant == SPACE_GAMMA ? FOG_SPACE_SRGB : FOG_SPACE_LINEAR;
    return fixed_function_translate(reader, json, native, "fogStartDistance", "fogEndDistance");
}

static void infer_color_mode(const json_t *json, void *value) {
    if (!is_given(json, "colorMode") && is_given(json, "color")) {
        ((Native *)value)->mode = CONSTANT_COLOR;
    }
}

static bool translate_hdrp(UNUSED Reader *reader, UNUSED const json_t *json, void *value) {
    Native *native = value;
    FogLayer *layer = &native->layer;
    layer->mode = FOG_HEIGHT;
    layer->constant_below = true;
    layer->density = 1 / layer->density;
    // HDRP keeps the layer a centimetre deep at least.
    layer->falloff = log(1000) / greater(native->maximum_height - layer->base, 0.01);
    if (native->mode == SKY_COLOR) {
        layer->color = (Color){NAN, NAN, NAN};
    }
    return true;
}

const Table UNITY_TABLE = {"engine_unity", "Unity, built-in pipeline", "`RenderSettings`.",
                           TABLE_OF(Native, BUILT_IN_ROWS), .check = translate_render_settings};

const Table URP_TABLE = {"engine_unity_urp", "Unity URP", "`RenderSettings`.",
                         TABLE_OF(Native, URP_ROWS), .check = translate_render_settings};

const Table HDRP_TABLE = {"engine_unity_hdrp",        "Unity HDRP",
                          "The Fog volume override.", TABLE_OF(Native, HDRP_ROWS),
                          .infer = infer_color_mode,  .check = translate_hdrp};
