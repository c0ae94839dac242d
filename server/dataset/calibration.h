// What a data set says of the camera that took a photo.
#pragma once

#include "base/vector.h"
#include "dataset/pair.h"
#include "scene/camera.h"

// An unknown number is NAN, and so is the origin of an unknown transform.
struct Calibration {
    Intrinsics lens;
    double baseline, disparity_offset; // metres and pixels
    double metres_per_unit;
    double height, pitch;      // metres above the road, and degrees above the horizon
    Transform lidar_to_camera; // the camera has OpenCV's axes
    Transform camera_to_world; // the world has Y up
    const char *warning;       // NULL, or that a file was found but not understood
};

Calibration calibration_unknown(void);

// Reads the pair's camera files; with none, all is unknown. Its pose is read only `with_pose`.
// Thread-safe.
bool calibration_read(const Listing *listing, const Pair *pair, bool with_pose, Arena *arena,
                      Calibration *calibration, Error *error);

const char *calibration_unknown_layout(const Entry *file, Arena *arena);

// From a pinhole camera's matrix, whose rows are `stride` numbers apart. Another matrix changes
// nothing.
void calibration_take_matrix(Calibration *calibration, const double *matrix, size_t stride);

// From the camera's place on a vehicle whose origin is on the road, and its pose. Both have Z up.
void calibration_take_mount(Calibration *calibration, const Transform *camera_to_vehicle,
                            const Transform *camera_to_world);

// From twelve numbers, by rows.
Transform transform_of_rows(const double *rows);

// From a rotation as w, x, y, z, which need not have length 1.
Transform transform_of_quaternion(const double *q, Vec3 origin);
