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
    int may, does; // LAYER_ bits: those known when compiling, and those of this very layer
    Ray ray;
    float pace;  // the layer's own distance, radial or planar, per metre
    float reach; // metres to the surface, or to where this layer has the sky
    float gain;  // multiplies the optical depth
    float opacity, ceiling;
    vec3 color, sunlight;
    Spectrum before, after; // transmittances at the ends of a step, while mixing
};

#define ANY(bits) ((FOG_FEATURES & (bits)) != 0)
#define HAS(m, bits) (ANY(bits) && (m.may & (bits)) != 0 && (m.does & (bits)) != 0)
#define RAMPED (LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_RAMP)
#define BY_DISTANCE (LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_EXP | LAYER_EXP2)
#define VOLUMES (LAYER_BOX | LAYER_SOFT_BOX | LAYER_SPHERE)

// The optical depth from a to b along any line, for the modes that have a density.
float line_depth(Medium m, vec3 origin, vec3 direction, float a, float b) {
    vec4 profile = m.layer.profile;
    float height = profile.x + origin.y, metres = b - a;
    if (HAS(m, LAYER_CONSTANT_BELOW)) {
        metres = floored_exponential_length(height, direction.y, profile.y, a, b);
    } else if (HAS(m, LAYER_HEIGHT)) {
        metres = exponential_length(height, direction.y, profile.y, a, b);
    } else if (HAS(m, LAYER_GROUND)) {
        metres = ground_length(height, direction.y, profile.y, a, b);
    }
    vec3 o = by_rows(m.layer.to_volume, vec4(origin, 1));
    vec3 d = by_rows(m.layer.to_volume, vec4(direction, 0));
    if (ANY(VOLUMES) && (m.may & VOLUMES) != 0) {
        metres = 0;
    }
    if (HAS(m, LAYER_SPHERE)) {
        metres = sphere_length(o, d, profile.x, a, b);
    }
    if (HAS(m, LAYER_BOX)) {
        metres = box_length(o, d, a, b);
    }
    if (HAS(m, LAYER_SOFT_BOX)) {
        metres = soft_box_length(o, d, profile.x, a, b);
    }
    return m.layer.color.w * metres;
}

// The layer's own distance from `start` to a point s metres along the ray.
float travelled(Medium m, float start, float s) {
    return max(min(s * m.pace, m.layer.distances.y) - start, 0.0);
}

// The transmittance of the modes that are defined by it.
float ramp_value(Medium m, float start, float s) {
    vec4 profile = m.layer.profile;
    if (HAS(m, LAYER_RAMP)) {
        return s < start ? 1.0 : saturate((profile.x + point_on(m.ray, s).y) / profile.y);
    }
    float t = saturate((travelled(m, start, s) - profile.x) * profile.y);
    t = s * m.pace < start ? 0.0 : t;
    return 1 - (HAS(m, LAYER_SMOOTHSTEP) ? t * t * (3 - 2 * t) : t);
}

// The optical depth up to s of the fog beyond `start`.
float depth_from(Medium m, float start, float s) {
    if (HAS(m, RAMPED)) {
        return -log(max(ramp_value(m, start, s), 1e-37));
    }
    float x = travelled(m, start, s);
    if (HAS(m, BY_DISTANCE)) {
        float depth = m.layer.color.w * x;
        return HAS(m, LAYER_EXP2) ? square(min(depth, 1e9)) : depth;
    }
    return line_depth(m, m.ray.origin, m.ray.direction, start, start + x);
}

float start_of(Medium m) {
    return HAS(m, LAYER_START_SCALES) ? 0.0 : m.layer.distances.x;
}

float depth_to(Medium m, float s) {
    return depth_from(m, start_of(m), min(s, m.reach));
}

float depth_between(Medium m, float a, float b) {
    if (HAS(m, BY_DISTANCE)) {
        return depth_to(m, b) - depth_to(m, a);
    }
    float start = start_of(m), end = max(min(m.layer.distances.y, m.reach), start);
    return line_depth(m, m.ray.origin, m.ray.direction, clamp(a, start, end), clamp(b, start, end));
}

Spectrum extinction_of(Medium m) {
    return HAS(m, LAYER_TINTED) ? Spectrum(m.layer.extinction.rgb) : Spectrum(1);
}

// From the share of light that the bare optical depth takes, to the layer's opacity.
Spectrum shaped(Medium m, Spectrum taken) {
    if (HAS(m, LAYER_CURVE)) {
        taken = pow(max(taken, 1e-30), Spectrum(m.layer.shaping.w));
    }
    return min(taken * m.opacity, m.ceiling);
}

Spectrum opacity_of(Medium m, Spectrum depth) {
    return shaped(m, 1 - exp(-depth * m.gain));
}

// Of the first s metres, without veils.
Spectrum transmittance_to(Medium m, float s) {
    const int scaled = LAYER_TINTED | LAYER_START_SCALES | LAYER_SURFACE_NOISE | LAYER_3D_NOISE;
    if (HAS(m, RAMPED) && !HAS(m, scaled)) {
        return 1 - shaped(m, Spectrum(1 - ramp_value(m, start_of(m), min(s, m.reach))));
    }
    return 1 - opacity_of(m, depth_to(m, s) * extinction_of(m));
}

// Of the whole ray.
Spectrum transmittance(Medium m) {
    Spectrum passed = transmittance_to(m, m.reach);
    if (HAS(m, LAYER_POOL)) {
        float above = m.layer.extras.y + point_on(m.ray, m.reach).y;
        float pooled = 1 - exp(min(above * m.layer.extras.z, 0.0));
        passed = min(passed, 1 - min(pooled * m.opacity / max(m.layer.shaping.x, 1e-9), m.ceiling));
    }
    return passed;
}

float henyey_greenstein(float g, float cosine) {
    float inverse = inversesqrt(1 + g * g - 2 * g * cosine);
    return (1 - g * g) / (4 * PI) * inverse * inverse * inverse;
}

void light_medium(inout Medium m) {
    m.color = m.layer.color.rgb;
    m.sunlight = vec3(0);
    float cosine = dot(m.ray.direction, to_sun.xyz);
    if (HAS(m, LAYER_SUN_PHYSICAL)) {
        m.sunlight = m.layer.sun.rgb * henyey_greenstein(m.layer.sun.w, cosine);
    }
    if (HAS(m, LAYER_SUN_POWER)) {
        m.sunlight = m.layer.sun.rgb * pow(max(cosine, 1e-30), m.layer.sun.w);
    }
    if (HAS(m, LAYER_INSCATTERING | LAYER_SUN_START)) {
        float depth = depth_to(m, m.reach);
        Spectrum per_opacity = 1 / max(opacity_of(m, depth * extinction_of(m)), 1e-9);
        if (HAS(m, LAYER_INSCATTERING)) {
            m.color *= opacity_of(m, depth * Spectrum(m.layer.inscattering.rgb)) * per_opacity;
        }
        if (HAS(m, LAYER_SUN_START)) {
            float start = m.layer.extras.x;
            float lit = HAS(m, LAYER_START_SCALES) ? depth * max(m.reach - start, 0.0) /
                                                         max(m.reach - m.layer.distances.x, 1e-9)
                                                   : depth_from(m, start, m.reach);
            m.sunlight *= opacity_of(m, lit * extinction_of(m)) * per_opacity;
        }
    }
}

// A ray's length that stands for every surface, and that no cut-off distance excludes.
const float ANY_SURFACE = 0.5 * ENDLESS;

// `distance` is the ray's length, or ENDLESS for the background.
Medium medium_along(LayerData layer, int may, int does, Ray ray, float distance) {
    Medium m;
    m.layer = layer;
    m.may = may;
    m.does = does;
    m.ray = ray;
    m.before = m.after = Spectrum(1);
    bool background = distance >= ENDLESS;
    m.pace = HAS(m, BY_DISTANCE) ? mix(1.0, ray.slant, layer.profile.z) : 1.0;
    m.reach = background ? layer.distances.w : distance;
    bool cut_off = m.reach > layer.distances.z && distance != ANY_SURFACE;
    float share = cut_off ? 0.0 : background ? layer.shaping.z : 1.0;
    m.opacity = layer.shaping.x * share;
    m.ceiling = layer.shaping.y * share;
    m.gain = 1;
    if (HAS(m, LAYER_START_SCALES)) {
        m.gain = max(m.reach - layer.distances.x, 0.0) / max(m.reach, 1e-9);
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
vec3 color_of(Medium m, float sunlit) {
    vec3 light = m.color + m.sunlight * (HAS(m, LAYER_SHAFTS) ? sunlit : 1.0);
    return HAS(m, LAYER_LIT) ? to_mixing_space(light) : m.color;
}
