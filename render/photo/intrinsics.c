#include "photo/intrinsics.h"

#include "base/memory.h"

// How far a real principal point may lie from the middle, as a share of the picture's side.
#define MOST_OFF_CENTRE 0.12
#define ASPECT_TOLERANCE 0.01

typedef struct UsualCamera {
    DepthPreset preset;
    int width, height;
    Intrinsics lens;
} UsualCamera;

// KITTI's days of recording differ a little in size; its depth benchmark is cropped.
static const UsualCamera usual_cameras[] = {
    {DEPTH_PRESET_KITTI, 1242, 375, {721.5377, 721.5377, 609.5593, 172.854}},
    {DEPTH_PRESET_KITTI, 1224, 370, {707.0493, 707.0493, 604.0814, 180.5066}},
    {DEPTH_PRESET_KITTI, 1238, 374, {718.3351, 718.3351, 600.3891, 181.5122}},
    {DEPTH_PRESET_KITTI, 1226, 370, {707.0912, 707.0912, 601.8873, 183.1104}},
    {DEPTH_PRESET_KITTI, 1241, 376, {718.856, 718.856, 607.1928, 185.2157}},
    {DEPTH_PRESET_KITTI, 1216, 352, {721.5377, 721.5377, 596.5593, 149.854}},
    {DEPTH_PRESET_CITYSCAPES, 2048, 1024, {2262.52, 2265.3018, 1096.98, 513.137}},
    {DEPTH_PRESET_VIRTUAL_KITTI, 1242, 375, {725.0087, 725.0087, 620.5, 187}},
    {DEPTH_PRESET_NYU, 640, 480, {518.8579, 519.4696, 325.5824, 253.7362}},
    {DEPTH_PRESET_TUM, 640, 480, {525, 525, 319.5, 239.5}},
    {DEPTH_PRESET_SEVEN_SCENES, 640, 480, {585, 585, 320, 240}},
    {DEPTH_PRESET_SCANNET, 1296, 968, {1170.188, 1170.188, 647.75, 483.75}},
    {DEPTH_PRESET_SCANNET, 640, 480, {577.8706, 577.8706, 319.5, 239.5}},
};

static Intrinsics centred(double focal, const Image *photo) {
    return (Intrinsics){focal, focal, (photo->width - 1) / 2.0, (photo->height - 1) / 2.0};
}

// The camera of the photo's very size, or else the first of its shape.
static const UsualCamera *find_usual(DepthPreset preset, const Image *photo) {
    const UsualCamera *found = NULL;
    for (const UsualCamera *camera = usual_cameras;
         camera < usual_cameras + COUNT_OF(usual_cameras); camera++) {
        double stretch = (double)photo->width * camera->height / photo->height / camera->width;
        bool exact = photo->width == camera->width && photo->height == camera->height;
        if (camera->preset == preset &&
            (exact || (!found && fabs(stretch - 1) <= ASPECT_TOLERANCE))) {
            found = camera;
        }
    }
    return found;
}

Intrinsics intrinsics_scale(Intrinsics lens, double across, double down) {
    return (Intrinsics){lens.fx * across, lens.fy * down, (lens.cx + 0.5) * across - 0.5,
                        (lens.cy + 0.5) * down - 0.5};
}

Intrinsics intrinsics_infer(const Scene *scene, const Image *photo, double focal, Arena *arena,
                            Warnings *warnings) {
    const Camera *camera = &scene->camera;
    Intrinsics by_fov = centred(photo->height / 2.0 / tan(radians(camera->fov) / 2), photo);
    if (camera->fov_given) {
        return by_fov;
    }
    if (focal > 0) {
        return centred(focal * hypot(photo->width, photo->height), photo);
    }
    DepthPreset preset = scene->photo->preset;
    if (preset == DEPTH_PRESET_CARLA || preset == DEPTH_PRESET_AIRSIM ||
        preset == DEPTH_PRESET_TARTANAIR) {
        return centred(photo->width / 2.0, photo); // 90° from side to side
    }
    const UsualCamera *usual = find_usual(preset, photo);
    if (usual) {
        return intrinsics_scale(usual->lens, (double)photo->width / usual->width,
                                (double)photo->height / usual->height);
    }
    *LIST_PUSH(arena, warnings) = arena_printf(
        arena,
        "the photo's camera is a guess, with a vertical field of view of %g degrees, so distances "
        "towards its sides may be off; give its intrinsics or fov",
        camera->fov);
    return by_fov;
}

void intrinsics_check(const Intrinsics *intrinsics, const Image *photo, Arena *arena,
                      Warnings *warnings) {
    double across = fabs((intrinsics->cx + 0.5) / photo->width - 0.5);
    double down = fabs((intrinsics->cy + 0.5) / photo->height - 0.5);
    // A picture that was resized is off both ways, or far off; one that was cropped seldom is.
    if (fmin(across, down) > MOST_OFF_CENTRE / 2 ? fmax(across, down) > MOST_OFF_CENTRE
                                                 : fmax(across, down) > 2 * MOST_OFF_CENTRE) {
        *LIST_PUSH(arena, warnings) = arena_printf(
            arena,
            "the intrinsics do not fit the photo's size of %dx%d: their principal point is that of "
            "about %.0fx%.0f pixels. If the photo was resized, scale them alike",
            photo->width, photo->height, 2 * intrinsics->cx + 1, 2 * intrinsics->cy + 1);
    }
}
