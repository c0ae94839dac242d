// A model file as it was read: a tree of nodes that can still move. Posing it gives a Model.
#pragma once

#include "base/limits.h"
#include "model/mesh.h"
#include "scene/object.h"

// Offsets as wide as the attributes that they move; each may be NULL.
typedef struct MorphTarget {
    const float *offsets[ATTRIBUTE_COUNT];
} MorphTarget;

typedef struct Primitive {
    const Mesh *mesh;
    const Surface *surface;
    size_t influences;             // joints for each vertex
    const float *joints, *weights; // a joint is an index into the node's skin, not yet checked
    const MorphTarget *targets;
    size_t target_count;
} Primitive;

typedef struct Joint {
    size_t node;
    Transform inverse_bind;
} Joint;

// What a channel can move.
typedef enum Property {
    PROPERTY_TRANSLATION,
    PROPERTY_ROTATION,
    PROPERTY_SCALE,
    PROPERTY_WEIGHTS
} Property;

// A node's place under its parent.
typedef struct Trs {
    double translation[3], rotation[4], scale[3]; // the rotation is a quaternion, xyzw
    const double *weights;                        // of morph targets
    size_t weight_count;
} Trs;

#define TRS_IDENTITY ((Trs){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})
#define NO_PARENT SIZE_MAX

// Cameras and lights look along their node's −Z.
typedef struct Node {
    size_t parent;
    bool shown; // part of the scene that is drawn
    Trs rest;
    const Transform *matrix; // in place of `rest`, unless a channel moves the node
    const Primitive *primitives;
    size_t primitive_count;
    const Joint *joints;
    size_t joint_count;
    const Transform *instances; // NULL: one copy
    size_t instance_count;
    const ModelCamera *camera;
    const Light *light;
} Node;

typedef enum Interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC // each key has an incoming tangent, a value and an outgoing tangent
} Interpolation;

typedef struct Track {
    size_t node;
    Property property;
    Interpolation interpolation;
    size_t key_count, width;
    const float *times, *values; // times never fall
} Track;

typedef struct Clip {
    const char *name; // may be NULL
    LIST_OF(Track) tracks;
    double duration;
    const char *fault; // why it cannot be played; usually NULL
} Clip;

typedef struct Rig {
    LIST_OF(Node) nodes; // in any order, without cycles
    LIST_OF(Clip) clips;
    UpAxis up_axis; // as the file gives it
    size_t triangle_count;
    Warnings warnings;
    const char *missing_textures; // their names, for a message; NULL if there are none
} Rig;

typedef struct Pose {
    const Clip *clip; // NULL: at rest
    double time;
    Transform root;
} Pose;

Transform trs_transform(const Trs *trs);

// By name, or else by index in digits.
const Clip *rig_find_clip(const Rig *rig, const char *name, Error *error);

// Fills all but the key. The model shares what does not move with the rig.
bool rig_pose(const Rig *rig, const Pose *pose, const Limits *limits, Arena *arena, Model *model,
              Error *error);
