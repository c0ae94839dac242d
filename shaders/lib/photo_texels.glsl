// A photo with one texel for each pixel. PHOTO is the number of bits in each of its colours.

// For each pixel its depth, and then its colour.
#if PHOTO == 8
layout(binding = SOURCE_IMAGE, rg32ui) uniform readonly uimageBuffer photo;
#else
layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimageBuffer photo;
#endif

struct PhotoPixel {
    float depth;
    vec4 color; // as stored
};

PhotoPixel photo_at(ivec2 place) {
    const uint white = (1u << PHOTO) - 1u;
    uvec4 texel = imageLoad(photo, place.y * picture_width + place.x);
    uvec4 shifted = PHOTO == 8 ? texel.yyyy >> uvec4(0, 8, 16, 24) : texel.yyzz >> uvec4(0, 16, 0, 16);
    return PhotoPixel(uintBitsToFloat(texel.x), vec4(ivec4(shifted & white)) * (1.0 / white));
}
