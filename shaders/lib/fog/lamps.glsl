// Point and spot lights in fog: dimmed on their way, and scattered towards the camera.
#include "lib/fog/media.glsl"
#include "lib/lamp.glsl"

struct LampPath {
    vec3 origin, direction;
    float distance;
    Spectrum depth;
};

void add_dimming(inout Medium m, inout LampPath path) {
    if (HAS(m, LAYER_DIMS)) {
        path.depth +=
            extinction_of(m) * line_depth(m, path.origin, path.direction, 0.0, path.distance);
    }
}

// The share of a lamp's light that is left after `distance` metres towards `away`.
Spectrum lamp_dimming(LightData lamp, vec3 away, float distance) {
    LampPath path = LampPath(lamp.position.xyz, away, distance, Spectrum(0));
    if (ANY(LAYER_DIMS)) {
        uvec2 on_ray = volumes_met;
        uvec4 quarters = uvec4(fog.dimming);
        volumes_met = quarters.xz | quarters.yw << 16;
        EACH_MEDIUM(add_dimming, path)
        volumes_met = on_ray;
    }
    return exp(-path.depth);
}

// Where the ray is inside a spot's cone. A point light's is the whole ray.
vec2 cone_span(LightData lamp, Ray ray) {
    vec3 o = ray.origin - lamp.position.xyz, axis = lamp.direction.xyz;
    float cosine2 = square(lamp.direction.w / nonzero(lamp.color.w));
    float along = dot(ray.direction, axis), above = dot(o, axis);
    float a = nonzero(along * along - cosine2), b = along * above - cosine2 * dot(o, ray.direction);
    float root = sqrt(max(b * b - a * (above * above - cosine2 * dot(o, o)), 0.0));
    vec2 span = -b / a + vec2(-1, 1) * root / abs(a);
    if (a > 0) {
        span = along > 0 ? vec2(span.y, ENDLESS) : vec2(-ENDLESS, span.x);
    }
    return lamp.color.w > 0 ? span : vec2(-ENDLESS, ENDLESS);
}

// Widens `span` to where the ray is in fog that glows, so that no step is spent outside it.
void add_glowing_span(inout Medium m, inout vec2 span) {
    vec2 own = vec2(0, ENDLESS);
    if (HAS(m, LAYER_GROUND)) {
        float rise = nonzero(m.ray.direction.y);
        float top = (m.layer.profile.y - m.layer.profile.x - m.ray.origin.y) / rise;
        own = rise > 0 ? vec2(0, top) : vec2(top, ENDLESS);
    }
    if (is_volume(m)) {
        own = volume_span(m);
    }
    if (HAS(m, LAYER_GLOW) && own.y > max(own.x, 0.0)) {
        span = vec2(min(span.x, own.x), max(span.y, own.y));
    }
}

struct GlowStep {
    float from, middle, to, cosine;
    Spectrum passed, scattering;
};

void add_to_glow(inout Medium m, inout GlowStep step) {
    if (HAS(m, LAYER_RAMP)) {
        return;
    }
    Spectrum passed = transmittance_to(m, step.middle);
    step.passed *= passed;
    if (HAS(m, LAYER_GLOW)) {
        float density =
            min(depth_between(m, step.from, step.to), 4.0) / max(step.to - step.from, 1e-9);
        if (HAS(m, LAYER_3D_NOISE)) {
            density *= noise_factor(m.layer, point_on(m.ray, step.middle), step.to - step.from);
        } else {
            density *= m.gain;
        }
        bool saturated = m.ceiling < m.opacity && mean(passed) <= 1.0001 - m.ceiling;
        step.scattering += extinction_of(m) * (saturated ? 0.0 : density * m.opacity) *
                           m.layer.extinction.w *
                           henyey_greenstein(m.layer.inscattering.w, step.cosine);
    }
}

// Steps of equal angle as seen from the lamp turn ds / r² into dφ / miss, and leave a smooth rest.
vec3 glow_of(LightData lamp, vec2 in_fog) {
    Ray ray = media_ray;
    float closest = dot(lamp.position.xyz - ray.origin, ray.direction);
    float miss = max(distance(point_on(ray, closest), lamp.position.xyz), 0.025);
    float in_range = sqrt(max(1 / max(lamp.position.w, 1e-12) - miss * miss, 0.0));
    float far =
        min(media_distance, closest + min(in_range, 30 * (miss + max(-closest, 0.0)) + mixing.w));
    far = min(far, in_fog.y);
    float near = clamp(max(closest - in_range, in_fog.x), 0.0, 1e9);
    vec2 span = clamp(cone_span(lamp, ray), near, max(far, near)) - closest;
    vec2 heading = normalize(vec2(miss, span.x)), last = normalize(vec2(miss, span.y));
    float angle = atan(heading.x * last.y - heading.y * last.x, dot(heading, last));
    float steps =
        clamp(ceil(angle * mixing.z + (span.y - span.x) * 0.5 / mixing.w), 1.0, 6 * mixing.z);
    float turn = 0.5 * angle / steps;
    mat2 half_step = mat2(cos(turn), sin(turn), -sin(turn), cos(turn));
    float from = closest + span.x;
    vec3 glow = vec3(0);
    do {
        vec2 middle = half_step * heading;
        heading = half_step * middle;
        float radius = miss / max(middle.x, 1e-6);
        float to = closest + min(miss * heading.y / max(heading.x, 1e-6), span.y);
        GlowStep step =
            GlowStep(from, closest + radius * middle.y, to, -middle.y, Spectrum(1), Spectrum(0));
        EACH_MEDIUM(add_to_glow, step)
        vec3 away = (point_on(ray, step.middle) - lamp.position.xyz) / radius;
        glow += step.passed * step.scattering * lamp_dimming(lamp, away, radius) *
                lamp_reach(lamp, away, radius * radius) * min(square(radius / 0.05), 1.0);
        from = to;
    } while (--steps > 0);
    return span.y > span.x ? lamp.color.rgb * glow * (2 * turn / miss) : vec3(0);
}

// As linear light.
vec3 lamps_glow() {
    vec3 glow = vec3(0);
#if LAMPS > 0
    if (ANY(LAYER_GLOW)) {
        vec2 in_fog = vec2(ENDLESS, 0);
        EACH_MEDIUM(add_glowing_span, in_fog)
        int index = SUNS;
        do {
            glow += glow_of(lighting.lights[index], in_fog);
        } while (++index < int(to_sun.w));
    }
#endif
    return glow;
}
