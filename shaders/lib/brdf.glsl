// How a surface reflects: glTF's Lambert term and Cook-Torrance microfacet term.

struct Surface {
    vec3 position;
    vec3 n, v;          // the normal, and the direction to the eye
    vec3 smooth_normal; // without the normal map
    vec3 diffuse, f0;   // the albedo, and the reflectance head-on
    vec3 metal;         // the colour of its metal part
    float roughness;    // perceptual: α is its square
    float occlusion;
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

// Times the cosine of the light's direction `l`.
vec3 brdf(Surface s, vec3 l) {
    float a2 = square(square(s.roughness));
    float NoL = dot(s.n, l), NoV = dot(s.n, s.v), h2 = max(2 + 2 * dot(l, s.v), 1e-6);
    vec2 D = D_GGX(a2, min_of(square(NoL + NoV), h2), h2);
    NoL = max(NoL, 0.0);
    vec2 DV = D * V_SmithGGXCorrelated(a2, max(NoV, 1e-4), NoL);
    float lobe = NoL * DV.x / DV.y, white = F_Schlick(0.5 * sqrt(h2)) * lobe;
    return s.diffuse * (NoL * (1 / PI)) + white + s.f0 * (lobe - white);
}

// The microfacet term integrated over all directions: the fit of Karis, "Physically Based Shading on
// Mobile", 2014, with the light that bounces between facets put back.
vec3 env_brdf(Surface s) {
    vec4 r = s.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float grazing = min(r.x * r.x, F_Schlick(saturate(dot(s.n, s.v)))) * r.x + r.y;
    vec3 once = s.f0 * (r.z - 1.04 * grazing) + (r.w + 1.04 * grazing);
    return once * (1 + s.f0 * (1 / (r.z + r.w) - 1));
}
