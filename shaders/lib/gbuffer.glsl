// Reads a fragment's material from the G-buffer, which interface.h lays out. FRAGMENT_TEXELS is how
// many each has.
#include "lib/brdf.glsl"
#include "lib/fragment.glsl"
#include "lib/ray.glsl"

layout(binding = SOURCE_IMAGE, rgba32ui) uniform readonly uimageBuffer gbuffer;

uvec4 gbuffer_texel(int index, int texel) {
    int in_group = index & (GBUFFER_GROUP - 1);
    return imageLoad(gbuffer, (index - in_group) * FRAGMENT_TEXELS + texel * GBUFFER_GROUP + in_group);
}

float unit_number(uint word, int shift, int bits) {
    int most = (1 << bits) - 1;
    return float(int(word >> shift) & most) * (1.0 / most);
}

// Unfolds the octahedron of Cigolle and others, 2014.
vec3 unpack_normal(uint word) {
    vec2 folded = vec2(ivec2(int(word << 16), int(word)) >> 16);
    float y = 32767 - abs(folded.x) - abs(folded.y);
    vec2 back = uintBitsToFloat(floatBitsToUint(y < 0 ? -y : 0.0) | floatBitsToUint(folded) & 0x80000000u);
    vec3 normal = vec3(folded.x - back.x, y, folded.y - back.y);
    return normal * (1 / length(normal));
}

struct SurfaceFragment {
    uint position;
    float depth, distance;
    Ray ray;
    Surface surface;
    vec3 color, emissive;
    bool is_unlit, is_clear;
};

// Below this a highlight would be narrower than a float can place it.
const float LEAST_ROUGHNESS = 0.0525;

#include "lib/gbuffer_lobes.glsl"

SurfaceFragment read_gbuffer(int index) {
    uvec4 first = gbuffer_texel(index, 0), second = gbuffer_texel(index, 1);
    uint orm = first.w;
    SurfaceFragment f;
    f.position = first.x;
    f.depth = uintBitsToFloat(first.y);
    f.ray = ray_through(unpack_position(f.position));
    f.distance = f.depth * f.ray.stretch;
    f.color = uintBitsToFloat(second.rgb);
    f.emissive = vec3(0);
    f.is_unlit = (orm & ORM_UNLIT) != 0u;
    f.is_clear = (orm & ORM_CLEAR) != 0u;

    // Without lobes.
    Surface s;
    s.f90 = s.base_share = s.under_coat = 1;
    s.ior = 1.5;
    s.dielectric_f0 = 0.04;
    s.anisotropy = s.clarity = s.thickness = s.transmitted_roughness = 0;
    s.tint = s.sheen_color = s.bitangent = vec3(0);
    s.coat_normal = vec3(0, 1, 0);
    s.sheen_roughness = s.coat_roughness = 1;
    s.clearcoat = 0;

    s.position = point_on(f.ray, f.distance);
    s.n = unpack_normal(first.z);
    s.smooth_normal = unpack_normal(second.w);
    s.v = -f.ray.direction;
    s.roughness = max(unit_number(orm, 0, ROUGHNESS_BITS), LEAST_ROUGHNESS);
    s.occlusion = unit_number(orm, ROUGHNESS_BITS + METALLIC_BITS, OCCLUSION_BITS);
    float metallic = unit_number(orm, ROUGHNESS_BITS, METALLIC_BITS);
    s.metal = f.color * metallic;
    s.f0 = s.metal + 0.04 * (1 - metallic);
    s.diffuse = f.color - s.metal;
#if FRAGMENT_TEXELS >= LOBED_TEXELS
    uint own = gbuffer_texel(index, 2).w;
    vec2 roughnesses = vec2(unit_number((own & uint(SPECULAR_GIVEN)) != 0u ? orm : own, 0, ROUGHNESS_BITS),
                            unit_number(orm, 0, ROUGHNESS_BITS));
    read_lobes(index, f.color, metallic, roughnesses, s);
#endif
#if FRAGMENT_TEXELS >= EXTENDED_TEXELS
    uvec4 third = gbuffer_texel(index, 2);
    f.emissive = uintBitsToFloat(third.rgb) * s.under_coat;
    if ((third.w & uint(SPECULAR_GIVEN)) != 0u) {
        vec3 roots = vec3(unit_number(third.w, 0, SPECULAR_BITS),
                          unit_number(third.w, SPECULAR_BITS, SPECULAR_BITS),
                          unit_number(third.w, 2 * SPECULAR_BITS, SPECULAR_BITS));
        s.metal = s.f0 = roots * roots;
        s.dielectric_f0 = largest(s.f0);
        s.diffuse = f.color * (1 - largest(s.f0)) * (1 - s.clarity);
    }
#endif
    f.surface = s;
    return f;
}
