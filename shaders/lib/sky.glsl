// What lies infinitely far away.

// plan/lighting.c integrates this same gradient for diffuse light.
vec3 sky_color(SkyData sky, float y) {
    float low = 1 - abs(y), low2 = low * low;
    return y > 0 ? mix(sky.zenith.rgb, sky.horizon.rgb, low2 * low)
                 : mix(sky.ground.rgb, sky.horizon.rgb, square(low2 * low2));
}

// As in three.js and glTF viewers, the middle of an equirectangular image lies towards +X.
vec2 panorama_place(vec3 direction, float turns) {
    return vec2(atan(direction.z, nonzero(direction.x)) / (2 * PI) + 0.5 + turns,
                atan(length(direction.xz), direction.y) / PI);
}

layout(binding = PANORAMA_UNIT) uniform sampler2D panorama;

vec3 background_color(vec3 direction) {
#if defined(BACKGROUND_SKY)
    vec3 off_sun = direction - fog.to_sun.xyz;
    float radii2 = dot(off_sun, off_sun) * backdrop.sun.w;
    float disc = saturate(4.5 - 4 * radii2) + 0.6 / (2 + radii2);
    return sky_color(backdrop.sky, direction.y) +
           backdrop.sun.rgb * disc * saturate(1 + 50 * direction.y);
#elif defined(BACKGROUND_PANORAMA)
    return backdrop.panorama.rgb *
           textureLod(panorama, panorama_place(direction, backdrop.panorama.w), 0.0).rgb;
#else
    return backdrop.color.rgb;
#endif
}
