// The shading pass: from each fragment's material to the light that leaves it.
#include "lib/blocks.glsl"
#include "lib/gbuffer.glsl"
#include "lib/lighting.glsl"

out uvec4 lit_fragments[AT_ONCE];

vec3 outgoing_light(SurfaceFragment f) {
    prepare_media(f.ray, f.distance);
    return (f.is_unlit ? f.color : shade(f.surface)) + f.emissive;
}

void main() {
    SurfaceFragment f[AT_ONCE];
    vec3 light[AT_ONCE];
    EACH(f[i] = read_gbuffer(fragment_index(i)))
    EACH(light[i] = outgoing_light(f[i]))
    EACH(lit_fragments[i] = pack_fragment(LitFragment(f[i].position, f[i].depth, light[i], f[i].is_clear)))
}
