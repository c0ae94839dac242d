// Unreal's ExponentialHeightFog: centimetres, and powers of two.
#include "scene/engines/native.h"

// clang-format off
#define CENTIMETRES .unit = "cm", SLIDER(0, 50000)
#define HEIGHT .unit = "cm", SLIDER(-10000, 10000)
#define FOG_DENSITY NOT_NEGATIVE, LOG_SLIDER(0.001, 2)
#define FOG_FALLOFF .initial = {0.2}, NOT_NEGATIVE, LOG_SLIDER(0.001, 2)

static const Field SECOND_ROWS[] = {
    {"FogDensity", &NUMBER_FIELD, offsetof(FogLayer, density), FOG_DENSITY,
     .help = "Density of the second layer."},
    {"FogHeightFalloff", &NUMBER_FIELD, offsetof(FogLayer, falloff), FOG_FALLOFF,
     .help = "How fast it thins upwards."},
    {"FogHeightOffset", &NUMBER_FIELD, offsetof(FogLayer, base), HEIGHT,
     .help = "Its height above the actor."},
};

static const Table SECOND_TABLE = {"unreal_second_fog", "Unreal's SecondFogData",
                                   "A second layer of the same colour.",
                                   TABLE_OF(FogLayer, SECOND_ROWS)};

static const Field ROWS[] = {
    ENGINE_ROW("unreal"),
    {"FogDensity", &NUMBER_FIELD, AT(layer.density), .initial = {0.02}, FOG_DENSITY,
     .help = "Density at the actor's height."},
    {"FogHeightFalloff", &NUMBER_FIELD, AT(layer.falloff), FOG_FALLOFF,
     .help = "How fast it thins upwards."},
    {"FogHeight", &NUMBER_FIELD, AT(layer.base), HEIGHT,
     .help = "Z of the actor's location, which is Y here."},
    {"FogInscatteringColor", &LINEAR_RGBA_FIELD, AT(fog_color), .initial = {0.447, 0.638, 1},
     .help = "Colour of the fog.",
     .synonyms = WORDS("FogInscatteringLuminance")},
    {"FogMaxOpacity", &NUMBER_FIELD, AT(layer.max_opacity), .initial = {1}, FRACTION,
     .help = "The fog never hides more than this share."},
    {"StartDistance", &NUMBER_FIELD, AT(layer.start_distance), NOT_NEGATIVE, CENTIMETRES,
     .help = "There is no fog nearer than this."},
    {"FogCutoffDistance", &NUMBER_FIELD, AT(layer.cutoff_distance), NOT_NEGATIVE, CENTIMETRES,
     .help = "What lies beyond this gets no fog; 0 for no cut-off."},
    {"SecondFogData", &GROUP_FIELD, AT(second), .table = &SECOND_TABLE, .advanced = true,
     .help = "A second layer."},
    {"DirectionalInscatteringColor", &LINEAR_RGBA_FIELD, AT(sun_color),
     .help = "Multiplies the sun's light in the glow around it.",
     .synonyms = WORDS("DirectionalInscatteringLuminance")},
    {"DirectionalInscatteringExponent", &NUMBER_FIELD, AT(sun.exponent), .initial = {4}, POSITIVE,
     SLIDER(2, 64), .help = "Tightness of that glow."},
    {"DirectionalInscatteringStartDistance", &NUMBER_FIELD, AT(sun.start_distance),
     .initial = {10000}, NOT_NEGATIVE, CENTIMETRES, .help = "No glow comes from nearer fog."},
    VOLUMETRIC_ROW("bEnableVolumetricFog"),
    ALBEDO_ROW("VolumetricFogAlbedo", &LINEAR_RGBA_FIELD),
    ANISOTROPY_ROW("VolumetricFogScatteringDistribution", 0.2),
    {"VolumetricFogExtinctionScale", &NUMBER_FIELD, AT(volumetric.density_scale), .initial = {1},
     NOT_NEGATIVE, SLIDER(0.1, 10), .help = "Multiplies its density.", .advanced = true},
    {"VolumetricFogDistance", &NUMBER_FIELD, AT(volumetric.distance), .initial = {6000}, POSITIVE,
     .unit = "cm", SLIDER(100, 50000), .help = "Where the height fog takes over from it.",
     .advanced = true},
};
// clang-format on

static const double CENTIMETRE = 0.01;

// Density and falloff are given for each 1000 cm, and the shader's integral of 2^−x lacks the
// division by ln 2, which leaves one more such factor in the density.
static void convert_profile(FogLayer *layer) {
    layer->mode = FOG_HEIGHT;
    layer->density *= M_LN2 * M_LN2 / 10;
    layer->falloff *= M_LN2 / 10;
    layer->base *= CENTIMETRE;
}

// Two profiles that thin out alike are one, which is based at the higher so that nothing overflows.
static bool merge_profiles(FogLayer *first, const FogLayer *second) {
    if (first->density > 0 && first->falloff != second->falloff) {
        return false;
    }
    double base = first->density > 0 ? greater(first->base, second->base) : second->base;
    first->falloff = second->falloff;
    first->density = first->density * exp(-first->falloff * fabs(base - first->base)) +
                     second->density * exp(-first->falloff * (base - second->base));
    first->base = base;
    return true;
}

static bool translate(Reader *reader, UNUSED const json_t *json, void *value) {
    Native *native = value;
    FogLayer *first = &native->layer;
    FogLayer *second = &native->second;
    second->base += first->base;
    convert_profile(first);
    convert_profile(second);
    native->has_second = second->density > 0 && !merge_profiles(first, second);
    if (native->has_second && first->max_opacity < 1) {
        return REFUSE_AT(reader, "FogMaxOpacity",
                         "Brume caps each layer and Unreal their sum, so \"FogMaxOpacity\" is "
                         "matched only if \"SecondFogData\" has the same \"FogHeightFalloff\"");
    }
    // The volumetric fog takes half the density, where the height fog has (ln 2)².
    native->volumetric.density_scale *= 0.5 / (M_LN2 * M_LN2);
    native->volumetric.distance *= CENTIMETRE;
    first->start_distance *= CENTIMETRE;
    first->cutoff_distance = first->cutoff_distance > 0 ? first->cutoff_distance * CENTIMETRE : NAN;
    // The glow takes the ray's mean density over a shorter length, which is the scaling rule.
    // Where the fog starts at the camera, that rule changes nothing else.
    Color glow = native->sun_color.color;
    if (first->start_distance == 0 && glow.r + glow.g + glow.b > 0) {
        first->start_rule = FOG_START_SCALE;
    }
    native->sun.start_distance = first->start_distance + native->sun.start_distance * CENTIMETRE;
    native->sun.strength = 1;
    second->start_distance = first->start_distance;
    second->start_rule = first->start_rule;
    second->cutoff_distance = first->cutoff_distance;
    return true;
}

const Table UNREAL_TABLE = {"engine_unreal", "Unreal Engine", "`ExponentialHeightFog`.",
                            TABLE_OF(Native, ROWS), .check = translate};
