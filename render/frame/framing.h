// Where a camera stands when the scene does not say.
#pragma once

#include "frame/view.h"

// From the front, a little to the right and above, unless a lone object would show little of itself
// from there: it may be flat and edge-on, or one-sided and facing away.
Vec3 framing_direction(const World *world, Vec3 up);

typedef enum FramingMode {
    FRAMING_CENTRED,   // the target may move sideways, to put the outline in the picture's middle
    FRAMING_ON_TARGET, // it may not
    FRAMING_TURNTABLE  // nor may the distance change, however far the camera is carried round
} FramingMode;

typedef struct Framing {
    Vec3 target;
    double distance; // of the eye from it
    double height;   // that an orthographic view must see
} Framing;

// `view` has its axes, target, projection and lens. `subject` is the box around all that must be
// seen.
Framing framing_find(const View *view, const World *world, const Bounds *subject, FramingMode mode);
