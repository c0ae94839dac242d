// Fills each light's deep shadow map with the optical depth that noise and grids add to the closed
// forms. One invocation follows one ray of light.
#include "lib/blocks.glsl"
#include "lib/fog/heterogeneity.glsl"

layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = FOG_OUTPUT_IMAGE, r32f) uniform writeonly image3D depths;

void main() {
    int light = int(gl_GlobalInvocationID.z), size = int(light_volumes.size);
    DeepShadowData map = light_volumes.maps[light];
    vec2 place = vec2(gl_GlobalInvocationID.xy) / (size - 1);
    mat3 axes = mat3(map.to_map[0].xyz, map.to_map[1].xyz, map.to_map[2].xyz);
    bool is_sun = light < fog.sun_count;

    vec2 across = (2 * place - 1) * map.spread; // the inverse of lamp_attenuation's projection
    float sine2 = min(dot(across, across), 1.0);
    vec3 direction = axes * vec3(2 * across * sqrt(1 - sine2), 1 - 2 * sine2);
    vec3 origin = lighting.lights[light].position.xyz + direction * map.near;
    if (is_sun) {
        direction = axes[2];
        origin = (vec3(place, 0) - vec3(map.to_map[0].w, map.to_map[1].w, map.to_map[2].w)) *
                 inverse(axes);
    }
    direction = normalize(direction);

    prepare_media(ray_through(vec2(0)), ANY_SURFACE);
    float stride = map.depth / (size - 1), sum = 0;
    int slice = 0;
    do {
        imageStore(depths,
                   ivec3(gl_GlobalInvocationID.y, slice, gl_GlobalInvocationID.x + light * size),
                   vec4(sum));
        sum +=
            added_optical_depth(origin + direction * (slice * stride), direction, stride, is_sun);
    } while (++slice < size);
}
