// How a surface is stored for the fog pass. Integer targets are several times cheaper for llvmpipe
// to write than float ones. Colours keep their square roots, which spends bits as the eye does,
// over one of four ranges: up to 1, 16, 256 or 4096 times white.

// Gives the range's code, and the roots as whole numbers up to `steps`.
uint quantize(vec3 color, float steps, out uvec3 roots) {
    color = min(abs(color), 4096.0);
    // Taken from the float's exponent, which counts doublings.
    ivec3 bits = floatBitsToInt(color) - (floatBitsToInt(1.0 / 16) + 1);
    int code = max(max(bits.r, bits.g), max(bits.b, 0)) >> 25;
    roots = uvec3(ivec3(sqrt(color) * intBitsToFloat(floatBitsToInt(steps) - (code << 24)) + 0.5));
    return uint(code);
}

// The colours of up to four samples: each is its channel's value times its scale.
struct Samples {
    vec4 red, green, blue, scale;
    vec4 fogged; // 0 for a surface that is clear of fog, else 1
};

vec4 squares(uvec4 roots) { return vec4(ivec4(roots)) * vec4(ivec4(roots)); }

vec4 scales(uvec4 codes, float steps) {
    return uintBitsToFloat(floatBitsToUint(1 / (steps * steps)) + (codes << 25));
}

#ifdef WIDE_TEXELS
// Three roots of 20 bits, the range, and whether the surface is clear of fog.
uvec2 pack_color(vec3 color, bool clear) {
    uvec3 q;
    uint code = quantize(color, 1048575.0, q);
    return uvec2(q.r | q.b << 20, q.g | (q.b >> 12) << 20 | code << 28 | uint(clear) << 31);
}

Samples unpack_colors(uvec4 x, uvec4 y) {
    return Samples(squares(x & 0xfffffu), squares(y & 0xfffffu), squares(x >> 20 | (y >> 20 & 0xffu) << 12),
                   scales(y >> 28 & 3u, 1048575.0), vec4(ivec4(~y >> 31)));
}
#else
// Three roots of 10 bits and the range: enough to give back every 8-bit colour exactly.
uvec2 pack_color(vec3 color, bool clear) {
    uvec3 q;
    uint code = quantize(color, 1023.0, q);
    return uvec2(q.r | q.g << 10 | q.b << 20 | code << 30, 0u);
}

Samples unpack_colors(uvec4 x, uvec4 y) {
    return Samples(squares(x & 1023u), squares(x >> 10 & 1023u), squares(x >> 20 & 1023u),
                   scales(x >> 30, 1023.0), vec4(1));
}
#endif

vec3 weighted_color(Samples samples, vec4 weights) {
    return (weights * samples.scale) * mat3x4(samples.red, samples.green, samples.blue);
}

// For the data channels, a wide texel holds the normal, folded onto an octahedron, and the id.
uvec2 pack_facts(vec3 normal, uint id, bool clear) {
    vec3 n = normal / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    vec2 sides = mix(vec2(-1), vec2(1), greaterThanEqual(n.xz, vec2(0)));
    return uvec2(packSnorm2x16(n.y >= 0 ? n.xz : (1 - abs(n.zx)) * sides), id | uint(clear) << 31);
}

vec3 unpack_normal(uvec2 texel) {
    vec2 folded = unpackSnorm2x16(texel.x);
    float y = 1 - abs(folded.x) - abs(folded.y);
    folded -= sign(folded) * max(-y, 0.0);
    return normalize(vec3(folded.x, y, folded.y));
}

uint unpack_id(uvec2 texel) { return texel.y & 0x7fffffffu; }
