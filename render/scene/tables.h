// The field tables of a scene's parts, for one another.
#pragma once

#include <float.h>
#include <limits.h>

#include "field/types.h"
#include "scene/scene.h"

// Programs write their largest float for "no limit".
#define ANY_DISTANCE RANGE(0, DBL_MAX), .above_min = true
#define SEED RANGE(INT_MIN, UINT_MAX), SLIDER(0, 100)

// The rows of a Placement that lies `base` bytes into its struct. The rest goes into each row.
// clang-format off
#define PLACEMENT_ROWS(base, ...)                                                                  \
    {"position", &VEC3_FIELD, (base) + offsetof(Placement, position), .unit = "m",                 \
     .help = "Where its origin goes.", .synonyms = WORDS("translation", "location", "center"),     \
     __VA_ARGS__},                                                                                 \
    {"rotation", &VEC3_FIELD, (base) + offsetof(Placement, rotation), .unit = "°",                 \
     .help = "Turns about the fixed X, Y and Z axes, in that order.", SLIDER(-180, 180),       \
     .synonyms = WORDS("rotate"), __VA_ARGS__},                                                    \
    {"scale", &SCALE_FIELD, (base) + offsetof(Placement, scale), .initial = {1, 1, 1},             \
     .help = "Size along X, Y and Z, or one number for all three.",                                \
     .synonyms = WORDS("size", "radius", "width", "height"), __VA_ARGS__}
// clang-format on

extern const Table OUTPUT_TABLE, QUALITY_TABLE, CAMERA_TABLE, PHOTO_TABLE;
extern const Table LIGHT_TABLE, BACKGROUND_TABLE;
extern const Table OBJECT_TABLE, MATERIAL_TABLE, MESH_TABLE, TERRAIN_TABLE, SCATTER_TABLE;
extern const Table FOG_LAYER_TABLE, FOG_SUN_TABLE, FOG_SCATTERING_TABLE;

extern const FieldType BACKGROUND_FIELD; // Background
extern const FieldType POSE_FIELD;       // const Transform *
extern const FieldType FOG_FIELD;        // Fog

// The parts of a field that points to a Transform. `matrix_read` takes 3 or 4 rows of 4 numbers,
// nested or flat, into `matrix`, which has room for 16.
bool matrix_read(Reader *reader, const Field *field, const json_t *json, double *matrix);
json_t *matrix_describe(const Field *field, json_t *definitions);
Span matrix_span(const Field *field, const void *slot);

// Three rows of four numbers, as `matrix_read` takes them. NULL if one is not finite.
json_t *matrix_to_json(const Transform *t);

// Refuses a scale that flattens.
bool placement_check(Reader *reader, const Placement *placement);

// Refuses `low` >= `high`, at the later of the two keys that the JSON gives.
bool order_check(Reader *reader, const json_t *json, const char *low_key, double low,
                 const char *high_key, double high);

// Rules that span a whole list.
bool lights_check(Reader *reader, const Lights *lights);
bool objects_check(Reader *reader, const Objects *objects);
