// Reads the lobes of a fragment's material from the G-buffer, as interface.h lays them out. Those that
// no material of the frame has are compiled away.

// The film's reflectance at this angle of view stands for all, as the f0 that Schlick's term would
// turn into it.
vec3 with_film(vec3 f0, float f90, vec3 film, float NoV) {
    float share = film.z > 0 ? film.x : 0.0, white = pow5(1 - NoV);
    vec3 F = F_ThinFilm(f0, film.y, film.z, NoV);
    return mix(f0, saturate((F - f90 * white) / max(1 - white, 1e-3)), share);
}

void read_specular(uvec4 first, uvec4 third, vec3 color, float metallic, inout Surface s) {
    vec4 factors = vec4(unpackHalf2x16(first.x), unpackHalf2x16(first.y));
    s.ior = unpackHalf2x16(first.z).x;
    vec3 dielectric = min(square((s.ior - 1) / (s.ior + 1)) * factors.rgb, 1.0) * factors.a;
#ifdef IRIDESCENCE
    // A film colours metal and dielectric in quite different ways, so they are mixed only afterwards.
    vec3 film = vec3(unpackHalf2x16(third.y), unpackHalf2x16(third.z).x);
    float NoV = saturate(dot(s.n, s.v));
    dielectric = with_film(dielectric, factors.a, film, NoV);
    s.metal = with_film(color, 1, film, NoV) * metallic;
#endif
    s.dielectric_f0 = largest(dielectric);
    s.f0 = s.metal + dielectric * (1 - metallic);
    s.f90 = mix(factors.a, 1.0, metallic);
}

// `roughnesses` are the material's own, and that with the surface's curvature.
void read_transmission(uvec4 first, uvec4 second, vec2 roughnesses, inout Surface s) {
    float transmission = unpackHalf2x16(first.z).y;
    vec4 attenuation = vec4(unpackHalf2x16(second.x), unpackHalf2x16(second.y));
    s.thickness = uintBitsToFloat(first.w);
    s.clarity = transmission;
    s.tint = s.diffuse * transmission * pow(max(attenuation.rgb, 1e-9), vec3(attenuation.w));
    s.diffuse *= 1 - transmission;
    // A curve bends transmitted rays less than reflected ones, unless it is a lens. Nothing scatters at
    // a boundary between like media.
    float bending = s.thickness < 0 ? 1.0 : s.thickness > 0 ? 0.5 : 0.0;
    s.transmitted_roughness = max(roughnesses.x, bending * roughnesses.y) * saturate(2 * s.ior - 2);
}

void read_lobes(int index, vec3 color, float metallic, vec2 roughnesses, inout Surface s) {
    uvec4 first = gbuffer_texel(index, EXTENDED_TEXELS), second = gbuffer_texel(index, EXTENDED_TEXELS + 1),
          third = gbuffer_texel(index, EXTENDED_TEXELS + 2);
    read_specular(first, third, color, metallic, s);
#ifdef ANISOTROPY
    s.anisotropy = unpackHalf2x16(third.z).y;
    s.bitangent = cross(s.smooth_normal, unpack_normal(third.w));
    s.bitangent *= inversesqrt(dot(s.bitangent, s.bitangent) + 1e-20);
#endif
#ifdef TRANSMISSION
    read_transmission(first, second, roughnesses, s);
    s.clarity *= 1 - metallic;
#endif
#ifdef SHEEN
    vec4 sheen = unpackUnorm4x8(second.z);
    s.sheen_color = sheen.rgb * sheen.rgb;
    s.sheen_roughness = max(sheen.a, 0.07);
    s.base_share *= 1 - largest(s.sheen_color) * sheen_albedo(saturate(dot(s.n, s.v)), s.sheen_roughness);
#endif
#ifdef CLEARCOAT
    vec2 coat = unpackHalf2x16(second.w);
    s.clearcoat = coat.x;
    s.coat_roughness = max(coat.y, LEAST_ROUGHNESS);
    s.coat_normal = unpack_normal(third.x);
    s.under_coat = 1 - coat.x * fresnel(0.04, saturate(dot(s.coat_normal, s.v)));
    s.base_share *= s.under_coat;
#endif
}
