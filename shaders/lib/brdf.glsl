// How a surface reflects: glTF's Lambert term and Cook-Torrance microfacet term, and the lobes of
// its extensions where a frame has them.
#include "lib/lobes.glsl"

struct Surface {
    vec3 position;
    vec3 n, v;          // the normal, and the direction to the eye
    vec3 smooth_normal; // without the normal map
    vec3 diffuse, f0;   // the albedo, and the reflectance head-on
    vec3 metal;         // the colour of its metal part
    float roughness;    // perceptual: α is its square
    float occlusion;
    float f90, ior; // the reflectance at a grazing angle, and the index of refraction
    float dielectric_f0; // the greatest of its non-metal part's, which shades what lies under it
    float base_share; // what the sheen and the clearcoat leave of all that lies under them
    float under_coat; // what the clearcoat alone leaves
    float anisotropy;
    vec3 bitangent; // across the direction in which highlights stretch
    vec3 tint;      // what it transmits, before reflection
    float clarity;  // how much of it is glass
    float thickness; // negative for a ball
    float transmitted_roughness;
    vec3 sheen_color, coat_normal;
    float sheen_roughness, clearcoat, coat_roughness;
};

// Each term is a numerator and a denominator, so that their product takes one division.

// Walter and others, "Microfacet Models for Refraction through Rough Surfaces", 2007. With h = l + v
// not of unit length, (n·h)² is NoH2 / h2.
vec2 D_GGX(float a2, float NoH2, float h2) {
    float f = h2 - NoH2 * (1 - a2);
    return vec2(a2 * (1 / PI) * h2 * h2, f * f);
}

// Heitz, "Understanding the Masking-Shadowing Function in Microfacet-Based BRDFs", 2014.
vec2 V_SmithGGXCorrelated(float a2, float NoV, float NoL) {
    return vec2(0.5, NoL * sqrt(a2 + (1 - a2) * (NoV * NoV)) + NoV * sqrt(a2 + (1 - a2) * (NoL * NoL)));
}

// Schlick, "An Inexpensive BRDF Model for Physically-based Rendering", 1994: the share of white in F.
float F_Schlick(float VoH) {
    float f = 1 - VoH;
    return f * square(f * f);
}

// D · V, times the cosine of the light's direction `l`. `h2` is |l + v|².
float GGX(vec3 n, vec3 v, vec3 l, float h2, float roughness) {
    float a2 = square(square(roughness)), NoL = dot(n, l), NoV = dot(n, v);
    vec2 D = D_GGX(a2, min_of(square(NoL + NoV), h2), h2);
    NoL = max(NoL, 0.0);
    vec2 DV = D * V_SmithGGXCorrelated(a2, max(NoV, 1e-4), NoL);
    return NoL * DV.x / DV.y;
}

float specular_lobe(Surface s, vec3 l, float h2) {
    float lobe = GGX(s.n, s.v, l, h2, s.roughness);
#ifdef ANISOTROPY
    mat3 frame = mat3(cross(s.bitangent, s.smooth_normal), s.bitangent, s.n);
    float alpha = square(s.roughness);
    vec3 local_v = s.v * frame, local_l = l * frame;
    local_v.z = max(local_v.z, 1e-4);
    float stretched = DV_GGX_Anisotropic(vec2(mix(alpha, 1.0, square(s.anisotropy)), alpha), local_v, local_l);
    lobe = s.anisotropy > 0 ? stretched * max(local_l.z, 0.0) : lobe;
#endif
    return lobe;
}

// Times the cosine of the light's direction `l`.
vec3 brdf(Surface s, vec3 l) {
    float NoL = max(dot(s.n, l), 0.0), h2 = max(2 + 2 * dot(l, s.v), 1e-6);
    float lobe = specular_lobe(s, l, h2), white = F_Schlick(0.5 * sqrt(h2)) * lobe;
    vec3 light = s.diffuse * (NoL * (1 / PI)) + s.f90 * white + s.f0 * (lobe - white);
#ifdef TRANSMISSION
    // A light behind a thin wall shows as its mirror image in front of it would. In clear glass that
    // is a point, as a lamp has no size.
    vec3 mirrored = reflect(l, s.n);
    float behind_h2 = max(2 + 2 * dot(mirrored, s.v), 1e-6), spread = s.transmitted_roughness;
    light += s.tint * (1 - mix(s.dielectric_f0, s.f90, F_Schlick(0.5 * sqrt(behind_h2)))) *
             smoothstep(0.05, 0.1, spread) * GGX(s.n, s.v, mirrored, behind_h2, max(spread, 0.05));
#endif
    light *= s.base_share;
#ifdef SHEEN
    float NoV = saturate(dot(s.n, s.v));
    light += s.sheen_color * (s.under_coat * NoL * V_Ashikhmin(NoV, NoL) *
                              D_Charlie(square(s.sheen_roughness), (NoL + NoV) * inversesqrt(h2)));
#endif
#ifdef CLEARCOAT
    light += (1 - s.under_coat) * GGX(s.coat_normal, s.v, l, h2, s.coat_roughness);
#endif
    return light;
}

// The microfacet term integrated over all directions. `lost` is what one bounce of a white mirror
// misses, and `white` the share that Schlick's term takes from f90: both are least-squares fits to
// their integrals, within 0.025 from 80° off the normal. Further bounces are put back as in
// Fdez-Agüera, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting", 2019,
// whose series is cut short so that it stays exact for white and takes one division.
vec3 env_brdf(vec3 f0, float f90, float roughness, float NoV) {
    float a = square(roughness), e = 1 - saturate(NoV), e2 = e * e, u = a / (a + 0.5 - 0.5 * e), u2 = u * u;
    float lost = max(u * (a * (3.0259 - 2.6197 * u) + e2 * (0.5004 - 0.3365 * u2) - 0.2249) - 0.2647 * a * e2, 0.0);
    float white = e * e2 * e2 * (1 + u2 * (2.6838 * e2 - 3.1959 - 3.7148 * a * a * e) + a * e * (3.8818 + e * (4.3583 * a - 4.9491)));
    return (f0 * (1 - lost - white) + f90 * white) * (1 + f0 * (lost + f0 * (lost * lost / (1 - lost))));
}

// What the non-metal part's reflection leaves for its diffuse or transmitted light.
float under_specular(Surface s) {
    return 1 - env_brdf(vec3(s.dielectric_f0), s.f90, s.roughness, dot(s.n, s.v)).x;
}
