#include "frame/view.h"

#include <stdlib.h>

#include "frame/fog_layer.h"
#include "frame/framing.h"

static bool is_set(Vec3 v) {
    return !isnan(v.x);
}

void view_aim(View *view, Vec3 forward, Vec3 up) {
    view->forward = vec3_unit(forward);
    view->up = up;
    Vec3 right = vec3_cross(view->forward, vec3_unit(up));
    if (vec3_length(right) < 1e-9) { // straight down has −Z at the top, as on a map
        bool vertical = fabs(view->forward.y) > 0.5;
        right =
            vec3_cross(view->forward, vertical ? (Vec3){0, 0, view->forward.y} : (Vec3){0, 1, 0});
    }
    view->right = vec3_unit(right);
    view->down = vec3_cross(view->forward, view->right);
}

static bool find_model_camera(const World *world, Camera *camera, Error *error) {
    char *end = NULL;
    size_t index = strtoul(camera->from_model, &end, 10);
    index = *end ? SIZE_MAX : index;
    for (size_t i = world->cameras.count; i-- > 0;) {
        const char *name = world->cameras.items[i].name;
        index = name && strcmp(name, camera->from_model) == 0 ? i : index;
    }
    if (index >= world->cameras.count) {
        error_set(error, ERROR_INVALID, "the scene's models have %zu cameras, and none is \"%s\"",
                  world->cameras.count, camera->from_model);
        error_locate(error, "/camera/from_model");
        return false;
    }
    double turn = camera->turn;
    *camera = world->cameras.items[index].camera;
    camera->turn = turn;
    return true;
}

// The objects, or else the fog's volumes, or else a unit cube.
static Bounds subject_of(const Scene *scene, const World *world) {
    Bounds subject = world->bounds;
    for (size_t i = 0; i < scene->fog.count && !world->instances.count; i++) {
        const FogLayer *layer = &scene->fog.items[i];
        if (layer->mode == FOG_VOLUME) {
            subject = bounds_join(subject, volume_bounds(layer));
        }
    }
    if (bounds_are_empty(&subject)) {
        return UNIT_CUBE;
    }
    if (vec3_length(bounds_size(&subject)) == 0) {
        subject.min = vec3_add(subject.min, UNIT_CUBE.min);
        subject.max = vec3_add(subject.max, UNIT_CUBE.max);
    }
    return subject;
}

static FramingMode framing_mode(const Camera *camera, bool may_centre) {
    if (!isnan(camera->turn)) {
        return FRAMING_TURNTABLE;
    }
    return may_centre ? FRAMING_CENTRED : FRAMING_ON_TARGET;
}

static void place_eye(const Scene *scene, const World *world, const Camera *camera,
                      const Bounds *subject, View *view) {
    view->eye = camera->position;
    view->target = is_set(camera->target) ? camera->target : bounds_center(subject);
    if (camera->pose) {
        double flip = camera->pose_axes == POSE_AXES_OPENCV ? 1 : -1;
        view->eye = camera->pose->origin;
        view_aim(view, vec3_scale(camera->pose->z, flip), vec3_scale(camera->pose->y, -flip));
        double ahead = view_local(view, view->target).z;
        view->target = vec3_add(view->eye, vec3_scale(view->forward, ahead > 0 ? ahead : 1));
        return;
    }
    if (scene->photo) {
        double pitch = radians(scene->photo->camera_pitch);
        view->eye = is_set(view->eye) ? view->eye : (Vec3){0, scene->photo->camera_height, 0};
        if (!is_set(camera->target)) {
            view->target = vec3_add(view->eye, (Vec3){0, sin(pitch), -cos(pitch)});
        }
    }
    if (!is_set(view->eye)) {
        view_aim(view, framing_direction(world, camera->up), camera->up);
        Framing framing =
            framing_find(view, world, subject, framing_mode(camera, !is_set(camera->target)));
        view->target = framing.target;
        view->eye = vec3_sub(view->target, vec3_scale(view->forward, framing.distance));
    }
    if (vec3_length(vec3_sub(view->target, view->eye)) == 0) {
        view->target.z -= 1;
    }
    view_aim(view, vec3_sub(view->target, view->eye), camera->up);
}

static void fit_clip_planes(const Camera *camera, const Bounds *subject, View *view) {
    double farthest = 0;
    for (int corner = 0; corner < 8; corner++) {
        farthest = greater(farthest, fabs(view_local(view, bounds_corner(subject, corner)).z));
    }
    // Inverse depth in floats loses nothing to a close near plane or an endless far one.
    double near = view->orthographic ? 0 : lesser(1e-4, 1e-4 * farthest + 1e-30);
    view->near = camera->near > 0 ? camera->near : near;
    view->far = view->orthographic ? view->near + 2 * farthest + 1e-30 : INFINITY;
    view->far = camera->far < view->far ? camera->far : view->far;
}

bool view_resolve(const Scene *scene, const World *world, int width, int height,
                  const Intrinsics *lens, View *view, Error *error) {
    Camera camera = scene->camera;
    if (camera.from_model && !find_model_camera(world, &camera, error)) {
        return false;
    }
    lens = lens ? lens : camera.intrinsics;
    double focal = height / (2 * tan(radians(camera.fov) / 2));
    *view = (View){.orthographic = camera.projection == PROJECTION_ORTHOGRAPHIC,
                   .lens = lens ? *lens
                                : (Intrinsics){focal, focal, (width - 1) / 2.0, (height - 1) / 2.0},
                   .width = width,
                   .height = height};
    Bounds subject = subject_of(scene, world);
    place_eye(scene, world, &camera, &subject, view);
    if (view->orthographic) {
        double seen = isnan(camera.height)
                          ? framing_find(view, world, &subject, framing_mode(&camera, false)).height
                          : camera.height;
        view->lens.fx = view->lens.fy = height / seen;
    }
    if (fabs(camera.turn) > 0) {
        Vec3 arm = vec3_rotate(vec3_sub(view->eye, view->target), vec3_unit(view->up),
                               radians(camera.turn));
        Vec3 up = view->up;
        view->eye = vec3_add(view->target, arm);
        view_aim(view, vec3_scale(arm, -1),
                 vec3_rotate(vec3_scale(view->down, -1), vec3_unit(up), radians(camera.turn)));
        view->up = up;
    }
    fit_clip_planes(&camera, &subject, view);
    return true;
}

static void cover_point(const View *view, Vec3 local, Bounds *covered) {
    double per_depth = view->orthographic ? 1 : 1 / local.z;
    *covered =
        bounds_with(*covered, (Vec3){view->lens.fx * local.x * per_depth + view->lens.cx,
                                     view->lens.fy * local.y * per_depth + view->lens.cy, 0});
}

static Rectangle pixels_around(const View *view, Bounds covered) {
    return (Rectangle){(int)clamp(covered.min.x - 4, 0, view->width),
                       (int)clamp(covered.min.y - 4, 0, view->height),
                       (int)clamp(covered.max.x + 6, 0, view->width),
                       (int)clamp(covered.max.y + 6, 0, view->height)};
}

Rectangle view_cover(const View *view, const Bounds *box, const Transform *transform) {
    const double closest = 1e-30;
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = view_local(view, transform_point(transform, bounds_corner(box, i)));
    }
    Bounds covered = BOUNDS_EMPTY;
    for (int i = 0; i < 8; i++) {
        if (corners[i].z < closest) {
            continue;
        }
        cover_point(view, corners[i], &covered);
        for (int axis = 1; axis < 8; axis *= 2) {
            Vec3 edge = vec3_sub(corners[i ^ axis], corners[i]);
            if (corners[i ^ axis].z < closest) {
                Vec3 crossing = vec3_add(corners[i], vec3_scale(edge, -corners[i].z / edge.z));
                cover_point(view, (Vec3){crossing.x, crossing.y, closest}, &covered);
            }
        }
    }
    return pixels_around(view, covered);
}

ViewData view_data(const View *view) {
    const Intrinsics *lens = &view->lens;
    Vec3 across = vec3_scale(view->right, 1 / lens->fx),
         down = vec3_scale(view->down, 1 / lens->fy);
    Vec3 corner = vec3_add(vec3_scale(across, -lens->cx - 0.5), vec3_scale(down, -lens->cy - 0.5));
    return (ViewData){.corner =
                          pack_vec3(view->orthographic ? corner : vec3_add(corner, view->forward)),
                      .width = view->width,
                      .across = pack_vec3(across),
                      .position_unit = (float)view_position_unit(view),
                      .down = pack_vec3(down),
                      .forward = pack_vec3(view->forward)};
}
