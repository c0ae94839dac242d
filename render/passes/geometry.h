// Draws meshes with surface.vert and surface.frag, for whichever pass has set the targets.
#pragma once

#include "frame/draws.h"
#include "gl/device.h"

typedef struct GeometryFeatures {
    Defines always;
    Defines lit; // added for surfaces that take light
} GeometryFeatures;

bool geometry_draw(Device *device, const Draws *draws, const GeometryFeatures *features,
                   Arena *arena, Error *error);
