// Lays the translucent fragments of its pixel over each opaque one, and finishes it: exposure, tone
// mapping, sRGB and dither.
#define TONE_MAPPING
#define DITHER
#include "lib/blocks.glsl"
#include "lib/fragment.glsl"
#include "lib/tone.glsl"

layout(binding = SOURCE_IMAGE, rgba32f) uniform readonly image2D fogged_fragments;
layout(binding = HEADER_IMAGE, rg32ui) uniform readonly uimageBuffer headers;

out vec4 pixel; // with straight alpha

// Porter and Duff's "over", from front to back, for each of the fragment's samples.
vec4 with_layers(vec4 light, uvec2 header) {
    vec4 samples = samples_of(header.x), transmittances = samples / dot(samples, vec4(1));
    vec4 in_front = vec4(0);
    int next = (header.y & HEADER_IS_LAYER) != 0u ? 0 : int(header.y);
    do {
        int index = max(next - 1, 0);
        uvec2 layer = next > 0 ? imageLoad(headers, index).xy : uvec2(0);
        vec3 layer_light = imageLoad(fogged_fragments, ivec2(index & (GBUFFER_WIDTH - 1), uint(index) / GBUFFER_WIDTH)).rgb;
        vec4 taken = transmittances * samples_of(layer.x) * uintBitsToFloat(layer.x & ~uint(ALL_SAMPLES));
        in_front += next > 0 ? vec4(layer_light, 1) * dot(taken, vec4(1)) : vec4(0);
        transmittances -= taken;
        next = int(layer.y & ~HEADER_IS_LAYER);
    } while (next > 0);
    return in_front + light * dot(transmittances, vec4(1));
}

void main() {
    uvec2 header = imageLoad(headers, fragment_index()).xy;
    vec4 light = imageLoad(fogged_fragments, ivec2(gl_FragCoord.xy));
#ifdef LAYERS
    light = with_layers(light, header);
#endif
    pixel = vec4(encoded(light.rgb / max(light.a, 1e-9), pixel_of(header.x) + 0.5), min(light.a, 1.0));
}
