// The fog between the camera and a surface. Opaque surfaces, photos and blended surfaces all get
// theirs here.
#include "lib/fog/exact.glsl"
#include "lib/fog/froxels.glsl"

struct Haze {
    Spectrum transmittance;
    vec3 color; // in the mixing space
    vec3 glow;
};

const Haze NO_HAZE = Haze(Spectrum(1), vec3(0), vec3(0));

void multiply_unveiled(inout Medium m, inout Spectrum product) {
    product *= HAS(m, LAYER_RAMP) ? Spectrum(1) : transmittance_to(m, m.t_max);
}

// `distance` is ENDLESS for the background.
Haze haze_along(Ray ray, float distance) {
    Haze haze = NO_HAZE;
#if FOG_FEATURES != 0
    prepare_media(ray, distance);
#if (FOG_FEATURES & LAYER_MARCHED) != 0
    Integrals sums = integrals_to_surface();
    apply_heterogeneity(sums.heterogeneous);
    haze.glow = max(sums.glow, 0.0);
#else
    Integrals sums = NO_INTEGRALS;
#endif
#ifdef ONE_LAYER
    haze.transmittance = transmittance(media[0]);
    haze.color = color_of(media[0], Spectrum(blended_color(sums.colors)));
#else
    Blend colors = NO_BLEND;
    if (ANY(LAYER_MARCHED)) {
        EACH_MEDIUM(multiply_unveiled, haze.transmittance)
        blend_in(colors, blended_color(sums.colors), 1 - haze.transmittance + TRACE);
    } else {
        colors = mix_along_ray(haze.transmittance);
    }
    mix_veils(colors, haze.transmittance);
    haze.color = blended_color(colors);
#endif
    haze.glow += lamps_glow();
#endif
    return haze;
}

vec3 mixed_with(Haze haze, vec3 surface) {
    return surface * haze.transmittance + haze.color * (1 - haze.transmittance);
}

vec3 through_haze(Haze haze, vec3 surface) {
#ifdef ALL_IN_SRGB // a photo that is mixed as it is stored need never become light
    return mixed_with(haze, surface);
#else
    return from_mixing_space(mixed_with(haze, to_mixing_space(surface))) + haze.glow;
#endif
}

// The transmittance alone, without the shortcuts that a picture can afford.
Spectrum exact_transmittance(Ray ray, float distance) {
    Spectrum product = Spectrum(1);
    prepare_media(ray, distance);
    EACH_MEDIUM(multiply_exact_transmittance, product)
    return product;
}
