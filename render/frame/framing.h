// Where a camera stands when the scene does not say.
#pragma once

#include "frame/view.h"

// From the front, a little to the right and above, unless that would show a model edge-on.
Vec3 framing_direction(const World *world, Vec3 up);

typedef struct Framing {
    double distance; // from the target, for a perspective view
    double height;   // that an orthographic view must see
} Framing;

// `view` has its axes, target and lens. `subject` is the box around all that must be seen. A
// turntable's is held however far it is turned, so that the camera keeps its distance.
Framing framing_find(const View *view, const World *world, const Bounds *subject, bool turntable);
