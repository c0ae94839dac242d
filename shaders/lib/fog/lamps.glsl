// The glow of `lamps` where nothing casts a shadow, by equiangular sampling (Kulla and Fajardo
// 2012, "Importance sampling techniques for path tracing in participating media").
#include "lib/fog/attenuation.glsl"
#include "lib/lamp.glsl"

// Where the ray is inside a spot's cone. A point light's is the whole ray.
vec2 cone_span(LightData lamp, Ray ray) {
    vec3 o = ray.origin - lamp.position.xyz, axis = lamp.direction.xyz;
    float cosine2 = square(lamp.cone_offset / nonzero(lamp.cone_scale));
    float along = dot(ray.direction, axis), above = dot(o, axis);
    float a = nonzero(along * along - cosine2), b = along * above - cosine2 * dot(o, ray.direction);
    float root = sqrt(max(b * b - a * (above * above - cosine2 * dot(o, o)), 0.0));
    vec2 span = -b / a + vec2(-1, 1) * root / abs(a);
    if (a > 0) {
        span = along > 0 ? vec2(span.y, ENDLESS) : vec2(-ENDLESS, span.x);
    }
    return lamp.cone_scale > 0 ? span : vec2(-ENDLESS, ENDLESS);
}

// Widens `span` to where the ray is in fog that glows, so that no step is spent outside it.
void add_glowing_span(inout Medium m, inout vec2 span) {
    vec2 own = medium_span(m, m.ray.origin, m.ray.direction);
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
            min(optical_depth_between(m, step.from, step.to), 4.0) / max(step.to - step.from, 1e-9);
        if (HAS(m, LAYER_3D_NOISE)) {
            density *= noise_factor(m.layer, point_on(m.ray, step.middle), step.to - step.from);
        } else {
            density *= m.gain;
        }
        bool saturated = m.ceiling < m.opacity && mean(passed) <= 1.0001 - m.ceiling;
        step.scattering += extinction_of(m) * (saturated ? 0.0 : density * m.opacity) *
                           m.layer.albedo.r * henyey_greenstein(m.layer.anisotropy, step.cosine);
    }
}

// Steps of equal angle as seen from the lamp turn ds / r² into dφ / miss, and leave a smooth rest.
struct Arc {
    float closest,
        miss;     // along the ray to its nearest point to the lamp, and from there to the lamp
    vec2 span;    // the part of the ray, measured from that point
    vec2 heading; // the cosine and sine of φ at its start
    float angle;  // across it
};

// The part of the ray from `from` to `to` that the lamp's cone and range reach.
Arc arc_past(LightData lamp, Ray ray, float from, float to) {
    Arc arc;
    arc.closest = dot(lamp.position.xyz - ray.origin, ray.direction);
    arc.miss = max(distance(point_on(ray, arc.closest), lamp.position.xyz), 0.025);
    float in_range = sqrt(max(1 / max(lamp.inverse_range2, 1e-12) - square(arc.miss), 0.0));
    float near = clamp(max(arc.closest - in_range, from), 0.0, 1e9);
    float far = max(min(arc.closest + in_range, to), near);
    arc.span = clamp(cone_span(lamp, ray), near, far) - arc.closest;
    arc.heading = normalize(vec2(arc.miss, arc.span.x));
    vec2 last = normalize(vec2(arc.miss, arc.span.y));
    arc.angle = atan(arc.heading.x * last.y - arc.heading.y * last.x, dot(arc.heading, last));
    return arc;
}

mat2 rotation_by(float angle) {
    return mat2(cos(angle), sin(angle), -sin(angle), cos(angle));
}

// A lamp is a ball of this radius, so that its glow is finite.
float near_lamp_fade(float radius) {
    return min(square(radius / 0.05), 1.0);
}

vec3 glow_of(int index, vec2 in_fog) {
    LightData lamp = lighting.lights[index];
    Ray ray = media_ray;
    float faded = 31 * distance(lamp.position.xyz, ray.origin) + fog.glow_free_path;
    Arc arc = arc_past(lamp, ray, in_fog.x, min(min(media_distance, in_fog.y), faded));
    float rate = fog.glow_steps_per_radian, length = arc.span.y - arc.span.x;
    float steps = clamp(ceil(arc.angle * rate + length * 0.5 / fog.glow_free_path), 1.0, 6 * rate);
    float turn = 0.5 * arc.angle / steps, from = arc.closest + arc.span.x;
    mat2 half_step = rotation_by(turn);
    vec3 glow = vec3(0);
    do {
        vec2 middle = half_step * arc.heading;
        arc.heading = half_step * middle;
        float radius = arc.miss / max(middle.x, 1e-6);
        float to =
            arc.closest + min(arc.miss * arc.heading.y / max(arc.heading.x, 1e-6), arc.span.y);
        GlowStep step = GlowStep(from, arc.closest + radius * middle.y, to, -middle.y, Spectrum(1),
                                 Spectrum(0));
        EACH_MEDIUM(add_to_glow, step)
        vec3 away = (point_on(ray, step.middle) - lamp.position.xyz) / radius;
        glow += step.passed * step.scattering * lamp_dimming(index, lamp, away, radius) *
                lamp_reach(lamp, away, radius * radius) * near_lamp_fade(radius);
        from = to;
    } while (--steps > 0);
    return length > 0 ? lamp.color.rgb * glow * (2 * turn / arc.miss) : vec3(0);
}

// A bit for each lamp whose cone the ray passes through.
uvec2 lamps_met(vec2 in_fog) {
    uvec2 met = uvec2(0);
    int index = fog.sun_count;
    do {
        vec2 span = cone_span(lighting.lights[index], media_ray);
        bool passes = min(min(span.y, in_fog.y), media_distance) > max(max(span.x, in_fog.x), 0.0);
        uint bit = passes ? 1u << (index & 31) : 0u;
        met |= index < 32 ? uvec2(bit, 0) : uvec2(0, bit);
    } while (++index < fog.light_count);
    return met;
}

// As linear light.
vec3 lamps_glow() {
    vec3 glow = vec3(0);
    if (ANY(LAYER_GLOW)) {
        vec2 in_fog = vec2(ENDLESS, 0);
        EACH_MEDIUM(add_glowing_span, in_fog)
        uvec2 left = lamps_met(in_fog);
        do {
            int index = take_bit(left);
            glow += index < 0 ? vec3(0) : glow_of(max(index, 0), in_fog);
        } while (left != uvec2(0));
    }
    return glow;
}
