// The fog pass: from each fragment's depth to its position, and through the fog. It gives finished
// pixels if FINISHED is defined, and else premultiplied light for finish.frag.
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/fragment.glsl"
#include "lib/tone.glsl"

layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimage2DArray lit_fragments;

#ifdef FINISHED
out uvec4 pixels;
#else
out vec4 fogged_fragments[AT_ONCE];
#endif

// On a transparent background there is only the fog itself.
vec4 premultiplied(LitFragment f, Haze haze, vec3 light) {
    if (f.depth < ENDLESS || backdrop_alpha > 0) {
        return vec4(light, 1);
    }
    return vec4(from_mixing_space(haze.color) * (1 - haze.transmittance) + haze.glow,
                1 - mean(haze.transmittance));
}

void main() {
    LitFragment f[AT_ONCE];
    Ray ray[AT_ONCE];
    Haze haze[AT_ONCE];
    vec3 light[AT_ONCE];
    EACH(f[i] = unpack_fragment(imageLoad(lit_fragments, own_in_layers(i))))
    EACH(ray[i] = ray_through(unpack_position(f[i].position)))
    EACH(haze[i] = haze_along(ray[i], distance_on(ray[i], f[i].depth)))
    EACH(light[i] = f[i].is_clear ? f[i].light : through_haze(haze[i], f[i].light))
#ifdef FINISHED
    EACH(light[i] = encoded(light[i], ray[i].pixel))
    EACH(pixels[i] = pack_pixel(vec4(light[i], 1)))
#else
    EACH(fogged_fragments[i] = premultiplied(f[i], haze[i], light[i]))
#endif
}
