// A photo with all that was found for it.
#pragma once

#include "dataset/listing.h"

typedef struct Calibration Calibration;

enum { AIRLIGHT_PHOTOS = 8 };

// The frames of one drive, from all of its cameras.
typedef struct Sequence {
    const char *name;
    const Entry *airlight_photos[AIRLIGHT_PHOTOS]; // spread over all of it
    size_t airlight_count;
} Sequence;

// What is absent is NULL.
typedef struct Pair {
    const Entry *photo;
    const Entry *depth, *points; // at most one
    const Entry *sky_mask;
    int sky_label; // in the mask; 0: whatever is not 0
    const Entry *camera;
    const Entry *lidar_camera, *imu_lidar; // KITTI's further files of calibration
    const Entry *poses, *labels;           // may be those of its whole sequence
    const Calibration *calibration;        // if a table of many photos gave it
    const char *camera_warning;
    const char *preset, *depth_kind; // as its layout suggests
    bool stretch;
    const char *sequence_name, *instant; // the latter is shared by the cameras of a rig
    const Sequence *sequence;
    bool estimated;      // it has no depth, and is fogged by the level-ground model
    const char *problem; // why it cannot be fogged
    bool extra;          // it is no photo, but a map or the like that comes with a data set
    bool skipped;        // the problem is only that its data set gives it no depth
} Pair;

typedef LIST_OF(Pair) Pairs;

// Which photos share one draw of random fog and one automatic colour. By default each has its own
// draw, and the frames of a known sequence share the colour.
typedef enum Grouping { GROUP_DEFAULT, GROUP_PHOTO, GROUP_RIG, GROUP_SEQUENCE } Grouping;

typedef struct PairingOptions {
    const Listing *depth_maps; // if they have a folder of their own
    bool disparity;            // taken where a photo has both a depth and a disparity map
    bool estimate;             // photos without depth are fogged all the same
    Grouping grouping;
    // If set, this is the only photo, and this its depth map or sweep, whatever they are called.
    Entry *chosen_photo, *chosen_depth;
} PairingOptions;
