// The fog between the camera and a surface. Opaque surfaces, photos and blended surfaces all get
// theirs here.
#include "lib/fog/lamps.glsl"
#include "lib/fog/marched.glsl"

struct Haze {
    Spectrum transmittance;
    vec3 color; // in the mixing space
    vec3 glow;
};

const Haze NO_HAZE = Haze(Spectrum(1), vec3(0), vec3(0));

void multiply_unveiled(inout Medium m, inout Spectrum product) {
    product *= HAS(m, LAYER_RAMP) ? Spectrum(1) : transmittance_to(m, m.reach);
}

// `distance` is ENDLESS for the background.
Haze haze_along(Ray ray, float distance) {
    Haze haze = NO_HAZE;
#if FOG_FEATURES != 0
    prepare_media(ray, distance);
    vec3 place = vec3(0);
    vec4 marched = vec4(1);
    if (ANY(LAYER_MARCHED)) {
        place = table_place();
        marched = textureLod(marched_depths, place, 0.0);
        apply_noise(marched.x / marched.y);
    }
#ifdef ONE_LAYER
    haze.transmittance = transmittance(media[0]);
    haze.color = color_of(media[0], marched.z / marched.w);
#else
    Blend colors = NO_BLEND;
    if (ANY(LAYER_MARCHED)) {
        vec4 color = textureLod(marched_colors, place, 0.0);
        EACH_MEDIUM(multiply_unveiled, haze.transmittance)
        blend_in(colors, color.rgb / color.a, 1 - haze.transmittance + TRACE);
    } else {
        colors = mix_along_ray(haze.transmittance);
    }
    mix_veils(colors, haze.transmittance);
    haze.color = blended_color(colors);
#endif
    haze.glow = lamps_glow();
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
    EACH_MEDIUM(multiply_marched_transmittance, product)
    return product;
}
