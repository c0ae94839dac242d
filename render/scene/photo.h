// A photo with its depth map or point cloud, which stands in for objects.
#pragma once

#include <stddef.h>

#include "base/vector.h"

typedef enum DepthKind {
    DEPTH_KIND_DEPTH,
    DEPTH_KIND_DISTANCE,
    DEPTH_KIND_DISPARITY,
    DEPTH_KIND_INVERSE, // relative inverse depth, spread between `nearest` and `farthest`
    DEPTH_KIND_RELATIVE // relative depth, likewise
} DepthKind;

typedef enum DepthPreset {
    DEPTH_PRESET_NONE,
    DEPTH_PRESET_KITTI,
    DEPTH_PRESET_CITYSCAPES,
    DEPTH_PRESET_VIRTUAL_KITTI,
    DEPTH_PRESET_NYU,
    DEPTH_PRESET_TUM,
    DEPTH_PRESET_CARLA,
    DEPTH_PRESET_MIDDLEBURY,
    DEPTH_PRESET_AIRSIM,
    DEPTH_PRESET_TARTANAIR,
    DEPTH_PRESET_SEVEN_SCENES,
    DEPTH_PRESET_SCANNET
} DepthPreset;

// Where depth is missing: filled from around, infinitely far, left clear of fog, or an error.
typedef enum Holes { HOLES_FILL, HOLES_FAR, HOLES_CLEAR, HOLES_ERROR } Holes;

// For a photo with an EXIF rotation: whether its depth map lies as it is stored, or as it is shown.
typedef enum DepthLayout {
    DEPTH_LAYOUT_AUTO,
    DEPTH_LAYOUT_STORED,
    DEPTH_LAYOUT_UPRIGHT
} DepthLayout;

// A guided filter on the transmittance, with the photo as its guide.
typedef struct Refine {
    int radius;     // 20
    double epsilon; // 0.001
} Refine;

// Whether measurements that cannot be right are dropped: stereo mismatches, and LiDAR points that
// are hidden from the camera. OUTLIERS_AUTO drops them from all but dense depth.
typedef enum Outliers { OUTLIERS_AUTO, OUTLIERS_KEEP, OUTLIERS_REJECT } Outliers;

typedef enum FitSpace { FIT_SPACE_AUTO, FIT_SPACE_LINEAR, FIT_SPACE_SRGB } FitSpace;

// Asks for the fog that the photo already has.
typedef struct FitRequest {
    const char *clear; // may be NULL
    FitSpace space;
} FitRequest;

typedef struct AirlightPhoto {
    const char *color;
} AirlightPhoto;

enum { MAX_AIRLIGHT_PHOTOS = 16 };

typedef struct PhotoUse {
    const char *color;
    // Exactly one of `depth`, `points` and `estimate_depth` is set.
    const char *depth, *points;
    bool estimate_depth;
    const Transform *projection; // with `points`: from a point to (u·z, v·z, z)
    int point_columns;           // 0: worked out from the file
    const char *sky_mask;
    int sky_label; // -1: every pixel of the mask that is not 0
    bool find_sky; // true
    Outliers outliers;
    struct {
        const AirlightPhoto *items;
        size_t count;
    } airlight_from; // none: this photo
    DepthPreset preset;
    DepthKind depth_kind;     // depth, or the preset's
    double depth_scale;       // unset; metres (or pixels of disparity) per stored unit
    double baseline;          // unset; metres between the stereo cameras
    double disparity_offset;  // 0; pixels
    double nearest, farthest; // unset
    bool kind_guessed;        // `depth_kind` is relative only because there is a `nearest`
    bool stretch;
    DepthLayout depth_layout; // auto
    Holes holes;              // fill
    const Refine *refine;
    const FitRequest *fit;
    double camera_height; // 1.5; used when the camera has no position or pose
    double camera_pitch;  // 0; degrees above the horizon, likewise
} PhotoUse;
