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
// fill, rim and top lights, and a card that bounces light up from the floor.
#define SOFT_BOXES(X)                                                                              \
    (X(normalize(vec3(-0.45, 0.55, 0.7)), 39.0) + X(normalize(vec3(0.9, 0.1, 0.42)), 22.0) +         \
     X(normalize(vec3(-0.6, 0.25, -0.75)), 33.0) + X(normalize(vec3(0.3, 1, -0.3)), 30.0) +          \
     X(normalize(vec3(-0.1, -0.8, 0.55)), 7.0))
// In 1 − cos of the angle from a box's axis: its even middle, and the glow about that.
const float BOX_MIDDLE = 0.007, BOX_GLOW = 0.009, BOX_SIZE = BOX_MIDDLE + BOX_GLOW;

// The glow falls off as GGX does, which is what gives dark metal its shape.
float box_profile(float cosine, float glow) {
    float outside = max(1 - BOX_MIDDLE - cosine, 0.0);
    return square(glow * (1 - 0.5 * outside) / (glow + outside));
}

// Roughness widens and dims the boxes, and keeps their power. `area` is a fit to the profile's integral.
float studio_radiance(vec3 direction, float roughness) {
    float glow = BOX_GLOW + 3 * square(square(roughness)), area = BOX_MIDDLE + glow / (1.08 + 1.7 * glow);
#define BOX(axis, brightness) brightness * box_profile(dot(direction, axis), glow)
    return SOFT_BOXES(BOX) * BOX_SIZE / area;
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
