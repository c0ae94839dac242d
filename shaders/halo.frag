// Forward scattering in a photo, in the small-angle approximation. Of the light that fog takes out of
// a ray, the share f only turns a little. So besides the T = exp(−τ) that arrives straight,
// exp(−(1 − f) τ) − T arrives spread out, and the angles of its n scatterings add as a random walk.
//
// HALO_SOURCE finds that light, and splits it into a narrow and a wide part for n = 1 and n = 4.
// HALO_DOWN blurs and halves a level. HALO_UP adds a level's share to the sum of the coarser ones.
#include "lib/blocks.glsl"
#include "lib/fog.glsl"
#include "lib/halo.glsl"
#include "lib/photo_texels.glsl"

layout(binding = HALO_FINE_IMAGE, rgba32ui) uniform readonly uimage2D fine_level;

noperspective in vec2 here;
out uvec4 result;

// Light in rgb, and its share of a pixel in a.
struct Parts {
    vec4 narrow, wide;
};

uvec4 pack_parts(Parts p) {
    return uvec4(packHalf2x16(p.narrow.rg), packHalf2x16(p.narrow.ba), packHalf2x16(p.wide.rg),
                 packHalf2x16(p.wide.ba));
}

Parts parts_at(ivec2 place) {
    uvec4 t = imageLoad(fine_level, place);
    return Parts(vec4(unpackHalf2x16(t.x), unpackHalf2x16(t.y)),
                 vec4(unpackHalf2x16(t.z), unpackHalf2x16(t.w)));
}

// A camera clips a lamp, which is far brighter than white. In fog as bright as day, what is clipped
// is more likely a sunlit wall.
vec3 unclipped(vec3 encoded, vec3 fog_light) {
    float lamp = smoothstep(0.9, 1.0, largest(encoded)) *
                 (1 - smoothstep(0.05, 0.3, largest(fog_light)));
    return from_srgb(encoded) * mix(1.0, halo.lamps, lamp);
}

void add_source(inout Parts sum, ivec2 pixel) {
    PhotoPixel source = photo_at(pixel);
    Ray ray = ray_through(pixel + 0.5);
    Haze haze = haze_along(ray, distance_on(ray, source.depth));
    float straight = source.depth == 0 ? 1.0 : max(mean(haze.transmittance), 1e-20);
    float turns = max(-halo.share * log(straight), 1e-4); // on average, of all the light
    float unturned = exp(-turns);
    float scattered = straight * (1 / unturned - 1);
    float wide = saturate((turns / (1 - unturned) - 1) / 3);
    vec4 light = scattered * vec4(unclipped(source.color.rgb, from_mixing_space(haze.color)), 1);
    sum.narrow += (1 - wide) * light;
    sum.wide += wide * light;
}

// Light that turns near its source is seen close to it, so a halo is a mixture of blurs of all widths
// up to the droplets' own: here with an exponential distribution. This is one octave's share of it.
float share_of_level(float mean_width) {
    float width = HALO_CELL * exp2(halo.level - 0.5); // the level's standard deviation, in pixels
    float below = halo.level == 0 ? 0.0 : width * sqrt(0.5);
    float above = halo.level == halo.last_level ? ENDLESS : width * sqrt(2.0);
    return exp(-below / mean_width) - exp(-above / mean_width);
}

void main() {
    ivec2 texel = ivec2(here), last = ivec2(halo.read_width, halo.read_height) - 1;
    Parts sum = Parts(vec4(0), vec4(0));
#if defined(HALO_SOURCE)
    const int pixels = HALO_CELL * HALO_CELL;
    for (int i = 0; i < pixels; i++) {
        add_source(sum, min(HALO_CELL * texel + ivec2(i % HALO_CELL, i / HALO_CELL), last));
    }
    result = pack_parts(Parts(sum.narrow / pixels, sum.wide / pixels));
#elif defined(HALO_DOWN)
    for (int i = 0; i < 16; i++) {
        ivec2 tap = ivec2(i % 4, i / 4);
        vec2 tent = (4 - abs(2 * vec2(tap) - 3)) / 8;
        Parts parts = parts_at(clamp(2 * texel + tap - 1, ivec2(0), last));
        sum.narrow += tent.x * tent.y * parts.narrow;
        sum.wide += tent.x * tent.y * parts.wide;
    }
    result = pack_parts(sum);
#else
    sum = parts_at(texel);
    vec4 coarser = halo.level == halo.last_level ? vec4(0) : spread_light((texel + 0.5) / 2);
    result = floatBitsToUint(coarser + share_of_level(halo.width) * sum.narrow +
                             share_of_level(2 * halo.width) * sum.wide);
#endif
}
