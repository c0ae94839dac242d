// How a surface is stored for the fog pass. Integer targets are several times cheaper for llvmpipe
// to write than float ones. Colours keep their square roots, which spends bits as the eye does,
// over one of four scales, which reaches 4096 times white.

float texel_scale(uint code) {
    return uintBitsToFloat((127u + ((code * (code + 1u)) >> 1)) << 23); // 1, 2, 8, 64
}

uint scale_code(float root) { return uint(root > 1.0) + uint(root > 2.0) + uint(root > 8.0); }

// Gives the scale's code, and the roots as whole numbers up to `steps`.
uint quantize(vec3 color, float steps, out uvec3 roots) {
    vec3 root = sqrt(clamp(color, 0.0, 4096.0));
    uint code = scale_code(largest(root));
    roots = uvec3(ivec3(root * (steps / texel_scale(code)) + 0.5));
    return code;
}

vec3 dequantize(uvec3 roots, float steps, uint code) {
    vec3 root = vec3(ivec3(roots)) * (texel_scale(code) * (1 / steps));
    return root * root;
}

#ifdef WIDE_TEXELS
// Three roots of 20 bits, the scale, and whether the surface is clear of fog.
uvec2 pack_color(vec3 color, bool clear) {
    uvec3 q;
    uint code = quantize(color, 1048575.0, q);
    return uvec2(q.r | q.b << 20, q.g | (q.b >> 12) << 20 | code << 28 | uint(clear) << 31);
}

vec3 unpack_color(uvec2 texel) {
    uint blue = texel.x >> 20 | (texel.y >> 20 & 0xffu) << 12;
    return dequantize(uvec3(texel & 0xfffffu, blue), 1048575.0, texel.y >> 28 & 3u);
}

bool is_clear_of_fog(uvec2 texel) { return texel.y >> 31 != 0u; }
#else
// Three roots of 10 bits and the scale: enough to give back every 8-bit colour exactly.
uvec2 pack_color(vec3 color, bool clear) {
    uvec3 q;
    uint code = quantize(color, 1023.0, q);
    return uvec2(q.r | q.g << 10 | q.b << 20 | code << 30, 0u);
}

vec3 unpack_color(uvec2 texel) {
    return dequantize(uvec3(texel.x, texel.x >> 10, texel.x >> 20) & 1023u, 1023.0, texel.x >> 30);
}

bool is_clear_of_fog(uvec2 texel) { return false; }
#endif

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
