// The shape of generated terrain, over the unit square around the origin.
#pragma once

#include "scene/object.h"

// Seeded hills, in no particular unit.
double hills_height(const Terrain *terrain, double x, double z);

// The share of its height that the ground keeps where the valley is cut: 1 outside it.
double hills_valley(const Terrain *terrain, double x, double z);
