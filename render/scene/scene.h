// A scene as plain data: checked, with its defaults filled in, and immutable once read.
//
// Lengths are metres and angles degrees. An optional number is NAN when unset, as is each part of
// an optional vector or colour; an optional string or struct is NULL. A file is named by an asset
// id, a data: URI, a multipart part or a path, and stays a name here.
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/limits.h"
#include "scene/camera.h"
#include "scene/fog.h"
#include "scene/light.h"
#include "scene/object.h"
#include "scene/output.h"
#include "scene/photo.h"

// When the JSON has no `lights`: daylight, or a studio for a lone model.
typedef struct Lights {
    const Light *items;
    size_t count;
} Lights;

typedef struct ContactShadow {
    double opacity;  // 0.8
    double softness; // 0.5
} ContactShadow;

typedef struct Scene {
    Output output;
    Quality quality;
    Camera camera;
    Background background;
    Lights lights;
    bool default_lights; // the JSON had no `lights`
    Objects objects;
    const ContactShadow *contact_shadow;
    const PhotoUse *photo;
    Fog fog;
    double time; // 0; seconds, for wind and animations
    int seed;    // 0; `fog` has been drawn with it already
} Scene;

// Reads a scene from parsed JSON. It lives in `arena` and keeps nothing of `json`. Thread-safe.
const Scene *scene_read(const json_t *json, const Limits *limits, Arena *arena, Error *error);

// The same from JSON text as people save it.
const Scene *scene_parse(Bytes text, const Limits *limits, Arena *arena, Error *error);

// A copy of a scene that was read without its objects, as if it had been read with these. It shares
// what the arguments point to, and the rest lives in `arena`.
const Scene *scene_with_objects(const Scene *scene, const Objects *objects, const Limits *limits,
                                Arena *arena, Error *error);

// A scene as one block of bytes, for another process of the same build, so that JSON is read once.
// Equal scenes give equal bytes.
Bytes scene_pack(const Scene *scene, Arena *arena);

// Turns what scene_pack gave back into a scene, in place. `packed` is trusted and aligned.
const Scene *scene_unpack(void *packed);

// Calls `visit` with each file name in the scene, until it returns false. The error then gets the
// pointer of that field.
bool scene_visit_files(const Scene *scene,
                       bool (*visit)(void *context, const char *name, Error *error), void *context,
                       Error *error);

// New references: the JSON Schema of a scene, and fog as the JSON of Brume's own layers.
json_t *scene_schema(void);
json_t *fog_to_json(const Fog *fog);
