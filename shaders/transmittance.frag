// The fog's transmittance as ground truth, at pixel centres.
#include "lib/blocks.glsl"
#include "lib/fog.glsl"

// Along the view axis; 0 for a pixel that stays clear of fog.
layout(binding = SOURCE_IMAGE, r32f) uniform readonly imageBuffer depths;

noperspective in vec2 here;
out vec3 value;

void main() {
    float depth = imageLoad(depths, int(here.y) * picture_width + int(here.x)).x;
    Ray ray = ray_through(floor(here) + 0.5);
    value = depth == 0 ? vec3(1) : vec3(exact_transmittance(ray, distance_on(ray, depth)));
}
