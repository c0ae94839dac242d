// Babylon.js's scene fog.
#include "scene/engines/native.h"

enum { MODE_NONE = FIXED_EXP2 + 1 };
enum { MATERIAL_STANDARD, MATERIAL_PBR };

// PBR materials raise the transmittance itself to this power, as though it were a colour.
static const double GAMMA = 2.2;

// clang-format off
static const Field ROWS[] = {
    ENGINE_ROW("babylon"),
    {"fogMode", &CONSTANT_FIELD, AT(mode), .initial = {FIXED_EXP}, .codes = CODES(3, 1, 2, 0),
     .keywords = WORDS("FOGMODE_LINEAR", "FOGMODE_EXP", "FOGMODE_EXP2", "FOGMODE_NONE"),
     .help = "The formula."},
    {"fogColor", &SRGB_RGBA_FIELD, AT(fog_color), .initial = {0.2, 0.2, 0.3},
     .help = "Colour of the fog."},
    {"fogDensity", &NUMBER_FIELD, AT(layer.density), .initial = {0.1}, DENSITY,
     .help = "How fast it thickens.", USED_BY("fogMode", FIXED_DENSE)},
    {"fogStart", &NUMBER_FIELD, AT(layer.start), METRES, .help = "Distance at which it begins.",
     USED_BY("fogMode", BIT(FIXED_LINEAR))},
    {"fogEnd", &NUMBER_FIELD, AT(layer.end), .initial = {1000}, METRES,
     .help = "Distance at which it hides everything.", USED_BY("fogMode", BIT(FIXED_LINEAR))},
    {"material", &CONSTANT_FIELD, AT(variant), .keywords = WORDS("StandardMaterial", "PBRMaterial"),
     .help = "The class of the scene's materials: the same fog is thicker on PBR ones."},
    ENABLED_ROW("fogEnabled"),
};
// clang-format on

static bool translate(Reader *reader, const json_t *json, void *value) {
    Native *native = value;
    if (native->variant == MATERIAL_PBR) {
        native->layer.extinction = (Vec3){GAMMA, GAMMA, GAMMA};
    } else {
        native->layer.space = FOG_SPACE_SRGB;
    }
    native->disabled |= native->mode == MODE_NONE;
    return native->disabled || fixed_function_translate(reader, json, native, "fogStart", "fogEnd");
}

const Table BABYLON_TABLE = {"engine_babylon", "Babylon.js", "The fog properties of a `Scene`.",
                             TABLE_OF(Native, ROWS), .check = translate};
