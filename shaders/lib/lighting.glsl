// Light on a surface: Lambert's diffuse term and the GGX microfacet term of glTF.
#include "lib/fog/lamps.glsl"
#include "lib/sky.glsl"

struct Shading {
    vec3 position, normal, to_eye;
    vec3 diffuse, specular; // the albedo, and the reflectance head-on
    float roughness, occlusion;
};

// Per unit of light that arrives from the direction `l`.
// The half vector is never formed: with h = l + v, (n·h)² is (n·l + n·v)² over |h|².
vec3 reflected(Shading s, vec3 l) {
    float a2 = square(square(s.roughness)), rest = 1 - a2;
    float nl = dot(s.normal, l), nv = dot(s.normal, s.to_eye);
    float h2 = max(2 + 2 * dot(l, s.to_eye), 1e-6);
    float spread = h2 - min_of(square(nl + nv), h2) * rest, edge = 1 - 0.5 * sqrt(h2);
    nl = max(nl, 0.0);
    nv = max(nv, 1e-4);
    float masking = nl * sqrt(a2 + rest * (nv * nv)) + nv * sqrt(a2 + rest * (nl * nl));
    float facing = nl * (1 / PI), lobe = 0.5 * a2 * facing * h2 * h2 / (spread * spread * masking);
    float white = edge * square(edge * edge) * lobe;
    return s.diffuse * facing + white + s.specular * (lobe - white);
}

vec3 from_lamp(Shading s, LightData lamp) {
    vec3 offset = s.position - lamp.position.xyz;
    float distance2 = max(dot(offset, offset), 1e-12), inverse = inversesqrt(distance2);
    vec3 away = offset * inverse;
    return reflected(s, -away) * lamp.color.rgb * lamp_dimming(lamp, away, distance2 * inverse) *
           (lamp_reach(lamp, away, distance2) / max(distance2, 0.0025));
}

// The microfacet term integrated over all directions, by Karis's fit, with the light that bounces
// between facets put back.
vec3 mirrored_share(Shading s) {
    vec4 r = s.roughness * vec4(-1, -0.0275, -0.572, 0.022) + vec4(1, 0.0425, 1.04, -0.04);
    float edge = 1 - saturate(dot(s.normal, s.to_eye));
    float grazing = min(r.x * r.x, edge * square(edge * edge)) * r.x + r.y;
    vec3 once = s.specular * (r.z - 1.04 * grazing) + (r.w + 1.04 * grazing);
    return once * (1 + s.specular * (1 / (r.z + r.w) - 1));
}

layout(binding = ENVIRONMENT_UNIT) uniform sampler3D environment;

vec3 panorama_light(vec3 direction, float slice) {
    vec2 place = panorama_place(direction, lighting.panorama.w);
    return lighting.panorama.rgb *
           textureLod(environment, vec3(place, (slice + 0.5) / ENVIRONMENT_SLICES), 0.0).rgb;
}

// `metal` is the colour of the surface's metal part, which ambient light must not leave black.
vec3 from_surroundings(Shading s, vec3 metal) {
    vec3 light = ambient_light * (s.diffuse + metal);
#if defined(SKY_LIGHT) || defined(PANORAMA_LIGHT)
    vec3 mirror = reflect(-s.to_eye, s.normal), soft = vec3(0), sharp = vec3(0);
#ifdef SKY_LIGHT
    mat3 sky = mat3(sky_zenith, sky_horizon, sky_ground);
    soft += sky * diffuse_sky_shares(s.normal.y);
    sharp += sky * mix(sky_shares(mirror.y), diffuse_sky_shares(mirror.y), s.roughness);
#endif
#ifdef PANORAMA_LIGHT
    soft += panorama_light(s.normal, ENVIRONMENT_SLICES - 1);
    sharp += panorama_light(mirror, s.roughness * (ENVIRONMENT_SLICES - 1));
#endif
    vec3 share = mirrored_share(s);
    light += soft * s.diffuse * (1 - share) + sharp * share;
#endif
    return light * s.occlusion;
}

// `sunlit` is the share of the first directional light that no shadow takes.
vec3 shade(Shading s, vec3 metal, float sunlit) {
    vec3 light = from_surroundings(s, metal);
#if SUNS > 0
    light += reflected(s, sun_direction) * sun_color * sunlit;
#endif
    for (int i = 1; i < SUNS; i++) {
        light += reflected(s, lighting.lights[i].direction.xyz) * lighting.lights[i].color.rgb;
    }
#define FROM_HANDED(n)                                                                             \
    if (LAMPS > n) {                                                                               \
        light += from_lamp(s, LightData(lamp_color##n, lamp_direction##n, lamp_position##n));      \
    }
    FROM_HANDED(0)
    FROM_HANDED(1)
    FROM_HANDED(2)
    for (int i = SUNS + 3; i < SUNS + LAMPS; i++) {
        light += from_lamp(s, lighting.lights[i]);
    }
    return light;
}
