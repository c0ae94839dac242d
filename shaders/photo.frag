// The fog pass over a photo. PHOTO is the number of bits in each of its colours.
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/tone.glsl"

// For each pixel its depth, which is 0 to stay clear of fog, and then its colour.
#if PHOTO == 8
layout(binding = SOURCE_IMAGE, rg32ui) uniform readonly uimageBuffer photo;
#else
layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimageBuffer photo;
#endif
layout(binding = REFINED_UNIT) uniform sampler2D refined_transmittance;

out vec4 pixel; // with straight alpha

vec4 color_of_texel(uvec4 texel) {
    const uint white = (1u << PHOTO) - 1u;
    uvec4 shifted = PHOTO == 8 ? texel.yyyy >> uvec4(0, 8, 16, 24) : texel.yyzz >> uvec4(0, 16, 0, 16);
    return vec4(ivec4(shifted & white)) * (1.0 / white);
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    uvec4 texel = imageLoad(photo, here.y * picture_width + here.x);
    float depth = uintBitsToFloat(texel.x);
    Ray ray = ray_through(gl_FragCoord.xy);
    Haze haze = haze_along(ray, distance_on(ray, depth));
#ifdef REFINED
    haze.transmittance = Spectrum(texelFetch(refined_transmittance, here, 0).rgb);
#endif
    pixel = color_of_texel(texel);
#ifdef ALL_IN_SRGB
    pixel.rgb = dithered(depth == 0 ? pixel.rgb : saturate(through_haze(haze, pixel.rgb)), ray.pixel);
#else
    vec3 light = from_srgb(pixel.rgb);
    pixel.rgb = encoded(depth == 0 ? light : through_haze(haze, light), ray.pixel);
#endif
}
