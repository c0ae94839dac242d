// A camera path: key frames, and the camera between them. Immutable once read.
#pragma once

#include "base/vector.h"
#include "field/field.h"

// As in Camera, and unset (NAN or NULL) where the key does not give it.
typedef struct KeyFrame {
    double time; // seconds after the first frame
    Vec3 position, target, up;
    double fov, height, turn;
    const Transform *pose;
} KeyFrame;

typedef struct KeyFrames {
    KeyFrame *items;
    size_t count;
} KeyFrames;

typedef enum Interpolation { INTERPOLATION_SMOOTH, INTERPOLATION_LINEAR } Interpolation;

typedef struct CameraPath CameraPath;

extern const Table KEY_FRAME_TABLE;

// Checks the keys together, and spreads them evenly over `duration` seconds if they have no times.
// The error points into the list.
bool path_settle(KeyFrames *keys, double duration, Error *error);

// The path lives in `arena`, and keeps nothing of the keys but their poses.
const CameraPath *path_create(const KeyFrames *keys, Interpolation interpolation, Arena *arena);

// A new reference: a merge patch of a scene's camera. Outside its keys, a field holds still.
json_t *path_camera(const CameraPath *path, double time);
