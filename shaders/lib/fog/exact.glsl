// Ground truth does without the froxel grid: each heterogeneous layer is integrated along the
// pixel's own ray, in steps that resolve all its detail.
#include "lib/fog/grid.glsl"
#include "lib/fog/mixing.glsl"

float finest_noise_step(Medium m) {
    return 0.4 / (m.layer.noise_frequency * exp2(m.layer.noise_octaves));
}

// An optical depth beyond which nothing more can be seen.
float opaque_depth(Medium m) {
    return 12 / max(-largest(-vec3(extinction_of(m))) * m.gain, 1e-6);
}

// `whole` is the optical depth without noise. Steps grow wherever there is next to no fog.
float noisy_optical_depth(Medium m, float whole) {
    float finest = finest_noise_step(m), plain = 0, noisy = 0, from = 0, stride = finest, steps = 0;
    do {
        float to = min(from + stride, m.t_max), depth = optical_depth_between(m, from, to);
        bool too_long = stride > finest && depth > 1e-5;
        if (!too_long) {
            noisy += depth * noise_factor(m.layer, point_on(m.ray, 0.5 * (from + to)), to - from);
            plain += depth;
            from = to;
        }
        stride = too_long || depth > 1e-5 ? max(0.25 * stride, finest) : 2 * stride;
    } while (from < m.t_max && noisy < opaque_depth(m) && whole - plain > 1e-4 &&
             ++steps < fog.most_exact_steps);
    return noisy + max(whole - plain, 0.0);
}

// Between the planes through the cells' centres a trilinear density is a cubic along the ray, which
// two Gauss points integrate exactly.
float grid_optical_depth(Medium m) {
    vec2 span = clamp(volume_span(m, m.ray.origin, m.ray.direction), 0.0, m.t_max);
    vec3 o = in_cells(m.layer, vec4(point_on(m.ray, span.x), 1)) - 0.5;
    vec3 d = in_cells(m.layer, vec4(m.ray.direction, 0));
    vec3 slowness = 1 / vec3(nonzero(d.x), nonzero(d.y), nonzero(d.z));
    float chord = span.y - span.x, shortest = chord / fog.most_exact_steps, longest = chord / 32;
    longest = HAS(m, LAYER_3D_NOISE) ? min(longest, finest_noise_step(m)) : longest;
    float from = 0, sum = 0;
    do {
        vec3 next = floor(o + d * (from + 0.5 * shortest)) + step(0.0, slowness);
        float to = min(-largest((o - next) * slowness), from + longest);
        float gap = grid_gap(m.layer, point_on(m.ray, span.x + from), m.ray.direction);
        to = min(max(to, from + max(gap, shortest)), chord);
        vec3 middle = point_on(m.ray, span.x + 0.5 * (from + to));
        vec3 spread = m.ray.direction * ((to - from) * 0.28867513);
        sum += optical_depth_between(m, span.x + from, span.x + to) * 0.5 *
               (density_factor(m, middle - spread, 0.0) + density_factor(m, middle + spread, 0.0));
        from = to;
    } while (from < chord && sum < opaque_depth(m) && HAS(m, LAYER_GRID));
    return sum;
}

void multiply_exact_transmittance(inout Medium m, inout Spectrum product) {
    if (HAS(m, LAYER_HETEROGENEOUS)) {
        float whole = optical_depth_to(m, m.t_max);
        float depth = HAS(m, LAYER_GRID) ? grid_optical_depth(m) : noisy_optical_depth(m, whole);
        m.gain *= (depth + TRACE) / (whole + TRACE);
    }
    product *= transmittance(m);
}
