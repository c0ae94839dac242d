// What each engine's table is made of. Its rows read into a Native, straight into the layer where
// a parameter has a twin there, and its `check` finishes the translation. A row's `synonyms` are
// the engine's other names for it, and are accepted.
#pragma once

#include "scene/engines/engine.h"

// An engine's colour, which may be brighter than white.
typedef struct EngineColor {
    Color color;
    double alpha;
} EngineColor;

// An engine's volumetric fog: a medium that scatters once and dims no light, near the camera.
typedef struct Volumetric {
    bool enabled;
    EngineColor albedo;
    FogScattering scattering;
    double distance;      // in metres, once it is translated
    double density_scale; // 1; from the height fog's density to its own
    FogLayer layer;       // where it is not the near part of the height fog
    bool has_own_layer;
} Volumetric;

typedef struct Native {
    int mode; // first, so that a row for it can reach the whole struct
    int variant;
    bool disabled, has_second;
    FogLayer layer, second; // both start with a layer's defaults
    EngineColor fog_color;  // becomes the layers' colour and brightness
    FogSun sun;             // power phase; goes into the layers if it gives any light
    EngineColor sun_color;  // white
    FogPool pool;
    Volumetric volumetric; // off unless a row turns it on
    double maximum_height, far_plane;
} Native;

#define AT(member) offsetof(Native, member)
#define METRES .unit = "m", SLIDER(0, 1000)
#define DENSITY NOT_NEGATIVE, .unit = "1/m", LOG_SLIDER(0.0001, 1)

// Engines keep the parameters of every mode at once, and use those of the chosen one.
#define USED_BY(key, modes) .when = {(key), (modes), ~0U}

// clang-format off
#define ENGINE_ROW(name)                                                                           \
    {"engine", &ENGINE_FIELD, .keywords = WORDS(name), .required = true, .help = "The engine."}
#define ENABLED_ROW(name)                                                                          \
    {name, &ENABLED_FIELD, AT(disabled), .help = "`false` turns the fog off.", .advanced = true}
#define VOLUMETRIC_ROW(name)                                                                       \
    {name, &SWITCH_FIELD, AT(volumetric.enabled), .advanced = true,                                \
     .help = "Turns on the volumetric fog, which the scene's lights light."}
#define ALBEDO_ROW(name, type)                                                                     \
    {name, type, AT(volumetric.albedo), .initial = {1, 1, 1}, .advanced = true,                    \
     .help = "The share of light that the volumetric fog scatters."}
#define ANISOTROPY_ROW(name, usual)                                                                \
    {name, &NUMBER_FIELD, AT(volumetric.scattering.anisotropy), .initial = {usual}, RANGE(-1, 1),  \
     SLIDER(-0.9, 0.9), .help = "Its Henyey-Greenstein g.", .advanced = true}
#define ABSENT_ROW(name)                                                                           \
    {name, &ABSENT_FIELD, .help = "Not translated, so it must be off.", .advanced = true}
// clang-format on

extern const FieldType ENGINE_FIELD;  // no member
extern const FieldType ENABLED_FIELD; // bool, which holds the opposite
extern const FieldType SWITCH_FIELD;  // bool, which may also be written 0 or 1
extern const FieldType ABSENT_FIELD;  // no member: a feature of the engine that Brume lacks

// A keyword that may have its scope ("FogMode.Linear") or lack its prefix ("EXP" for "GL_EXP").
extern const FieldType CONSTANT_FIELD;
bool constant_read(Reader *reader, const Field *field, const json_t *json, void *slot);

// EngineColor. `initial` is three numbers. Numbers are sRGB in one; in the other they are linear,
// and may pass 1 unless the row has a `max`.
extern const FieldType SRGB_RGBA_FIELD, LINEAR_RGBA_FIELD;

extern const Table THREE_TABLE, BABYLON_TABLE, OPENGL_TABLE, UNITY_TABLE, URP_TABLE, HDRP_TABLE;
extern const Table UNREAL_TABLE, GODOT_TABLE, FILAMENT_TABLE, BEVY_TABLE;

// The modes of fixed-function fog, in the order in which engines' tables list them.
enum { FIXED_LINEAR, FIXED_EXP, FIXED_EXP2 };
#define FIXED_DENSE (BIT(FIXED_EXP) | BIT(FIXED_EXP2))

// Gives the layer the fixed-function mode, and leaves the background clear as those engines do.
bool fixed_function_translate(Reader *reader, const json_t *json, Native *native,
                              const char *start_key, const char *end_key);
