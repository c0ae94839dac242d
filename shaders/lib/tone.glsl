// From scene light to the values of a picture.
#include "lib/srgb.glsl"

// Khronos PBR Neutral: colours below 0.8 keep their hue and saturation.
vec3 neutral(vec3 light) {
    float least = -largest(-light);
    light -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(largest(light), 0.76), squeezed = 1 - square(0.24) / (peak - 0.52);
    return mix(vec3(squeezed), light * (squeezed / peak), 1 / (0.15 * (peak - squeezed) + 1));
}

// Hill's fit of the ACES transforms, with the exposure of 1 / 0.6 that three.js gives it.
vec3 aces(vec3 light) {
    const mat3 into = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 back = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 v = into * (light / 0.6);
    return back * ((v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081));
}

// Roberts's R2 sequence, kept within half a level so that exact colours stay exact.
vec3 dithered(vec3 value, vec2 pixel) {
#ifdef DITHER
    value += (fract(dot(pixel, vec2(0.75487767, 0.56984029))) - 0.5) * dither;
#endif
    return value;
}

// `pixel` is its centre. A LINEAR_OUTPUT keeps the light as it is.
vec3 encoded(vec3 light, vec2 pixel) {
    light *= exposure;
#ifdef LINEAR_OUTPUT
    return light;
#endif
#ifdef TONE_MAPPING
    light = tone_mapping == TONE_NEUTRAL ? neutral(light) : tone_mapping == TONE_ACES ? aces(light) : light;
#endif
    return dithered(to_srgb(saturate(light)), pixel);
}
