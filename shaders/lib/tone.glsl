// From scene light to the light of a screen.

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

vec3 tone_mapped(vec3 light) {
    light *= backdrop_color.w;
#if defined(TONE_NEUTRAL)
    light = neutral(light);
#elif defined(TONE_ACES)
    light = aces(light);
#endif
    return saturate(light);
}
