#include "scene/tables.h"

// clang-format off
static const Field REFINE_ROWS[] = {
    {"radius", &INTEGER_FIELD, offsetof(Refine, radius), .initial = {20}, RANGE(1, 256),
     .unit = "px", SLIDER(1, 64), .help = "Reach of the filter."},
    {"epsilon", &NUMBER_FIELD, offsetof(Refine, epsilon), .initial = {0.001}, POSITIVE,
     LOG_SLIDER(0.00001, 0.1), .help = "Edges with less variance than this are smoothed over."},
};

static const Table REFINE_TABLE = {
    "refine", "Refinement", "A guided filter on the transmittance, with the photo as its guide.",
    TABLE_OF(Refine, REFINE_ROWS)};

#define AT(member) offsetof(PhotoUse, member)
#define DISPARITY WHEN("depth_kind", BIT(DEPTH_KIND_DISPARITY))
#define INVERSE WHEN("depth_kind", BIT(DEPTH_KIND_INVERSE)), .required = true

static const Field PHOTO_ROWS[] = {
    {"color", &FILE_FIELD, AT(color), .required = true, .synonyms = WORDS("image", "rgb"),
     .help = "The photo: PNG, JPEG or WebP."},
    {"depth", &FILE_FIELD, AT(depth), .required = true,
     .help = "Its depth map: PNG, PFM, NPY or EXR."},
    {"preset", &KEYWORD_FIELD, AT(preset), .help = "The data set whose encoding the depth map has.",
     .keywords = WORDS("none", "kitti", "cityscapes", "virtual_kitti", "nyu", "tum", "carla",
                       "middlebury"),
     .mistakes = WORDS("vkitti", "virtual_kitti", "vkitti2", "virtual_kitti")},
    {"depth_kind", &KEYWORD_FIELD, AT(depth_kind),
     .keywords = WORDS("depth", "distance", "disparity", "inverse"),
     .mistakes = WORDS("planar", "depth", "radial", "distance", "relative", "inverse",
                       "inverse_depth", "inverse"),
     .help = "What the map holds: depth along the view axis, distance along the ray, stereo "
             "disparity, or relative inverse depth. A preset brings its own."},
    {"depth_scale", &NUMBER_FIELD, AT(depth_scale), POSITIVE,
     .unset = "the preset's, or 1 for a file of floats",
     .help = "Metres, or pixels of disparity, for each stored unit."},
    {"baseline", &NUMBER_FIELD, AT(baseline), .unset = "needed for disparity", POSITIVE,
     .unit = "m", .help = "Distance between the stereo cameras.", DISPARITY},
    {"disparity_offset", &NUMBER_FIELD, AT(disparity_offset), .unit = "px", DISPARITY,
     .help = "Added to each disparity.", .synonyms = WORDS("doffs")},
    {"nearest", &NUMBER_FIELD, AT(nearest), POSITIVE, .unit = "m", LOG_SLIDER(0.1, 100), INVERSE,
     .help = "Depth of the nearest point in the photo."},
    {"farthest", &NUMBER_FIELD, AT(farthest), POSITIVE, .unit = "m", LOG_SLIDER(1, 10000), INVERSE,
     .help = "Depth of the farthest point in the photo."},
    {"depth_layout", &KEYWORD_FIELD, AT(depth_layout), .advanced = true,
     .keywords = WORDS("auto", "stored", "upright"),
     .help = "For a photo with an EXIF rotation: whether the depth map lies as the photo is stored "
             "or as it is shown. `auto` tells from their shapes and edges."},
    {"holes", &KEYWORD_FIELD, AT(holes), .keywords = WORDS("fill", "far", "clear", "error"),
     .help = "Where depth is missing: fill it from around, take it as infinite, leave the pixel "
             "clear of fog, or refuse."},
    {"refine", &OPTIONAL_FIELD, AT(refine), .table = &REFINE_TABLE,
     .help = "Makes the fog follow the photo's edges."},
    {"camera_height", &NUMBER_FIELD, AT(camera_height), .initial = {1.5}, .unit = "m",
     SLIDER(0, 20), .help = "For height fog, when the camera has no position or pose."},
    {"camera_pitch", &NUMBER_FIELD, AT(camera_pitch), RANGE(-90, 90), .unit = "°",
     SLIDER(-90, 90), .help = "How far above the horizon the camera looks, likewise."},
};
// clang-format on

static void infer_kind(const json_t *json, void *value) {
    PhotoUse *photo = value;
    bool stereo =
        photo->preset == DEPTH_PRESET_CITYSCAPES || photo->preset == DEPTH_PRESET_MIDDLEBURY;
    if (stereo && !is_given(json, "depth_kind")) {
        photo->depth_kind = DEPTH_KIND_DISPARITY;
    }
}

static bool check_photo(Reader *reader, const json_t *json, void *value) {
    PhotoUse *photo = value;
    if (photo->depth_kind != DEPTH_KIND_INVERSE) {
        photo->nearest = photo->farthest = NAN;
    }
    return order_check(reader, json, "nearest", photo->nearest, "farthest", photo->farthest);
}

const Table PHOTO_TABLE = {"photo",
                           "Photo",
                           "A photo and its depth map, in place of objects.",
                           TABLE_OF(PhotoUse, PHOTO_ROWS),
                           .infer = infer_kind,
                           .check = check_photo};
