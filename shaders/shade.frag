// The shading pass: from each fragment's material to the light that leaves it.
#include "lib/blocks.glsl"
#include "lib/gbuffer.glsl"
#include "lib/glass.glsl"
#include "lib/lighting.glsl"

layout(binding = PASSAGE_IMAGE, rgba32ui) uniform writeonly uimage2D passages;

out uvec4 lit_fragments[AT_ONCE];

vec3 outgoing_light(SurfaceFragment f) {
    prepare_media(f.ray, f.distance);
    return (f.is_unlit ? f.color : shade(f.surface)) + f.emissive;
}

// Glass is a surface whose opacity differs by colour, so the fog pass can treat it as any other.
vec3 store_passage(SurfaceFragment f, int index) {
    Passage passage = passage_through(f.surface, f.ray.pixel);
    imageStore(passages, passage_texel(index), pack_passage(passage));
    return 1 - passage.transmittance;
}

void main() {
    SurfaceFragment f[AT_ONCE];
    vec3 light[AT_ONCE];
    EACH(f[i] = read_gbuffer(fragment_index(i)))
    EACH(light[i] = outgoing_light(f[i]))
#ifdef TRANSMISSION
    EACH(light[i] /= store_passage(f[i], fragment_index(i)))
#endif
    EACH(lit_fragments[i] = pack_fragment(LitFragment(f[i].position, f[i].depth, light[i], f[i].is_clear)))
}
