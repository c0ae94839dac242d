// Draws meshes with surface.vert and surface.frag, for whichever pass has set the targets.
#pragma once

#include "gl/device.h"
#include "plan/draws.h"

typedef struct GeometryFeatures {
    Features always;
    Features lit; // added for surfaces that take light
} GeometryFeatures;

bool geometry_draw(Device *device, const Draws *draws, const GeometryFeatures *features,
                   Arena *arena, Error *error);
