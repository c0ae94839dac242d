// Blurs a panorama with the GGX lobe seen head-on, for the split sum of Karis, "Real Shading in
// Unreal Engine 4", 2013. At roughness 1 that lobe is the cosine, which is what a matte surface gets.
// Each sample reads a mipmap as coarse as its share of the lobe: Křivánek and Colbert, "Real-time
// Shading with Filtered Importance Sampling", 2008.
#include "lib/panorama.glsl"

layout(local_size_x = ENVIRONMENT_GROUP) in;
layout(binding = 0) uniform sampler2D source;
layout(binding = 0, rgba32f) uniform writeonly image2D blurred;

const float PI = 3.14159265, GOLDEN_ANGLE = 2.39996323;

void main() {
    int row = int(gl_WorkGroupID.y), level = 1;
    while (level < ENVIRONMENT_LEVELS && row >= environment_rows(level + 1).x) {
        level++;
    }
    ivec2 rows = environment_rows(level);
    if (gl_WorkGroupID.x * ENVIRONMENT_GROUP >= 2 * rows.y + 2) {
        return;
    }
    ivec2 texel = ivec2(gl_GlobalInvocationID.x, row);
    float around = PI * ((texel.x - 0.5) / rows.y - 1), down = PI * (row - rows.x + 0.5) / rows.y;
    vec3 east = vec3(-sin(around), 0, cos(around));
    vec3 normal = vec3(sin(down) * east.z, cos(down), -sin(down) * east.x);
    mat3 frame = mat3(east, cross(normal, east), normal);

    float a2 = pow(float(level) / ENVIRONMENT_LEVELS, 4.0);
    int count = min(4 << 2 * level, 384);
    // Only half vectors within 45° of the normal mirror light from above the surface.
    float share = 1 / ((1 + a2) * count), texel_angle = PI / textureSize(source, 0).y;
    vec4 sum = vec4(0);
    for (int i = 0; i < count; i++) {
        float u = (i + 0.5) * share, NoH2 = (1 - u) / (1 + (a2 - 1) * u), NoL = 2 * NoH2 - 1;
        float spread = NoH2 * (a2 - 1) + 1, solid_angle = share * 4 * PI * spread * spread / a2;
        float sine = sqrt(max(1 - NoL * NoL, 0.0));
        vec3 light = frame * vec3(sine * cos(i * GOLDEN_ANGLE), sine * sin(i * GOLDEN_ANGLE), NoL);
        float lod = 0.5 * log2(solid_angle / (texel_angle * texel_angle));
        sum += NoL * vec4(textureLod(source, panorama_place(light, 0), lod).rgb, 1);
    }
    imageStore(blurred, texel, sum / sum.w);
}
