// What a surface reflects of the light that comes from all around it.
#include "lib/brdf.glsl"
#include "lib/environment.glsl"
#include "lib/sky.glsl"

// Without the ambient light. Each gives what a white surface would show.

vec3 irradiance_on(vec3 n) {
#if defined(PANORAMA_LIGHT)
    return panorama_irradiance(n);
#elif defined(SKY_LIGHT)
    vec3 shares = diffuse_sky_shares(n.y);
#ifdef STUDIO_LIGHT
    shares.y += studio_irradiance(n);
#endif
    return mat3(sky_zenith, sky_horizon, sky_ground) * shares;
#else
    return vec3(0);
#endif
}

// A rough lobe leans from the mirror direction towards the normal.
vec3 radiance_mirrored(vec3 n, vec3 v, float roughness) {
    vec3 direction = mix(reflect(-v, n), n, square(square(roughness)));
#if defined(PANORAMA_LIGHT)
    return panorama_radiance(direction, roughness);
#elif defined(SKY_LIGHT)
    vec3 shares = mix(sky_shares(direction.y), diffuse_sky_shares(direction.y), roughness);
#ifdef STUDIO_LIGHT
    shares.y += studio_radiance(normalize(direction), roughness);
#endif
    return mat3(sky_zenith, sky_horizon, sky_ground) * shares;
#else
    return vec3(0);
#endif
}

// Stretches reflections as a cylinder along the bitangent would: McAuley, "Rendering the World of Far
// Cry 4", 2015.
vec3 bent_normal(Surface s) {
#ifdef ANISOTROPY
    vec3 facing = s.v - s.bitangent * dot(s.bitangent, s.v);
    facing *= inversesqrt(dot(facing, facing) + 1e-20);
    return normalize(mix(facing, s.n, square(square(1 - s.anisotropy * (1 - s.roughness)))));
#else
    return s.n;
#endif
}

// Ambient light must leave neither a metal black nor glass unseen.
vec3 from_surroundings(Surface s) {
    float NoV = dot(s.n, s.v);
    vec3 share = env_brdf(s.f0, s.f90, s.roughness, NoV), irradiance = irradiance_on(s.n);
    vec3 light = ambient_light * (s.diffuse + s.metal);
#ifdef TRANSMISSION
    light += ambient_light * s.clarity * share;
#endif
#if defined(SKY_LIGHT) || defined(PANORAMA_LIGHT)
    light += irradiance * s.diffuse * under_specular(s) + radiance_mirrored(bent_normal(s), s.v, s.roughness) * share;
#endif
    light *= s.base_share;
#ifdef SHEEN
    light += (ambient_light + irradiance) * s.sheen_color * (s.under_coat * sheen_albedo(saturate(NoV), s.sheen_roughness));
#endif
#ifdef CLEARCOAT
    light += (ambient_light + radiance_mirrored(s.coat_normal, s.v, s.coat_roughness)) * s.clearcoat *
             env_brdf(vec3(0.04), 1, s.coat_roughness, dot(s.coat_normal, s.v));
#endif
    return light * s.occlusion;
}
