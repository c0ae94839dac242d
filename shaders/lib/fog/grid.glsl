// Density grids. All of a scene's lie one above the other in one texture.
#include "lib/fog/media.glsl"

layout(binding = GRID_CELLS_UNIT) uniform sampler3D grid_cells;
// For each block of cells, the Chebyshev distance in blocks to one that is not empty, over 255.
layout(binding = GRID_GAPS_UNIT) uniform sampler3D grid_gaps;

// A point (w = 1) or a direction (w = 0) in cells, from the grid's corner.
vec3 in_cells(LayerData layer, vec4 v) {
    return (by_rows(layer.to_volume, v) + v.w) * (0.5 * layer.grid_size);
}

float grid_value(LayerData layer, vec3 point) {
    vec3 cell = clamp(in_cells(layer, vec4(point, 1)), vec3(0.5), max(layer.grid_size - 0.5, 0.5));
    cell.z += layer.grid_offset;
    return textureLod(grid_cells, cell / textureSize(grid_cells, 0), 0.0).r;
}

// How many metres of empty space lie ahead of a point in the grid; 0 if none is known to.
float grid_gap(LayerData layer, vec3 point, vec3 direction) {
    vec3 o = in_cells(layer, vec4(point, 1)), d = in_cells(layer, vec4(direction, 0));
    vec3 block = floor(clamp(o, vec3(0), max(layer.grid_size - 1, 0.0)) / GRID_BLOCK_SIZE);
    ivec3 texel = ivec3(block) + ivec3(0, 0, layer.grid_offset / GRID_BLOCK_SIZE);
    float blocks = 255 * texelFetch(grid_gaps, texel, 0).r;
    vec3 enter, leave;
    slabs(o - (block + 0.5) * GRID_BLOCK_SIZE, d, (blocks - 0.5) * GRID_BLOCK_SIZE, enter, leave);
    return blocks > 0.5 ? max(-largest(-leave), 0.0) : 0.0;
}

// What noise and a grid multiply the layer's density by, around a point that stands for `extent`
// metres of a ray.
float density_factor(Medium m, vec3 point, float extent) {
    float factor = HAS(m, LAYER_3D_NOISE) ? noise_factor(m.layer, point, extent) : 1.0;
    return HAS(m, LAYER_GRID) ? factor * grid_value(m.layer, point) : factor;
}
