// A fragment is the samples of one pixel that see one surface. The passes run over a packed list of
// them, so gl_FragCoord is a place in that list, and derivatives mean nothing.

int fragment_index() {
    return int(gl_FragCoord.y) * GBUFFER_WIDTH + int(gl_FragCoord.x);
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
    uint place;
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
    return uvec4(fragment.place, floatBitsToUint(fragment.depth), roots.r | roots.b << ROOT_BITS,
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
