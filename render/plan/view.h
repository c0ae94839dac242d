// A camera with nothing left unset, as OpenCV describes one.
#pragma once

#include <sys/param.h>

#include "plan/uniforms.h"
#include "plan/world.h"

typedef struct View {
    Vec3 eye, right, down, forward;
    Vec3 target, up; // as given or chosen, for the report
    bool orthographic;
    Intrinsics lens; // for an orthographic view, fx and fy are pixels per metre
    int width, height;
    double near, far; // `far` may be infinite in perspective
} View;

// `lens` is a photo's, or NULL.
bool view_resolve(const Scene *scene, const World *world, int width, int height,
                  const Intrinsics *lens, View *view, Error *error);

// Sets the axes. Any `up` will do, even one along `forward`.
void view_aim(View *view, Vec3 forward, Vec3 up);

// A world point in the camera's axes.
static inline Vec3 view_local(const View *view, Vec3 point) {
    Vec3 offset = vec3_sub(point, view->eye);
    return (Vec3){vec3_dot(offset, view->right), vec3_dot(offset, view->down),
                  vec3_dot(offset, view->forward)};
}

// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
typedef struct Rectangle {
    int left, top, right, bottom;
} Rectangle;

static inline bool rectangle_is_empty(Rectangle r) {
    return r.left >= r.right || r.top >= r.bottom;
}

static inline Rectangle rectangle_join(Rectangle a, Rectangle b) {
    if (rectangle_is_empty(a) || rectangle_is_empty(b)) {
        return rectangle_is_empty(a) ? b : a;
    }
    return (Rectangle){MIN(a.left, b.left), MIN(a.top, b.top), MAX(a.right, b.right),
                       MAX(a.bottom, b.bottom)};
}

// The pixels that a placed box may touch, with room for points drawn at its edge.
Rectangle view_cover(const View *view, const Bounds *box, const Transform *transform);

ViewData view_data(const View *view);
