// Where the light in marched fog is worked out ahead: the deep shadow maps and the lattice.
#pragma once

#include "frame/fog.h"

// Fills in the plan's lighting and lattice.
void fog_plan_light(FogPlan *plan, const PackedLayers *packed, const FogInputs *inputs);
