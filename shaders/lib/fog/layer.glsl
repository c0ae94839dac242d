// One fog layer along one ray. docs/fog.md gives the model, in the order followed here.
//
// llvmpipe runs both sides of every `if`, so features are tested against constants wherever they
// can be, and compiled away. Only loops skip work, and each runs at least once.
#include "lib/fog/noise.glsl"
#include "lib/fog/shapes.glsl"
#include "lib/ray.glsl"
#include "lib/srgb.glsl"

#ifdef SPECTRAL
#define Spectrum vec3
#else
#define Spectrum float
#endif

float mean(float x) {
    return x;
}
float mean(vec3 x) {
    return (x.r + x.g + x.b) / 3;
}

struct Medium {
    LayerData layer;
    int possible_bits, bits; // LAYER_ bits: those known when compiling, and this very layer's
    Ray ray;
    float distance_scale; // the layer's own distance, radial or planar, per metre
    float t_max;          // metres to the surface, or to where this layer has the sky
    float gain;           // multiplies the optical depth
    float opacity, ceiling;
    vec3 color, sunlight;
    Spectrum before, after; // transmittances at the ends of a step, while mixing
};

#define ANY(mask) ((FOG_FEATURES & (mask)) != 0)
#define HAS(m, mask) (ANY(mask) && (m.possible_bits & (mask)) != 0 && (m.bits & (mask)) != 0)
#define RAMPED (LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_RAMP)
#define BY_DISTANCE (LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_EXP | LAYER_EXP2)

bool is_volume(Medium m) {
    return ANY(LAYER_VOLUME) && (m.possible_bits & LAYER_VOLUME) != 0;
}

// The optical depth from a to b along any line, for the modes that have a density.
float line_optical_depth(Medium m, vec3 origin, vec3 direction, float a, float b) {
    float height = m.layer.height + origin.y, metres = b - a;
    if (HAS(m, LAYER_CONSTANT_BELOW)) {
        metres = floored_exponential_length(height, direction.y, m.layer.falloff, a, b);
    } else if (HAS(m, LAYER_HEIGHT)) {
        metres = exponential_length(height, direction.y, m.layer.falloff, a, b);
    } else if (HAS(m, LAYER_GROUND)) {
        metres = ground_length(height, direction.y, m.layer.thickness, a, b);
    }
    vec3 o = by_rows(m.layer.to_volume, vec4(origin, 1));
    vec3 d = by_rows(m.layer.to_volume, vec4(direction, 0));
    if (is_volume(m)) {
        metres = 0;
    }
    if (HAS(m, LAYER_SPHERE)) {
        metres = sphere_length(o, d, m.layer.softness, a, b);
    }
    if (HAS(m, LAYER_BOX)) {
        metres = box_length(o, d, a, b);
    }
    if (HAS(m, LAYER_SOFT_BOX)) {
        metres = soft_box_length(o, d, m.layer.softness, a, b);
    }
    return m.layer.density * metres;
}

// The layer's own distance from `start` to a point s metres along the ray.
float travelled(Medium m, float start, float s) {
    return max(min(s * m.distance_scale, m.layer.end_distance) - start, 0.0);
}

// The transmittance of the modes that are defined by it.
float ramp_value(Medium m, float start, float s) {
    if (HAS(m, LAYER_RAMP)) {
        return s < start ? 1.0
                         : saturate((m.layer.height + point_on(m.ray, s).y) / m.layer.thickness);
    }
    float t = saturate((travelled(m, start, s) - m.layer.start) * m.layer.inverse_range);
    t = s * m.distance_scale < start ? 0.0 : t;
    return 1 - (HAS(m, LAYER_SMOOTHSTEP) ? t * t * (3 - 2 * t) : t);
}

// The optical depth up to s of the fog beyond `start`.
float optical_depth_from(Medium m, float start, float s) {
    if (HAS(m, RAMPED)) {
        return -log(max(ramp_value(m, start, s), 1e-37));
    }
    float x = travelled(m, start, s);
    if (HAS(m, BY_DISTANCE)) {
        float depth = m.layer.density * x;
        return HAS(m, LAYER_EXP2) ? square(min(depth, 1e9)) : depth;
    }
    return line_optical_depth(m, m.ray.origin, m.ray.direction, start, start + x);
}

float start_of(Medium m) {
    return HAS(m, LAYER_START_SCALES) ? 0.0 : m.layer.start_distance;
}

float optical_depth_to(Medium m, float s) {
    return optical_depth_from(m, start_of(m), min(s, m.t_max));
}

float optical_depth_between(Medium m, float a, float b) {
    if (HAS(m, BY_DISTANCE)) {
        return optical_depth_to(m, b) - optical_depth_to(m, a);
    }
    float start = start_of(m), end = max(min(m.layer.end_distance, m.t_max), start);
    return line_optical_depth(m, m.ray.origin, m.ray.direction, clamp(a, start, end),
                              clamp(b, start, end));
}

Spectrum extinction_of(Medium m) {
    return HAS(m, LAYER_TINTED) ? Spectrum(m.layer.extinction) : Spectrum(1);
}

// From the share of light that the bare optical depth takes, to the layer's opacity.
Spectrum shaped(Medium m, Spectrum taken) {
    if (HAS(m, LAYER_CURVE)) {
        taken = pow(max(taken, 1e-30), Spectrum(m.layer.curve));
    }
    return min(taken * m.opacity, m.ceiling);
}

Spectrum opacity_of(Medium m, Spectrum depth) {
    return shaped(m, 1 - exp(-depth * m.gain));
}

// Of the first s metres, without veils.
Spectrum transmittance_to(Medium m, float s) {
    const int scaled =
        LAYER_TINTED | LAYER_START_SCALES | LAYER_SURFACE_NOISE | LAYER_HETEROGENEOUS;
    if (HAS(m, RAMPED) && !HAS(m, scaled)) {
        return 1 - shaped(m, Spectrum(1 - ramp_value(m, start_of(m), min(s, m.t_max))));
    }
    return 1 - opacity_of(m, optical_depth_to(m, s) * extinction_of(m));
}

// Of the whole ray.
Spectrum transmittance(Medium m) {
    Spectrum passed = transmittance_to(m, m.t_max);
    if (HAS(m, LAYER_POOL)) {
        float above = m.layer.pool_height + point_on(m.ray, m.t_max).y;
        float pooled = 1 - exp(min(above * m.layer.pool_density, 0.0));
        passed = min(passed, 1 - min(pooled * m.opacity / max(m.layer.opacity, 1e-9), m.ceiling));
    }
    return passed;
}

// Henyey and Greenstein 1941, "Diffuse radiation in the Galaxy". g is the mean cosine.
float henyey_greenstein(float g, float cosine) {
    float inverse = inversesqrt(1 + g * g - 2 * g * cosine);
    return (1 - g * g) / (4 * PI) * inverse * inverse * inverse;
}

void light_medium(inout Medium m) {
    m.color = m.layer.color;
    m.sunlight = vec3(0);
    float cosine = dot(m.ray.direction, to_sun.xyz);
    if (HAS(m, LAYER_SUN_PHYSICAL)) {
        m.sunlight = m.layer.sunlight * henyey_greenstein(m.layer.sun_shape, cosine);
    }
    if (HAS(m, LAYER_SUN_POWER)) {
        m.sunlight = m.layer.sunlight * pow(max(cosine, 1e-30), m.layer.sun_shape);
    }
    if (HAS(m, LAYER_INSCATTERING | LAYER_SUN_START)) {
        float depth = optical_depth_to(m, m.t_max);
        Spectrum per_opacity = 1 / max(opacity_of(m, depth * extinction_of(m)), 1e-9);
        if (HAS(m, LAYER_INSCATTERING)) {
            m.color *= opacity_of(m, depth * Spectrum(m.layer.inscattering)) * per_opacity;
        }
        if (HAS(m, LAYER_SUN_START)) {
            float start = m.layer.sun_start_distance;
            float lit = HAS(m, LAYER_START_SCALES) ? depth * max(m.t_max - start, 0.0) /
                                                         max(m.t_max - m.layer.start_distance, 1e-9)
                                                   : optical_depth_from(m, start, m.t_max);
            m.sunlight *= opacity_of(m, lit * extinction_of(m)) * per_opacity;
        }
    }
}

// A ray's length that stands for every surface, and that no cut-off distance excludes.
const float ANY_SURFACE = 0.5 * ENDLESS;

// `distance` is the ray's length, or ENDLESS for the background.
Medium medium_along(LayerData layer, int possible_bits, int bits, Ray ray, float distance) {
    Medium m;
    m.layer = layer;
    m.possible_bits = possible_bits;
    m.bits = bits;
    m.ray = ray;
    m.before = m.after = Spectrum(1);
    bool background = distance >= ENDLESS;
    m.distance_scale = HAS(m, BY_DISTANCE) ? mix(1.0, ray.slant, layer.planar) : 1.0;
    m.t_max = background ? layer.sky_distance : distance;
    bool cut_off = m.t_max > layer.cutoff_distance && distance != ANY_SURFACE;
    float share = cut_off ? 0.0 : background ? layer.sky : 1.0;
    m.opacity = layer.opacity * share;
    m.ceiling = layer.max_opacity * share;
    m.gain = 1;
    if (HAS(m, LAYER_START_SCALES)) {
        m.gain = max(m.t_max - layer.start_distance, 0.0) / max(m.t_max, 1e-9);
    }
    if (HAS(m, LAYER_SURFACE_NOISE)) {
        m.gain *= distance >= ANY_SURFACE ? 1.0 : noise_factor(layer, point_on(ray, distance), 0.0);
    }
    light_medium(m);
    return m;
}

// Colours are mixed as light, or as sRGB values.
vec3 to_mixing_space(vec3 light) {
#ifdef MIX_IN_SRGB
    return to_srgb(light);
#else
    return light;
#endif
}

vec3 from_mixing_space(vec3 mixed) {
#ifdef MIX_IN_SRGB
    return from_srgb(mixed);
#else
    return mixed;
#endif
}

// `sunlit` is the share of the fog that shadows leave in the sun.
vec3 color_of(Medium m, Spectrum sunlit) {
    vec3 light = m.color + m.sunlight * (HAS(m, LAYER_SHAFTS) ? sunlit : Spectrum(1));
    return HAS(m, LAYER_LIT) ? to_mixing_space(light) : m.color;
}
