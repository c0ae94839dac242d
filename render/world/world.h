// Everything that a scene puts in the world, as a flat list: groups, instances, scattering and
// models are expanded, and materials are resolved. It does not depend on the camera.
#pragma once

#include "model/library.h"
#include "scene/scene.h"
#include "world/material.h"

// Well short of what the shaders take for infinity.
#define LARGEST_WORLD 1e11

static inline Transform transform_of(const Placement *placement) {
    return transform_place(placement->position, placement->rotation, placement->scale);
}

// One mesh or shape at one place.
typedef struct Instance {
    Transform transform;
    Bounds bounds;
    size_t material; // an index, so that instances can be hashed as they are
    double tint;     // multiplies its colour
    size_t number;   // in the `instance` channel: that of the ObjectCopy that it is part of, from 1
} Instance;

// What the `instance` channel tells apart: each copy of an object, depth first. In a group that is
// named or copied, only children that are named or copied themselves have numbers of their own.
typedef struct ObjectCopy {
    const char *name; // NULL if it has none
    uint32_t id;
    uint32_t descendants; // how many of the following copies lie inside this one
    bool is_labelled;     // the object is named or copied
} ObjectCopy;

// Ids count objects from 1, depth first.
typedef struct NamedObject {
    const char *name;
    uint32_t id;
} NamedObject;

typedef struct World {
    Hash key; // of the instances and their materials
    LIST_OF(Instance) instances;
    LIST_OF(DrawMaterial) materials;
    LIST_OF(Light) lights; // of models
    LIST_OF(ModelCamera) cameras;
    LIST_OF(NamedObject) names;
    LIST_OF(ObjectCopy) copies; // number n is at n - 1
    uint32_t object_count;
    Bounds bounds;
    unsigned lobes; // the LOBE bits of all its materials
    bool any_clear_of_fog, any_refracting;
} World;

typedef struct WorldSources {
    ModelLibrary *models;
    TextureSource textures;
    const Limits *limits;
} WorldSources;

// The world lives in `arena`, and holds models until their library is trimmed.
bool world_build(const Scene *scene, const WorldSources *sources, Arena *arena, World *world,
                 Warnings *warnings, Error *error);
