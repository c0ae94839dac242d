// Equirectangular pictures. As in three.js and glTF viewers, their middle lies towards +X.
#include "environment_interface.h"

vec2 panorama_place(vec3 direction, float turns) {
    float x = abs(direction.x) < 1e-20 ? 1e-20 : direction.x;
    return vec2(atan(direction.z, x), atan(length(direction.xz), direction.y)) * vec2(0.15915494, 0.31830989) +
           vec2(0.5 + turns, 0);
}

// The first row of a blurred level of the environment map, and how many it has.
ivec2 environment_rows(int level) {
    int halving = max(2 * ENVIRONMENT_FIRST_ROWS >> level, ENVIRONMENT_FEWEST_ROWS);
    return ivec2(2 * (ENVIRONMENT_FIRST_ROWS - halving) + max(level - 4, 0) * ENVIRONMENT_FEWEST_ROWS, halving);
}
