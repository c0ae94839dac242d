// Shadows in the air.
#include "lib/shadow.glsl"

// A ray in the space of a sun's maps.
struct SunShadowRay {
    vec3 origin, direction;
    bool has_shadows;
};

SunShadowRay sun_shadow_ray(int sun, vec3 origin, vec3 direction) {
    return SunShadowRay(shadow_place_of(origin), by_rows(lighting.to_shadow, vec4(direction, 0)),
                        sun == 0);
}

float sunlight_in_air(SunShadowRay ray, float distance) {
    return ray.has_shadows ? sunlight_at(ray.origin + ray.direction * distance, vec3(0)) : 1.0;
}

bool casts_shadows(int light) {
    return light == 0;
}

struct LampShadow {
    bool has_shadows;
};

LampShadow lamp_shadow(int index) {
    return LampShadow(false);
}

float lamplight_in_air(LampShadow shadow, vec3 offset) {
    return 1.0;
}
