// A camera with nothing left unset, as OpenCV describes one.
#pragma once

#include <sys/param.h>

#include "frame/uniforms.h"
#include "world/world.h"

typedef struct View {
    Vec3 eye, right, down, forward;
    Vec3 target, up; // as given or chosen, for the report
    Intrinsics lens; // for an orthographic view, fx and fy are pixels per metre
    int width, height;
    int64_t
        orthographic; // true or false; this wide so that a view has no padding and can be hashed
    double near, far; // `far` may be infinite in perspective
} View;

// `lens` is a photo's, or NULL.
bool view_resolve(const Scene *scene, const World *world, int width, int height,
                  const Intrinsics *lens, View *view, Error *error);

// Sets the axes. Any `up` will do, even one along `forward`.
void view_aim(View *view, Vec3 forward, Vec3 up);

static inline Transform view_to_world(const View *view) {
    return (Transform){view->right, view->down, view->forward, view->eye};
}

// A world point in the camera's axes.
static inline Vec3 view_local(const View *view, Vec3 point) {
    Vec3 offset = vec3_sub(point, view->eye);
    return (Vec3){vec3_dot(offset, view->right), vec3_dot(offset, view->down),
                  vec3_dot(offset, view->forward)};
}

// In metres, at a view depth.
static inline double view_pixel_size(const View *view, double depth) {
    return (view->orthographic ? 1 : greater(depth, 1e-30)) / greater(view->lens.fx, view->lens.fy);
}

// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
typedef struct Rectangle {
    int left, top, right, bottom;
} Rectangle;

static inline bool rectangle_is_empty(Rectangle r) {
    return r.left >= r.right || r.top >= r.bottom;
}

// The pixels that a placed box may touch, with room for points drawn at its edge.
Rectangle view_cover(const View *view, const Bounds *box, const Transform *transform);

// The finest power of two, in pixels, of which 16 bits span the picture.
static inline double view_position_unit(const View *view) {
    return ldexp(1, ilogb(2 * MAX(view->width, view->height) - 1) - 16);
}

ViewData view_data(const View *view);
