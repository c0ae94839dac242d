// The colour of several layers together. Each adds its own where its fog is, dimmed by all the fog
// in front, so the ray is cut into steps within which their order hardly matters.
#include "lib/fog/media.glsl"

// A weighted mean of colours.
struct Blend {
    vec3 light;
    Spectrum weight;
};

const Blend NO_BLEND = Blend(vec3(0), Spectrum(0));

void blend_in(inout Blend blend, vec3 color, Spectrum weight) {
    blend.light += color * weight;
    blend.weight += weight;
}

vec3 blended_color(Blend blend) {
    return blend.light / max(blend.weight, 1e-30);
}

// So little that it decides a colour only where there is no fog to do so.
const float TRACE = 1e-12;

struct MixingStep {
    float from, to;
    bool moved; // the step before was taken, not tried again shorter
    Blend colors;
    Spectrum passed;
    float squares;
};

void add_to_step(inout Medium m, inout MixingStep step) {
    if (HAS(m, LAYER_RAMP)) {
        return;
    }
    m.before = is_volume(m) ? transmittance_to(m, step.from) : step.moved ? m.after : m.before;
    m.after = transmittance_to(m, step.to);
    // The optical depth ln(before / after), by its Padé approximant.
    Spectrum depth = 2 * abs(m.before - m.after) / (m.before + m.after + 1e-30);
    blend_in(step.colors, color_of(m, Spectrum(1)), depth + TRACE);
    step.passed *= m.after;
    step.squares += square(mean(depth));
}

// The fog's colours weighted by what each adds to the pixel, and what `passed` through it.
Blend mix_along_ray(out Spectrum passed) {
    Blend total = NO_BLEND;
    passed = Spectrum(1);
    float from = 0, stride = first_mixing_step, allowed = mixing_tolerance;
    bool moved = false;
    forget_volumes_missed();
    do {
        MixingStep step =
            MixingStep(from, min(from + stride, media_distance), moved, NO_BLEND, Spectrum(1), 0.0);
        EACH_MEDIUM(add_to_step, step)
        // The products of the layers' depths bound what their order within the step could change.
        float error = 0.5 * mean(passed) * (square(mean(step.colors.weight)) - step.squares);
        moved = error <= allowed;
        Spectrum taken = moved ? max(passed - step.passed, 0.0) + TRACE : Spectrum(0);
        blend_in(total, blended_color(step.colors), taken);
        passed = moved ? step.passed : passed;
        stride = (step.to - from) * clamp(0.8 * sqrt(allowed / max(error, 1e-12)), 0.2, 64.0);
        stride = largest(vec3(passed)) < 0.25 * allowed ? ENDLESS : max(stride, 1e-6 * step.to);
        from = moved ? step.to : from;
        allowed *= moved ? 1.0 : 1.03; // so that the loop ends, whatever the numbers
    } while (from < media_distance);
    return total;
}

struct Veil {
    Blend colors;
    Spectrum passed;
};

void add_to_veil(inout Medium m, inout Veil veil) {
    if (HAS(m, LAYER_RAMP | LAYER_POOL)) {
        Spectrum in_front = HAS(m, LAYER_RAMP) ? Spectrum(1) : transmittance_to(m, m.t_max);
        Spectrum passed = clamp(transmittance(m) / max(in_front, 1e-30), 1e-9, 1.0);
        blend_in(veil.colors, color_of(m, Spectrum(1)), max(-log(passed), 0.0) + TRACE);
        veil.passed *= passed;
    }
}

// Adds the ramps and pools, which lie on the surface behind all other fog.
void mix_veils(inout Blend total, inout Spectrum passed) {
    if (ANY(LAYER_RAMP | LAYER_POOL)) {
        Veil veil = Veil(NO_BLEND, Spectrum(1));
        EACH_MEDIUM(add_to_veil, veil)
        blend_in(total, blended_color(veil.colors), passed * (1 - veil.passed) + TRACE);
        passed *= veil.passed;
    }
}
