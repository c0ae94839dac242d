// The fog pass over an 8-bit photo, four pixels to a fragment: in simple fog, starting a fragment,
// fetching and writing cost llvmpipe more than the fog does. The pixels are one run, row after row.
#include "lib/blocks.glsl"

// The first layer's rarely used fields have their defaults. As constants, they are compiled away.
#ifdef PLAIN_FIRST_LAYER
#define layer0_planar 0.0
#define layer0_start_distance 0.0
#define layer0_end_distance ENDLESS
#define layer0_cutoff_distance uintBitsToFloat(0x7F800000u) // infinity
#define layer0_sky_distance ENDLESS
#define layer0_opacity 1.0
#define layer0_max_opacity 1.0
#define layer0_sky 1.0
#endif

#include "lib/photo.glsl"

layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimageBuffer photo_colors;
layout(binding = PHOTO_DEPTH_IMAGE, rgba32ui) uniform readonly uimageBuffer photo_depths;

out uvec4 pixels;

// Moves `place`, the centre of a pixel, on to the next pixel.
uint fogged(inout vec2 place, uint depth, uint color) {
    vec3 before = vec3(ivec3(uvec3(color, color >> 8, color >> 16) & 255u)) * (1.0 / 255);
    uvec3 after = uvec3(ivec3(fogged_photo(place, uintBitsToFloat(depth), before) * 255 + 0.5));
    place = place.x + 1 > picture_width ? vec2(0.5, place.y + 1) : vec2(place.x + 1, place.y);
    return after.r | after.g << 8 | after.b << 16 | color & 0xFF000000u;
}

// Integers are divided lane by lane. With floats, the row is out by one at most.
ivec2 place_of(int index) {
    int row = int(float(index) / float(picture_width));
    int column = index - row * picture_width;
    int carry = int(column >= picture_width) - int(column < 0);
    return ivec2(column - carry * picture_width, row + carry);
}

void main() {
    int quad = int(gl_FragCoord.y) * QUADS_A_ROW + int(gl_FragCoord.x);
    uvec4 depths = imageLoad(photo_depths, quad), colors = imageLoad(photo_colors, quad);
    vec2 place = place_of(4 * quad) + 0.5;
    pixels.x = fogged(place, depths.x, colors.x);
    pixels.y = fogged(place, depths.y, colors.y);
    pixels.z = fogged(place, depths.z, colors.z);
    pixels.w = fogged(place, depths.w, colors.w);
}
