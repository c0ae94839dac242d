// What one view of the world has to draw.
#pragma once

#include "base/cache.h"
#include "frame/view.h"

// A translucent surface counts for ground truth and for shadows where it is at least this opaque.
#define SOLID_ALPHA 0.5

typedef enum Purpose {
    DRAW_COLOR,
    DRAW_AOVS, // the data channels
    DRAW_SHADOW
} Purpose;

typedef struct DrawOptions {
    Purpose purpose;
    int samples;          // 1 or 4
    int64_t full_detail;  // true or false; this wide so that the options can be hashed
    double hidden_beyond; // the view depth at which fog hides everything, or infinity
} DrawOptions;

// An instance that the view may show.
typedef struct Draw {
    const Instance *instance;
    const Mesh *mesh; // its own, or its shape's for this view
    Vec3 origin;      // of the mesh, in the instance's space
    bool show_backs;
} Draw;

typedef LIST_OF(Draw) Draws;

// In the world's order. Shapes' meshes come from the arena cache `resources`.
Draws draws_plan(const World *world, const View *view, const DrawOptions *options, Cache *resources,
                 Arena *arena);

// The least view depth that is drawn. What lies sunward of a sun's shadow map still shades it.
static inline double draw_near_plane(const View *view, Purpose purpose) {
    return purpose == DRAW_SHADOW && view->orthographic ? -2 * LARGEST_WORLD : view->near;
}
