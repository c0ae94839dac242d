// The shadow maps of point and spot lights.
#pragma once

#include "frame/shadows.h"

// Their views, in `arena`. Also fills in the shadow part of each lamp that has any.
ShadowMaps lamp_shadows_plan(const ShadowInputs *inputs, Lighting *lighting, Arena *arena);
