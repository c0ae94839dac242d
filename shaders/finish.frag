// Lays the translucent fragments of its pixel over each opaque one, and finishes it: exposure, tone
// mapping, sRGB and dither.
#define TONE_MAPPING
#define DITHER
#include "lib/blocks.glsl"
#include "lib/fragment.glsl"
#include "lib/glass.glsl"
#include "lib/tone.glsl"

layout(binding = SOURCE_IMAGE, rgba32f) uniform readonly image2DArray fogged_fragments;
layout(binding = HEADER_IMAGE, rg32ui) uniform readonly uimageBuffer headers;
layout(binding = PASSAGE_IMAGE, rgba32ui) uniform readonly uimage2D passages;
layout(binding = OPAQUE_PICTURE_UNIT) uniform sampler2D opaque_picture;

// With straight alpha.
#ifdef PRECISE
out vec4 pixel;
#else
out uvec4 pixels;
#endif

// Only glass passes red, green and blue differently.
#ifdef TRANSMISSION
const int COLORS = 3;
#else
const int COLORS = 1;
#endif

// The translucent fragments before an opaque one, so far as they have been laid.
struct Stack {
    vec3 light;
    vec4 transmittances[COLORS]; // for each sample's share of the fragment
    vec4 refracted;              // how much of each sample looks through glass that refracts
    vec2 shift;                  // that glass's, times its share of the fragment
    float blur, thickness;       // its greatest
};

// The transmittance of the samples together, each with a weight.
vec3 passed_by(Stack stack, vec4 weights) {
    return weights * mat3x4(stack.transmittances[0], stack.transmittances[COLORS / 2], stack.transmittances[COLORS - 1]);
}

// What lies behind refracting glass belongs to the picture BEHIND_GLASS, so that it is shifted and
// blurred. Glass in that picture cannot refract, so glass that matters far more than what is before
// it, as a ball does behind a window, stays out.
bool outweighs(Passage passage, Stack stack) {
    const float frosted = 2, much_thicker = 3; // both in octaves
    return stack.blur < frosted && (passage.blur >= frosted || passage.thickness > stack.thickness + much_thicker);
}

void enter_glass(inout Stack stack, Passage passage, vec4 cover, vec4 shares) {
    vec4 entering = cover * (1 - stack.refracted);
#ifdef BEHIND_GLASS
    // What has been laid so far is in front of it.
    stack.light *= 1 - dot(entering, shares) / max(dot(1 - stack.refracted, shares), 1e-9);
    for (int c = 0; c < COLORS; c++) {
        stack.transmittances[c] = mix(stack.transmittances[c], shares, entering);
    }
#endif
    stack.shift += dot(cover, shares) * passage.shift;
    stack.blur = max(stack.blur, passage.blur);
    stack.thickness = max(stack.thickness, passage.thickness);
    stack.refracted += entering;
}

// Porter and Duff's "over", from front to back. `cover` is the layer's alpha at each sample.
void add_layer(inout Stack stack, int index, vec4 cover, vec4 shares) {
    Passage passage = Passage(vec3(0), vec2(0), 0, 0);
#ifdef TRANSMISSION
    passage = unpack_passage(imageLoad(passages, passage_texel(index)));
#endif
    vec4 laid = cover;
#ifdef REFRACTION
    vec4 in_front = outweighs(passage, stack) ? cover : cover * step(stack.refracted, vec4(0.999));
    laid = in_front;
#ifdef BEHIND_GLASS
    laid = largest(passage.transmittance) > 0 ? cover - in_front : cover;
#endif
#endif
    bool is_there = dot(cover, vec4(1)) > 0;
    vec3 opacity = 1 - passage.transmittance, light = imageLoad(fogged_fragments, in_layers(index)).rgb;
    stack.light += is_there ? light * opacity * passed_by(stack, laid) : vec3(0);
    for (int c = 0; c < COLORS; c++) {
        stack.transmittances[c] *= 1 - laid * opacity[c];
    }
#ifdef REFRACTION
    if (refracts(passage) && dot(in_front, vec4(1)) > 0) {
        enter_glass(stack, passage, in_front, shares);
    }
#endif
}

// `behind` and the result are premultiplied.
vec4 with_layers(vec4 behind, uvec2 header) {
    vec4 samples = samples_of(header.x), shares = samples / dot(samples, vec4(1));
    vec4 open_samples[COLORS];
    for (int c = 0; c < COLORS; c++) {
        open_samples[c] = shares;
    }
    Stack stack = Stack(vec3(0), open_samples, vec4(0), vec2(0), 0, 0);
    int next = (header.y & HEADER_IS_LAYER) != 0u ? 0 : int(header.y);
    do {
        int index = max(next - 1, 0);
        uvec2 layer = next > 0 ? imageLoad(headers, index).xy : uvec2(0);
        add_layer(stack, index, samples * samples_of(layer.x) * uintBitsToFloat(layer.x & ~uint(ALL_SAMPLES)), shares);
        next = int(layer.y & ~HEADER_IS_LAYER);
    } while (next > 0);
    vec3 passed = passed_by(stack, vec4(1));
#if defined(REFRACTION) && !defined(BEHIND_GLASS)
    vec2 source = pixel_of(header.x) + 0.5 + stack.shift / max(dot(stack.refracted, shares), 1e-9);
    vec4 displaced = textureLod(opaque_picture, source / textureSize(opaque_picture, 0), stack.blur);
    behind = mix(behind, displaced, dot(passed_by(stack, stack.refracted), vec3(1)) / max(dot(passed, vec3(1)), 1e-9));
#endif
    // Alpha has no colour, so where nothing is behind it, glass is made to look right over white.
    float least = -largest(-passed), open = 1 - behind.a;
    vec4 result = vec4(stack.light + passed * behind.rgb + (passed - least) * open, 1 - least * open);
#ifdef TRANSMISSION
    // A reflection adds light without hiding anything, and needs some alpha to carry it.
    result.a = max(result.a, min(largest(stack.light), 1.0));
#endif
    return result;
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
