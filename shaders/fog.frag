// The fog pass: from each fragment's depth to its position, and through the fog. It gives finished
// pixels if FINISHED is defined, and else premultiplied light for finish.frag.
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/fragment.glsl"
#include "lib/tone.glsl"

layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimage2D lit_fragments;

out vec4 result;

void main() {
    LitFragment f = unpack_fragment(imageLoad(lit_fragments, ivec2(gl_FragCoord.xy)));
    Ray ray = ray_through(centroid_of(f.place));
    float distance = distance_on(ray, f.depth);
    Haze haze = haze_along(ray, distance);
    result = vec4(f.is_clear ? f.light : through_haze(haze, f.light), 1);
#ifdef FINISHED
    result.rgb = encoded(result.rgb, ray.pixel);
#else
    if (distance >= ENDLESS && backdrop_alpha == 0) {
        result = vec4(from_mixing_space(haze.color) * (1 - haze.transmittance) + haze.glow,
                      1 - mean(haze.transmittance));
    }
#endif
}
