// Ambient and environment light, as fog scatters it.
#include "lib/environment.glsl"
#include "lib/sky.glsl"

// The light on a matte white surface with this normal.
vec3 surroundings_lobe(vec3 normal) {
    mat3 sky = mat3(sky_zenith, sky_horizon, sky_ground);
    vec3 light = ambient_light + sky * diffuse_sky_shares(normal.y);
#ifdef FOG_IN_STUDIO
    light += sky_horizon * studio_irradiance(normal);
#endif
#ifdef FOG_PANORAMA
    light += panorama_irradiance(normal);
#endif
    return light;
}

// The radiance of the surroundings under a phase function of mean cosine g, looking along
// `direction`. A cosine lobe keeps two thirds of their first moment, and the phase function g of
// it.
vec3 surroundings_under_phase(vec3 direction, float g) {
    vec3 ahead = surroundings_lobe(direction), behind = surroundings_lobe(-direction);
    return max(mix(behind, ahead, 0.5 + 0.75 * g), 0.0);
}

// Real spherical harmonics of bands 0 to 2, scaled so that summing the products of two sets band by
// band gives (2l + 1) P_l of the angle between their directions.
mat3 harmonics(vec3 d) {
    return mat3(1.7320508 * d, 3.8729833 * d.xyz * d.yzx,
                vec3(1.9364917 * (d.x * d.x - d.z * d.z), 1.1180340 * (3 * d.y * d.y - 1), 1));
}
