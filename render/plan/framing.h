// How far back a camera must stand to see the whole scene.
#pragma once

#include "plan/view.h"

typedef struct Framing {
    double distance; // from the target, for a perspective view
    double height;   // that an orthographic view must see
} Framing;

// `view` has its axes, target and lens. `subject` is the box around all that must be seen. A
// turntable's is held however far it is turned, so that the camera keeps its distance.
Framing framing_find(const View *view, const World *world, const Bounds *subject, bool turntable);
