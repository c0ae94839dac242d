// Filament's FogOptions.
#include "scene/engines/native.h"

// clang-format off
static const Field ROWS[] = {
    ENGINE_ROW("filament"),
    {"density", &NUMBER_FIELD, AT(layer.density), .initial = {0.1}, DENSITY,
     .help = "Extinction at `height`."},
    {"height", &NUMBER_FIELD, AT(layer.base), .unit = "m", SLIDER(-50, 50),
     .help = "The fog's floor."},
    {"heightFalloff", &NUMBER_FIELD, AT(layer.falloff), .initial = {1}, NOT_NEGATIVE, .unit = "1/m",
     LOG_SLIDER(0.001, 5), .help = "How fast it thins upwards."},
    {"color", &LINEAR_RGBA_FIELD, AT(fog_color), .initial = {1, 1, 1},
     .help = "Colour of the fog."},
    {"distance", &NUMBER_FIELD, AT(layer.start_distance), NOT_NEGATIVE, METRES,
     .help = "Distance at which it begins."},
    {"cutOffDistance", &NUMBER_FIELD, AT(layer.cutoff_distance), .unset = "no cut-off",
     ANY_DISTANCE, .unit = "m", LOG_SLIDER(1, 10000),
     .help = "What lies beyond this gets no fog."},
    {"maximumOpacity", &NUMBER_FIELD, AT(layer.max_opacity), .initial = {1}, FRACTION,
     .help = "The fog never hides more than this share."},
    {"inScatteringSize", &NUMBER_FIELD, AT(sun.exponent), .initial = {-1}, SLIDER(-1, 100),
     .help = "Tightness of the glow around the sun; 0 or less for none."},
    {"inScatteringStart", &NUMBER_FIELD, AT(sun.start_distance), NOT_NEGATIVE, METRES,
     .help = "No glow comes from nearer fog."},
    ENABLED_ROW("enabled"),
    ABSENT_ROW("fogColorFromIbl"),
};
// clang-format on

static bool translate(UNUSED Reader *reader, UNUSED const json_t *json, void *value) {
    Native *native = value;
    native->layer.mode = FOG_HEIGHT;
    native->layer.start_rule = FOG_START_SCALE;
    native->sun.strength = native->sun.exponent > 0;
    return true;
}

const Table FILAMENT_TABLE = {"engine_filament", "Filament", "`View::FogOptions`.",
                              TABLE_OF(Native, ROWS), .check = translate};
