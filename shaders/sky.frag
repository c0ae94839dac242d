// The light of the fragments that see the background.
#include "lib/blocks.glsl"
#include "lib/fragment.glsl"
#include "lib/panorama.glsl"
#include "lib/ray.glsl"
#include "lib/sky.glsl"

layout(binding = HEADER_IMAGE, rg32ui) uniform readonly uimageBuffer headers;
layout(binding = PANORAMA_UNIT) uniform sampler2D panorama;

out uvec4 lit_fragments[AT_ONCE];

vec3 background_light(vec3 direction) {
#if defined(BACKGROUND_SKY)
    vec3 off_sun = direction - to_sun_disc;
    float radii2 = dot(off_sun, off_sun) * inverse_sun_radius2;
    float disc = saturate(4.5 - 4 * radii2) + 0.6 / (2 + radii2);
    return mat3(backdrop_zenith, backdrop_horizon, backdrop_ground) * sky_shares(direction.y) +
           sun_disc_color * disc * saturate(1 + 50 * direction.y);
#elif defined(BACKGROUND_PANORAMA)
    return backdrop.panorama *
           textureLod(panorama, panorama_place(direction, backdrop.panorama_turns), 0.0).rgb;
#else
    return backdrop_color;
#endif
}

void main() {
    const float infinity = uintBitsToFloat(0x7f800000u);
    vec2 pixel[AT_ONCE];
    vec3 light[AT_ONCE];
    EACH(pixel[i] = centroid_of(imageLoad(headers, fragment_index(i)).x))
    EACH(light[i] = background_light(ray_through(pixel[i]).direction))
    EACH(lit_fragments[i] = pack_fragment(LitFragment(pack_position(pixel[i]), infinity, light[i], false)))
}
