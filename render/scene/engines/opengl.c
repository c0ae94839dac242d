// Fixed-function OpenGL's glFog.
#include "scene/engines/native.h"

// clang-format off
#define GL_NAME(name) .help = "`" name "`.", .synonyms = WORDS(name)

static const Field ROWS[] = {
    ENGINE_ROW("opengl"),
    {"mode", &CONSTANT_FIELD, AT(mode), .initial = {FIXED_EXP}, GL_NAME("GL_FOG_MODE"),
     .keywords = WORDS("GL_LINEAR", "GL_EXP", "GL_EXP2"), .codes = CODES(0x2601, 0x800, 0x801)},
    {"color", &SRGB_RGBA_FIELD, AT(fog_color), GL_NAME("GL_FOG_COLOR")},
    {"density", &NUMBER_FIELD, AT(layer.density), .initial = {1}, DENSITY,
     GL_NAME("GL_FOG_DENSITY"), USED_BY("mode", FIXED_DENSE)},
    {"start", &NUMBER_FIELD, AT(layer.start), METRES, GL_NAME("GL_FOG_START"),
     USED_BY("mode", BIT(FIXED_LINEAR))},
    {"end", &NUMBER_FIELD, AT(layer.end), .initial = {1}, METRES, GL_NAME("GL_FOG_END"),
     USED_BY("mode", BIT(FIXED_LINEAR))},
};
// clang-format on

static bool translate(Reader *reader, const json_t *json, void *value) {
    Native *native = value;
    native->layer.distance = FOG_DISTANCE_PLANAR;
    native->layer.space = FOG_SPACE_SRGB;
    return fixed_function_translate(reader, json, native, "start", "end");
}

const Table OPENGL_TABLE = {"engine_opengl", "OpenGL", "Fixed-function `glFog`.",
                            TABLE_OF(Native, ROWS), .check = translate};
