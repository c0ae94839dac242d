// Lays the translucent fragments of its pixel over each opaque one, and finishes it: exposure, tone
// mapping, sRGB and dither.
#define TONE_MAPPING
#define DITHER
#include "lib/blocks.glsl"
#include "lib/fragment.glsl"
#include "lib/tone.glsl"

layout(binding = SOURCE_IMAGE, rgba32f) uniform readonly image2DArray fogged_fragments;
layout(binding = HEADER_IMAGE, rg32ui) uniform readonly uimageBuffer headers;

// With straight alpha.
#ifdef PRECISE
out vec4 pixel;
#else
out uvec4 pixels;
#endif

// Porter and Duff's "over", from front to back, for each of the fragment's samples.
vec4 with_layers(vec4 light, uvec2 header) {
    vec4 samples = samples_of(header.x), transmittances = samples / dot(samples, vec4(1));
    vec4 in_front = vec4(0);
    int next = (header.y & HEADER_IS_LAYER) != 0u ? 0 : int(header.y);
    do {
        int index = max(next - 1, 0);
        uvec2 layer = next > 0 ? imageLoad(headers, index).xy : uvec2(0);
        vec3 layer_light = imageLoad(fogged_fragments, in_layers(index)).rgb;
        vec4 taken = transmittances * samples_of(layer.x) * uintBitsToFloat(layer.x & ~uint(ALL_SAMPLES));
        in_front += next > 0 ? vec4(layer_light, 1) * dot(taken, vec4(1)) : vec4(0);
        transmittances -= taken;
        next = int(layer.y & ~HEADER_IS_LAYER);
    } while (next > 0);
    return in_front + light * dot(transmittances, vec4(1));
}

vec4 finished(vec4 light, uint place) {
    return vec4(encoded(light.rgb * (1 / max(light.a, 1e-9)), pixel_of(place) + 0.5), saturate(light.a));
}

void main() {
    uvec2 header[AT_ONCE];
    vec4 light[AT_ONCE];
    EACH(header[i] = imageLoad(headers, fragment_index(i)).xy)
    EACH(light[i] = imageLoad(fogged_fragments, own_in_layers(i)))
#ifdef LAYERS
    EACH(light[i] = with_layers(light[i], header[i]))
#endif
#ifdef PRECISE
    pixel = finished(light[0], header[0].x);
#else
    EACH(pixels[i] = pack_pixel(finished(light[i], header[i].x)))
#endif
}
