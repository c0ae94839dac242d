// One model part of a 3MF package: its resources, and what it builds. It lives in the import's
// scratch arena.
#pragma once

#include "model/import.h"

// A component of an object, or an item of the build.
typedef struct ObjectUse {
    const char *path; // of the part that has the object; NULL: this one
    double id;
    Transform transform;
} ObjectUse;

typedef LIST_OF(ObjectUse) ObjectUses;

// What a corner of a triangle looks like.
typedef struct Finish {
    float color[4]; // sRGB
    float uv[2];
    const struct Resource *texture; // may be NULL
} Finish;

// An object, a texture or a group of properties. They share one range of ids.
typedef struct Resource {
    LIST_OF(Primitive) primitives;
    ObjectUses components;
    LIST_OF(Finish) finishes;
    TextureUse texture;
} Resource;

typedef struct ModelPart {
    Cache *resources;
    ObjectUses build;
    double unit; // in metres
} ModelPart;

const ModelPart *part_read(Import *import, const File *file);

// The import fails if there is none.
const Resource *part_resource(Import *import, const ModelPart *part, double id);
