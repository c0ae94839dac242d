// What the fog pass reads: drawn surfaces, or a photo with its depth in metres.
#include "lib/ray.glsl"
#include "lib/srgb.glsl"
#include "lib/texel.glsl"

#define HERE ivec2(FRAGMENT)

#if SAMPLES > 1
#define SAMPLER sampler2DMS
#define INTEGER_SAMPLER usampler2DMS
#else
#define SAMPLER sampler2D
#define INTEGER_SAMPLER usampler2D
#endif

#ifdef PHOTO
// PHOTO is the bits in each of its colours.
#if PHOTO == 8
layout(binding = PHOTO_IMAGE, rg32ui) uniform readonly uimage2D photo;
#else
layout(binding = PHOTO_IMAGE, rgba32ui) uniform readonly uimage2D photo;
#endif

uvec4 photo_texel;

void fetch_photo() {
    photo_texel = imageLoad(photo, HERE);
}

float stored_depth(int index) {
    return uintBitsToFloat(photo_texel.x);
}

float surface_distance(Ray ray, float depth) {
    return min(depth * ray.stretch, ENDLESS);
}

bool is_background(float depth) {
    return false;
}

// Straight alpha.
vec4 surface_color() {
    const uint white = (1u << PHOTO) - 1u;
    uvec4 shifted = PHOTO == 8 ? photo_texel.yyyy >> uvec4(0, 8, 16, 24)
                               : photo_texel.yyzz >> uvec4(0, 16, 0, 16);
    vec4 encoded = vec4(ivec4(shifted & white)) * (1.0 / white);
#ifdef ALL_IN_SRGB
    return encoded;
#else
    return vec4(from_srgb(encoded.rgb), encoded.a);
#endif
}

bool stays_clear() {
    return stored_depth(0) == 0;
}
#else
void fetch_photo() {
}

layout(binding = SURFACE_DEPTH_UNIT) uniform SAMPLER surface_depths;

#ifdef NOTHING_DRAWN
float stored_depth(int index) {
    return 0.0;
}
#else
float stored_depth(int index) {
    return texelFetch(surface_depths, HERE, index).x;
}
#endif

layout(binding = SURFACE_COLOR_UNIT) uniform INTEGER_SAMPLER surface_texels;

uvec2 stored_texel(int index) {
    return texelFetch(surface_texels, HERE, index).xy;
}

float surface_distance(Ray ray, float depth) {
    return distance_on(ray, depth);
}

// Texels are never cleared, so they mean something only where this is false.
#ifdef NO_EDGES
bool is_background(float depth) {
    return false;
}
#else
bool is_background(float depth) {
    return depth == 0;
}
#endif

Samples first_sample() {
    return unpack_colors(stored_texel(0).xxxx, stored_texel(0).yyyy);
}

vec4 surface_color() {
    return vec4(weighted_color(first_sample(), vec4(1, 0, 0, 0)), 1);
}

bool stays_clear() {
    return first_sample().fogged.x == 0 && stored_depth(0) > 0;
}
#endif
