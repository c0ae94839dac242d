// The fog pass over a photo. PHOTO is the number of bits in each of its colours.
#include "lib/blocks.glsl"
#include "lib/photo.glsl"

// For each pixel its depth, and then its colour.
#if PHOTO == 8
layout(binding = SOURCE_IMAGE, rg32ui) uniform readonly uimageBuffer photo;
#else
layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimageBuffer photo;
#endif

out vec4 pixel; // with straight alpha

vec4 color_of_texel(uvec4 texel) {
    const uint white = (1u << PHOTO) - 1u;
    uvec4 shifted = PHOTO == 8 ? texel.yyyy >> uvec4(0, 8, 16, 24) : texel.yyzz >> uvec4(0, 16, 0, 16);
    return vec4(ivec4(shifted & white)) * (1.0 / white);
}

void main() {
    ivec2 here = ivec2(gl_FragCoord.xy);
    uvec4 texel = imageLoad(photo, here.y * picture_width + here.x);
    pixel = color_of_texel(texel);
    pixel.rgb = fogged_photo(gl_FragCoord.xy, uintBitsToFloat(texel.x), pixel.rgb);
}
