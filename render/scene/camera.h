#pragma once

#include "base/vector.h"

typedef enum Projection { PROJECTION_PERSPECTIVE, PROJECTION_ORTHOGRAPHIC } Projection;

// OpenCV cameras look along +Z with Y down; OpenGL cameras along −Z with Y up.
typedef enum PoseAxes { POSE_AXES_OPENCV, POSE_AXES_OPENGL } PoseAxes;

// In pixels, with pixel centres at whole numbers.
typedef struct Intrinsics {
    double fx, fy, cx, cy;
} Intrinsics;

typedef struct Camera {
    Vec3 position; // unset: far enough to frame the whole scene
    Vec3 target;   // unset: the middle of the scene
    Vec3 up;       // [0, 1, 0]
    double fov;    // 45; vertical
    bool fov_given;
    Projection projection;
    double height;                // metres seen by an orthographic camera; unset: the whole scene
    double near, far;             // unset: nothing is clipped
    const Intrinsics *intrinsics; // in place of fov
    const Transform *pose;        // rigid, camera to world; in place of position, target and up
    PoseAxes pose_axes;
    double turn; // unset; degrees that the camera is carried around its target, about `up`
    const char *from_model; // name, or index in digits, of a camera in the scene's models
} Camera;
