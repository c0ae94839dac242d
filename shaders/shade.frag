// The shading pass: from each fragment's material to the light that leaves it.
#include "lib/blocks.glsl"
#include "lib/gbuffer.glsl"
#include "lib/lighting.glsl"

out uvec4 lit_fragment;

void main() {
    SurfaceFragment f = read_gbuffer();
    prepare_media(f.ray, f.distance);
    vec3 light = (f.is_unlit ? f.color : shade(f.surface)) + f.emissive;
    lit_fragment = pack_fragment(LitFragment(f.place, f.depth, light, f.is_clear));
}
