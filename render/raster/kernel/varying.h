// The values of a material that vary over its surface: with its vertex colours and its textures.
#pragma once

#include "raster/kernel/record.h"

// What the G-buffer holds of a fragment in each lane.
typedef struct MaterialValues {
    Vectors color;
    Floats alpha;
    Vectors normal; // of any length; with its normal map
    Ints orm;
    Vectors emissive;
    Ints specular;
} MaterialValues;

// Every lane's record is of this material. `values` comes with what their basic blocks give. `x`
// and `y` are pixels from the tile's corner.
void KERNEL(vary_material)(const RasterMaterial *material, const LaneRecords *records, Floats x,
                           Floats y, MaterialValues *values);
