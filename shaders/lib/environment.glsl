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

// The studio's round soft boxes, each with its axis and its brightness in units of the walls': the key,
// fill, rim and top lights, and a black flag that gives polished metal something dark to mirror.
#define SOFT_BOXES(X)                                                                              \
    (X(normalize(vec3(-0.45, 0.55, 0.7)), 19.0) + X(normalize(vec3(0.9, 0.1, 0.42)), 10.0) +         \
     X(normalize(vec3(-0.35, 0.3, -0.9)), 15.0) + X(normalize(vec3(0.25, 1, -0.1)), 11.0) +          \
     X(normalize(vec3(0.75, -0.05, -0.65)), -0.45))
const float BOX_SIZE = 0.03; // 1 − cos of its angular radius

// Roughness widens and dims the boxes, and keeps their power.
float studio_radiance(vec3 direction, float roughness) {
    float a2 = square(square(roughness)), blur = 4 * a2 / (1 + 7 * a2);
    float per_edge = 1 / (0.4 * BOX_SIZE + 2 * blur), middle = 0.5 + (BOX_SIZE + blur - 1) * per_edge;
#define BOX(axis, brightness) brightness * smoothstep(0.0, 1.0, dot(direction, axis) * per_edge + middle)
    return SOFT_BOXES(BOX) * BOX_SIZE / (BOX_SIZE + blur);
}

// The clamped cosine as a parabola, which sums to one for all the boxes: Ramamoorthi and Hanrahan, "An
// Efficient Representation for Irradiance Environment Maps", 2001.
float studio_irradiance(vec3 n) {
#define CONSTANT(axis, brightness) brightness * (3.0 / 16)
#define LINEAR(axis, brightness) brightness * axis
#define QUADRATIC(axis, brightness) brightness * (15.0 / 16) * outerProduct(axis, axis)
    const mat3 quadratic = SOFT_BOXES(QUADRATIC);
    return BOX_SIZE * (SOFT_BOXES(CONSTANT) + dot(n, SOFT_BOXES(LINEAR) + quadratic * n));
}
