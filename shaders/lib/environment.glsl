// The light that surrounds a surface: a panorama's, or that of the studio's lamps.
#include "lib/panorama.glsl"

layout(binding = ENVIRONMENT_UNIT) uniform sampler2D environment_map;

vec3 environment_level(vec2 place, int level) {
    ivec2 size = textureSize(environment_map, 0);
    vec2 rows = level > 0 ? environment_rows(level) : ivec2(ENVIRONMENT_BLURRED_ROWS, size.y - ENVIRONMENT_BLURRED_ROWS);
    vec2 texel = vec2(1 + 2 * rows.y * fract(place.x), rows.x + clamp(rows.y * place.y, 0.5, rows.y - 0.5));
    return textureLod(environment_map, texel / size, 0.0).rgb;
}

vec3 panorama_irradiance(vec3 normal) {
    return lighting.panorama * environment_level(panorama_place(normal, lighting.panorama_turns), ENVIRONMENT_LEVELS);
}

vec3 panorama_radiance(vec3 direction, float roughness) {
    vec2 place = panorama_place(direction, lighting.panorama_turns);
    float level = min(roughness * ENVIRONMENT_LEVELS, ENVIRONMENT_LEVELS - 1e-3), between = fract(level);
    between *= level < 1 ? between : 1; // the blur grows as the square, which shows in the first step
    return lighting.panorama *
           mix(environment_level(place, int(level)), environment_level(place, int(level) + 1), between);
}

// A round soft box, as bright as `radiance` out to 1 − cos(angle) = `size`. Blur widens and dims it,
// and keeps its power.
float soft_box(vec3 direction, vec3 axis, float size, float radiance, float blur) {
    float widened = size + blur, edge = 0.2 + 0.8 * blur / widened;
    float outwards = (1 - dot(direction, normalize(axis))) / widened;
    return radiance * size / widened * smoothstep(-edge, edge, 1 - outwards);
}

// In units of the brightness of the studio's walls: the key, fill, rim and top lights, and a black flag
// that gives polished metal something dark to mirror.
float studio_lamps(vec3 direction, float roughness) {
    float a2 = square(square(roughness)), blur = 4 * a2 / (1 + 7 * a2);
    return soft_box(direction, vec3(-0.45, 0.55, 0.7), 0.06, 4.0, blur) +
           soft_box(direction, vec3(0.9, 0.1, 0.42), 0.05, 2.0, blur) +
           soft_box(direction, vec3(-0.35, 0.3, -0.9), 0.08, 3.0, blur) +
           soft_box(direction, vec3(0.25, 1, -0.1), 0.07, 2.0, blur) +
           soft_box(direction, vec3(0.75, -0.05, -0.65), 0.13, -0.45, blur);
}
