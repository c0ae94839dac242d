// A fragment is the samples of one pixel that see one surface. The passes run over a packed list of
// them, in which derivatives mean nothing.
//
// A short shader is one long chain of steps that each wait for the one before, and leaves most of a
// processor idle. So it may take AT_ONCE fragments together, a stage at a time, which more than
// doubles its speed. For that, lists between passes are split over the FRAGMENT_LAYERS layers of an
// array texture: neighbours in the list lie at one place in the layers.

noperspective in vec2 here; // in the list, of this invocation's first fragment

// Runs a statement for each of its fragments, `i`.
#define ONE(number, statement) { const int i = number; statement; }
#if AT_ONCE == 1
#define EACH(statement) ONE(0, statement)
#else
#define EACH(statement) ONE(0, statement) ONE(1, statement) ONE(2, statement) ONE(3, statement)
#endif

int fragment_index(int i) {
    return int(here.y) * GBUFFER_WIDTH + int(here.x) + i;
}

// Where a fragment lies in a list between passes.
ivec3 in_layers(int index) {
    return ivec3((index & (GBUFFER_WIDTH - 1)) >> 2, uint(index) / GBUFFER_WIDTH, index & 3);
}

ivec3 own_in_layers(int i) {
    return ivec3(int(here.x) >> 2, int(here.y), AT_ONCE == 1 ? int(here.x) & 3 : i);
}

// In pixels from the picture's top left corner.
vec2 unpack_position(uint position) {
    return vec2(int(position & 0xffffu), int(position >> 16)) * position_unit;
}

uint pack_position(vec2 pixel) {
    uvec2 units = uvec2(ivec2(pixel * (1 / position_unit)));
    return units.x | units.y << 16;
}

// As four bytes, with red in the low bits. Each value lies within half a level of 0 to 1.
uint pack_pixel(vec4 value) {
    uvec4 bytes = uvec4(ivec4(value * 255 + 0.5));
    return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
}

// 1 for each sample that a place has.
vec4 samples_of(uint place) {
    return vec4(ivec4(place) >> ivec4(0, 1, 2, 3) & 1);
}

// The top left corner of its pixel.
vec2 pixel_of(uint place) {
    return vec2(int(place >> PLACE_X_SHIFT & PLACE_X_MASK), int(place >> PLACE_Y_SHIFT));
}

// The middle of its samples, which is where its depth was taken.
vec2 centroid_of(uint place) {
    const vec4 xs = vec4(SAMPLE_X(0), SAMPLE_X(1), SAMPLE_X(2), SAMPLE_X(3)) / 8;
    const vec4 ys = vec4(SAMPLE_Y(0), SAMPLE_Y(1), SAMPLE_Y(2), SAMPLE_Y(3)) / 8;
    vec4 samples = samples_of(place);
    return pixel_of(place) + vec2(dot(samples, xs), dot(samples, ys)) * (1 / dot(samples, vec4(1)));
}

// A fragment as the fog pass takes it.
struct LitFragment {
    uint position;
    float depth; // along the view axis
    vec3 light;
    bool is_clear; // of fog
};

// Light keeps its square roots, which spends bits as the eye does: 19 bits each, under a shared
// exponent of 6 bits. So no light is clipped, and 16-bit colours come back exactly.
const int ROOT_BITS = 19, LEAST_EXPONENT = 127 - 32;

uvec4 pack_fragment(LitFragment fragment) {
    const int most = (LEAST_EXPONENT + 64 << 23) - 32; // leaves room to round up
    ivec3 bits = min(floatBitsToInt(sqrt(abs(fragment.light))) & 0x7fffffff, most - 1);
    int exponent = max((max(bits.r, max(bits.g, bits.b)) + 32) >> 23, LEAST_EXPONENT);
    float scale = intBitsToFloat((2 * 127 + ROOT_BITS - 1 - exponent) << 23);
    ivec3 roots = ivec3(intBitsToFloat(bits) * scale + 0.5);
    int flags = (exponent - LEAST_EXPONENT) << 25 | (fragment.is_clear ? 1 << 31 : 0);
    return uvec4(fragment.position, floatBitsToUint(fragment.depth), roots.r | roots.b << ROOT_BITS,
                 roots.g | (roots.b >> (32 - ROOT_BITS)) << ROOT_BITS | flags);
}

LitFragment unpack_fragment(uvec4 texel) {
    const uint mask = (1u << ROOT_BITS) - 1u;
    uint blue = texel.z >> ROOT_BITS | (texel.w >> ROOT_BITS & 63u) << (32 - ROOT_BITS);
    int exponent = int(texel.w >> 25 & 63u) + LEAST_EXPONENT;
    vec3 roots = vec3(ivec3(texel.z & mask, texel.w & mask, blue)) *
                 intBitsToFloat((exponent - (ROOT_BITS - 1)) << 23);
    return LitFragment(texel.x, uintBitsToFloat(texel.y), roots * roots, int(texel.w) < 0);
}
