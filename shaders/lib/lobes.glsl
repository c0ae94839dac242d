// The terms of glTF's material extensions. `alpha` is the square of the perceptual roughness.

float pow5(float x) {
    return x * square(x * x);
}

// Schlick's reflectance.
float fresnel(float f0, float VoH) {
    return f0 + (1 - f0) * pow5(1 - VoH);
}

// Burley, "Physically-Based Shading at Disney", 2012, with the masking of Heitz, "Understanding the
// Masking-Shadowing Function", 2014. The vectors are in the frame of tangent, bitangent and normal.
float DV_GGX_Anisotropic(vec2 alpha, vec3 v, vec3 l) {
    vec3 h = v + l, stretch = vec3(alpha, 1);
    vec3 squashed = h / stretch;
    float D = square(dot(h, h) / max(dot(squashed, squashed), 1e-12)) / (PI * alpha.x * alpha.y);
    return D * 0.5 / max(l.z * length(v * stretch) + v.z * length(l * stretch), 1e-6);
}

// Estevez and Kulla, "Production Friendly Microfacet Sheen BRDF", 2017.
float D_Charlie(float alpha, float NoH) {
    return (2 + 1 / alpha) * pow(max(1 - NoH * NoH, 1e-4), 0.5 / alpha) / (2 * PI);
}

// Ashikhmin and Premože, "Distribution-based BRDFs", 2007.
float V_Ashikhmin(float NoV, float NoL) {
    return 1 / max(4 * (NoL + NoV - NoL * NoV), 1e-4);
}

// The directional albedo of those two terms: a least-squares fit to their integral.
float sheen_albedo(float NoV, float roughness) {
    vec3 r = vec3(1, roughness, 1 / max(roughness, 0.15));
    return saturate(exp2(dot(r, vec3(-0.2011, -0.9402, 0.2315) +
                                    NoV * (vec3(-0.6339, 0.5359, -1.7189) + NoV * vec3(0.2184, 0, -0.2615)))));
}

// The eye's response to one order of interference, by Gaussian fits to the Fourier transforms of the
// CIE matching functions; x has two. `path` is the optical path difference in micrometres.
vec3 interference(float path, vec3 shift) {
    const vec4 heights = vec4(0.84659, 1.00022, 1.00112, 0.15387);
    const vec4 frequencies = vec4(1.6810, 1.7953, 2.2084, 2.2399);
    const vec4 variances = vec4(4.3278e-3, 9.3046e-3, 6.6121e-3, 4.5282e-3);
    const mat3 xyz_to_srgb = mat3(3.2405, -0.9693, 0.0556, -1.5371, 1.8760, -0.2040, -0.4985, 0.0416, 1.0572);
    float phase = 2 * PI * path;
    vec4 terms = heights * cos(frequencies * phase + shift.xyzx) * exp(-variances * phase * phase);
    return xyz_to_srgb * vec3(terms.x + terms.w, terms.yz);
}

// A thin film over a base of reflectance `f0`: Belcour and Barla, "A Practical Extension to Microfacet
// Theory for the Modeling of Varying Iridescence", 2017. `thickness` is in micrometres.
vec3 F_ThinFilm(vec3 f0, float ior, float thickness, float NoV) {
    float cosine = sqrt(max(1 - (1 - NoV * NoV) / (ior * ior), 0.0));
    float R12 = fresnel(square((ior - 1) / (ior + 1)), NoV);
    vec3 root = sqrt(clamp(f0, 0.0, 0.9999)), base_ior = (1 + root) / (1 - root);
    vec3 amplitude = (base_ior - ior) / (base_ior + ior);
    vec3 R23 = mix(amplitude * amplitude, vec3(1), pow5(1 - cosine));
    vec3 shift = PI * (1 + step(base_ior, vec3(ior)));
    vec3 R123 = clamp(R12 * R23, 1e-5, 0.9999), r123 = sqrt(R123);
    vec3 inner = square(1 - R12) * R23 / (1 - R123);
    float path = 2 * ior * thickness * cosine;
    vec3 orders = interference(path, shift) + r123 * interference(2 * path, 2 * shift);
    return max(R12 + inner + 2 * (inner - (1 - R12)) * r123 * orders, 0.0);
}
