// The pyramid in which halo.frag spreads a photo's forward-scattered light.

layout(binding = HALO_COARSE_IMAGE, rgba32ui) uniform readonly uimage2D coarse_level;
layout(std140, binding = HALO_BINDING) uniform Halo {
    HaloData halo;
};

// The scattered light, and its share of the pixel, at a place that is counted in the level's texels.
vec4 spread_light(vec2 place) {
    vec2 corner = floor(place - 0.5), between = place - 0.5 - corner;
    ivec2 last = ivec2(halo.read_width, halo.read_height) - 1;
    ivec2 low = max(ivec2(corner), 0), high = min(ivec2(corner) + 1, last);
    vec4 top = mix(uintBitsToFloat(imageLoad(coarse_level, low)),
                   uintBitsToFloat(imageLoad(coarse_level, ivec2(high.x, low.y))), between.x);
    vec4 bottom = mix(uintBitsToFloat(imageLoad(coarse_level, ivec2(low.x, high.y))),
                      uintBitsToFloat(imageLoad(coarse_level, high)), between.x);
    return mix(top, bottom, between.y);
}

// What forward scattering adds to a fogged pixel. The light that it brings takes the place of as much
// of the fog's own, so a uniform field stays as it is. No more can be scattered towards the camera
// than the fog in front of the pixel allows, which keeps a far lamp's halo off a near car.
vec3 forward_scattered(Haze haze, vec2 pixel) {
    vec4 spread = spread_light(pixel / HALO_CELL);
    float most = halo.share * (1 - mean(haze.transmittance));
    return min(1, most / max(spread.a, 1e-6)) *
           (spread.rgb - spread.a * from_mixing_space(haze.color));
}
