// A photo's camera when the scene gives no intrinsics, and a check of those that it does give.
#pragma once

#include "image/image.h"
#include "scene/scene.h"

// For the upright photo: from the scene's `fov`, else from EXIF's `focal` (see ImageTags), else the
// preset's usual camera. Failing those it is a guess, and a warning in `arena` says so.
Intrinsics intrinsics_infer(const Scene *scene, const Image *photo, double focal, Arena *arena,
                            Warnings *warnings);

// The same camera, for a picture resized by these factors.
Intrinsics intrinsics_scale(Intrinsics lens, double across, double down);

// Warns if they seem to be those of a picture of another size.
void intrinsics_check(const Intrinsics *intrinsics, const Image *photo, Arena *arena,
                      Warnings *warnings);
