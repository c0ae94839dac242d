// The light that one step of the march scatters towards the camera.
#include "lib/fog/attenuation.glsl"
#include "lib/fog/lattice.glsl"
#include "lib/fog/surroundings.glsl"
#include "lib/shadow.glsl"

// Layers that scatter in one step are merged into a few lobes of one anisotropy each.
const int OPEN_LOBE = 0, VOLUME_LOBE = 1, PAINTED_LOBE = 2;

struct Lobe {
    vec3 scattering; // its optical depth in the step
    float g;         // until the step is complete, times the mean of that
};

struct Step {
    float from, to;
    Attenuation before, within; // along the view ray
    Lobe lobes[3];
    vec3 skylit;      // the scattering optical depth, times each layer's `ambient`
    vec3 endless;     // the scattering optical depth of `exp` layers
    Spectrum bounded; // the optical depth of the other scattering layers
};

bool has_lobe(int lobe) {
    return (FOG_LOBES >> lobe & 1) != 0;
}

// The mean number of turns over an optical depth of the forward peak, of light that turns at all.
float turns_if_any(float depth) {
    return (depth + 1e-3) / (1 - exp(-depth - 1e-3));
}

// With multiple scattering, direct light has three parts. Each may be weighed by itself.
struct DirectParts {
    float straight, aureole; // never turned; and turned only within the forward peak
    float wide, wide_cosine; // turned, and once scattered through a wide angle, which has this cosine
};

DirectParts all_parts(float cosine) {
    return DirectParts(1.0, 1.0, 1.0, cosine);
}

// What the lobe sends towards the camera of a unit of direct light, with all losses on both paths.
//
// With multiple scattering, light that was only turned within the forward peak still counts as
// direct (Nakajima and Tanaka 1988). The phase function is cut off at `cap`. What lies below sees
// both paths thinned by the peak. The peak itself makes an aureole, which widens with each
// scattering. All other light is the diffusion solver's.
vec3 scattered(Lobe lobe, float cosine, Attenuation view, Attenuation light, DirectParts parts) {
    float g = lobe.g, phase = henyey_greenstein(g, cosine);
    Spectrum once = exp(-view.depth - light.depth);
#ifdef MULTIPLE_SCATTERING
    float f = peak_share(g), cap = (1 - 4 * f + 3 * max(g, 0.0)) * (1 + 0.55 * f) / (4 * PI);
    float width = 1 + turns_if_any(mean(light.peak));
    float aureole = max(henyey_greenstein(g, 1 - (1 - cosine) / width) - cap, 0.0) / width;
    Spectrum turned = exp(light.peak - view.depth - light.depth);
    Spectrum thinned = exp(view.peak + light.peak - view.depth - light.depth);
    float wide = min(henyey_greenstein(g, parts.wide_cosine), cap) * parts.wide;
    return lobe.scattering * (once * (phase * parts.straight) + (thinned - once) * wide +
                              (turned - once) * (g > 0 ? aureole * parts.aureole : 0.0));
#else
    return lobe.scattering * once * phase;
#endif
}

vec3 scattered_by_media(Step step, float cosine, Attenuation view, Attenuation light, DirectParts parts) {
    vec3 sum = vec3(0);
    if (has_lobe(OPEN_LOBE)) {
        sum += scattered(step.lobes[OPEN_LOBE], cosine, view, light, parts);
    }
    if (has_lobe(VOLUME_LOBE)) {
        sum += scattered(step.lobes[VOLUME_LOBE], cosine, view, light, parts);
    }
    return sum;
}

// Without its shadows.
vec3 scattered_sunlight(Step step, int sun, vec3 towards, vec3 color, vec3 point, Attenuation view) {
    float cosine = dot(towards, media_ray.direction);
    return color * scattered_by_media(step, cosine, view, sun_attenuation(sun, towards, point),
                                      all_parts(cosine));
}

// −ln of the mean transmittance over an optical depth.
Spectrum mean_depth(Spectrum depth) {
    Spectrum thick = max(depth, 0.1);
    return mix(depth * (0.5 - depth / 24), log(thick / (1 - exp(-thick))), step(0.1, depth));
}

// From the camera to the step, on average over it.
Attenuation mean_view_attenuation(Step step) {
    Spectrum depth = mean_depth(step.within.depth);
    Spectrum peak = depth - mean_depth(step.within.depth - step.within.peak);
    return Attenuation(step.before.depth + depth, step.before.peak + peak);
}

// How much more coarsely a step may be sampled for being hidden by the fog in front of it.
float coarseness(Attenuation before) {
    return exp(min(0.5 * -largest(vec3(before.peak - before.depth)), 8.0));
}

// Shadows are finer than steps, so a step is sampled many times: the more, the more its light
// `shows`, on a scale on which white is 1. `metres` is the length that is lit.
float shadow_samples(Step step, float metres, float shows) {
    float by_length = metres / (0.01 * (step.from + slicing.y / 8));
    return min(by_length, shows / 0.006) / step_scale;
}

// The share of a step that a sun reaches.
float sunlit_share(SunShadow shadow, Step step, float shows) {
#ifdef SUN_SHADOWS
    float pairs = shadow_samples(step, step.to - step.from, shows);
    float count = clamp(ceil(pairs), 1.0, min(most_samples, 32.0));
    return sunlight_in_air(shadow, point_on(media_ray, step.from), point_on(media_ray, step.to),
                           count);
#else
    return 1.0;
#endif
}

// Marks a light that reaches a share of a step. Lights may share bits, which must fit a float.
int light_bit(int index, float share) {
    return share > 0 ? 1 << (index & 15) : 0;
}

// The share of the surroundings that the fog around a point lets through, as a lobe weighs them.
// The lattice has the bands 0 to 2 of what it takes, and the rest is counted as lying straight
// ahead.
float skylit_share(Lobe lobe, vec3 point) {
#ifdef SKYLIGHT
    vec3 cell = lattice_cell(point), direction = media_ray.direction;
    vec4 first = lattice_value(cell, 0), second = lattice_value(cell, 1),
         third = lattice_value(cell, 2);
    mat3 y = harmonics(direction);
    float g = lobe.g, f = pow(max(g, 1e-6), 3.0);
    float taken = (1 - f) * third.z + (g - f) * dot(first.xyz, y[0]) +
                  (g * g - f) * (dot(second.xyz, y[1]) + dot(third.xy, y[2].xy));
    float ahead = mean(even_attenuation(point, direction, ENDLESS, true).depth) + third.w;
    return saturate(1 - taken - f * (1 - exp(-max(ahead, 0.0))));
#else
    return 1.0;
#endif
}

// Ambient and environment light and, with multiple scattering, the diffuse light.
vec3 indirect_light_in(Step step, vec3 point, Attenuation view) {
    Lobe open = step.lobes[OPEN_LOBE], volume = step.lobes[VOLUME_LOBE];
    vec3 scattering = open.scattering + volume.scattering;
    float g = (mean(open.scattering) * open.g + mean(volume.scattering) * volume.g) /
              max(mean(scattering), 1e-30);
    vec3 around = surroundings_under_phase(media_ray.direction, g);
#ifdef MULTIPLE_SCATTERING
    // Fog that absorbs nothing is as bright as its surroundings, so only what is missing from that
    // is worked out: here what this step absorbs, and by the solver what all the rest does.
    float deeper = fog.lattice.deepening * min(mean(view.depth - view.peak), 3.0);
    vec3 cell = lattice_cell(point + media_ray.direction * deeper);
    vec4 fluence = lattice_value(cell, 0);
    vec3 flux = lattice_value(cell, 1).xyz / fluence.w;
    fluence /= fluence.w;
    float f = peak_share(g),
          onward = -dot(flux, media_ray.direction) / max(mean(abs(fluence.rgb)), 1e-30);
    vec3 diffuse = ((1 - f) * fluence.rgb + 3 * (g - f) * onward * abs(fluence.rgb)) / (4 * PI);
    vec3 absorbed = step.bounded - (scattering - step.endless);
    return exp(-view.depth) * around * (step.bounded + step.endless) +
           exp(view.peak - view.depth) * (scattering * diffuse - absorbed * around);
#else
    return exp(-view.depth) * step.skylit * around * skylit_share(Lobe(scattering, g), point);
#endif
}
