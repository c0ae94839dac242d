// One pixel of a photo in fog.
#include "lib/fog.glsl"
#include "lib/halo.glsl"
#include "lib/tone.glsl"

layout(binding = REFINED_UNIT) uniform sampler2D refined_transmittance;

// From stored values to stored values. `pixel` is its centre. A depth of 0 stays clear of fog.
vec3 fogged_photo(vec2 pixel, float depth, vec3 color) {
    Ray ray = ray_through(pixel);
    Haze haze = haze_along(ray, distance_on(ray, depth));
#ifdef REFINED
    haze.transmittance = Spectrum(texelFetch(refined_transmittance, ivec2(pixel), 0).rgb);
#endif
#ifdef ALL_IN_SRGB
    return dithered(depth == 0 ? color : saturate(through_haze(haze, color)), pixel);
#else
    vec3 light = from_srgb(color);
    vec3 fogged = through_haze(haze, light);
#ifdef HALO
    fogged = max(fogged + forward_scattered(haze, pixel), 0.0);
#endif
    return encoded(depth == 0 ? light : fogged, pixel);
#endif
}
