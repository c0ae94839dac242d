// The light that a surface sends towards the eye, from each kind of light.
#include "lib/brdf.glsl"
#include "lib/fog/lamps.glsl"
#include "lib/shadow.glsl"
#include "lib/surroundings.glsl"

vec3 from_first_sun(Surface s) {
    vec3 arriving = sun_color * sun_dimming(0, sun_direction, s.position);
#ifdef SUN_SHADOWS
    arriving *= sunlight_on_surface(first_sun_shadow(), s.position, s.smooth_normal);
#endif
    return brdf(s, sun_direction) * arriving;
}

// A lamp, or a further sun.
vec3 from_light(Surface s, int index) {
    LightData light = lighting.lights[index];
    vec3 offset = s.position - light.position;
    float distance2 = max(dot(offset, offset), 1e-12), inverse = inversesqrt(distance2);
    vec3 away = offset * inverse;
    float distance = distance2 * inverse;
    vec3 from_lamp = vec3(lamp_dimming(index, light, away, distance)) *
                     (lamp_reach(light, away, distance2) / max(distance2, 0.0025) *
                      lamplight_on_surface(light, offset, distance, s.smooth_normal));
    vec3 from_sun = vec3(sun_dimming(index, light.direction, s.position));
#ifdef FURTHER_SUN_SHADOWS
    from_sun *= light.shadow < 0 ? 1.0 : sunlight_on_surface(sun_shadow(light), s.position, s.smooth_normal);
#endif
    bool is_sun = index < sun_count;
    return brdf(s, is_sun ? light.direction : -away) * light.color * (is_sun ? from_sun : from_lamp);
}

vec3 shade(Surface s) {
    vec3 light = from_surroundings(s) + from_first_sun(s);
#ifdef FURTHER_LIGHTS
    int index = min(sun_count, 1);
    do {
        light += from_light(s, index);
    } while (++index < light_count);
#endif
    return light;
}
