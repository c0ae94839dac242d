// Draws a surface: its light for the fog pass, its facts for the data channels, its shadow, or,
// when it is blended and so has no place in the depth buffer, its light already fogged.
#define SURFACE_STAGE
#define VARYING in
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/texel.glsl"
#include "lib/varyings.glsl"

#include "lib/material.glsl"

#ifdef DRAW_BLENDED
out vec4 blended;
#elif !defined(DRAW_SHADOW)
out uvec2 texel;
#endif

void main() {
    vec4 color = material_color();
#ifdef CUT_OUT
    if (color.a < alpha_cutoff) {
        discard;
    }
#endif
    bool clear = signed_id < 0;
#if defined(DRAW_FACTS)
    texel = pack_facts(face_normal(), uint(abs(signed_id)), clear);
#elif !defined(DRAW_SHADOW)
    Ray ray = ray_through(THIS_PIXEL);
    float distance = length(position - ray.origin);
    prepare_media(ray, distance);
    vec3 light = surface_light(color.rgb);
#ifdef DRAW_BLENDED
    blended = vec4(clear ? light : through_haze(haze_along(ray, distance), light), 1) * color.a;
#else
    texel = pack_color(light, clear);
#endif
#endif
}
