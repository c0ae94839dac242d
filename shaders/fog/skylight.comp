// Fills the lattice with the share of the surroundings that fog hides from each cell, as spherical
// harmonics. lib/fog/scattering.glsl reads it.
#include "lib/blocks.glsl"
#include "lib/fog/heterogeneity.glsl"
#include "lib/fog/lattice.glsl"
#include "lib/fog/surroundings.glsl"

layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
layout(binding = FOG_OUTPUT_IMAGE, rgba32f) uniform writeonly image3D planes;

struct Line {
    vec3 origin, direction;
    float t_max;
};

// How far along a line noise and grids matter. Far noise in open fog averages out.
void add_extent(inout Medium m, inout Line line) {
    if (HAS(m, LAYER_HETEROGENEOUS) && dims(m, true)) {
        vec2 span = medium_span(m, line.origin, line.direction);
        float end = is_volume(m) ? span.y : min(span.y, 3 / m.layer.noise_frequency);
        line.t_max = span.y > span.x ? max(line.t_max, end) : line.t_max;
    }
}

// Near fog matters most, so the steps grow.
float added_ahead(vec3 origin, vec3 direction) {
    float sum = 0;
    if (ANY(LAYER_HETEROGENEOUS)) {
        Line line = Line(origin, direction, 0.0);
        EACH_DIMMING_MEDIUM(add_extent, line)
        float from = 0, share = 0;
        do {
            share += 0.125;
            float to = line.t_max * share * (0.4 + 0.6 * share);
            sum += added_optical_depth(origin + direction * from, direction, to - from, true);
            from = to;
        } while (from < 0.99 * line.t_max);
    }
    return sum;
}

void main() {
    // Gauss points on each half of the vertical, since level fog hides the two very differently.
    const vec3 COSINES = vec3(0.1127017, 0.5, 0.8872983), WEIGHTS = vec3(5, 8, 5) / 18;
    const int AZIMUTHS = 5, DIRECTIONS = 6 * AZIMUTHS;
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 point = lattice_point(vec3(cell) + 0.5);
    prepare_media(ray_through(vec2(0)), ANY_SURFACE);
    mat3 hidden = mat3(0);
    int index = 0;
    do {
        int ring = index / AZIMUTHS;
        float y = COSINES[ring % 3] * (ring < 3 ? 1 : -1),
              azimuth = 2 * PI * (index + 0.38 * ring) / AZIMUTHS;
        vec3 direction = vec3(cos(azimuth), 0, sin(azimuth)) * sqrt(1 - y * y) + vec3(0, y, 0);
        float depth = mean(even_attenuation(point, direction, ENDLESS, true).depth) +
                      added_ahead(point, direction);
        hidden += harmonics(direction) *
                  ((1 - exp(-max(depth, 0.0))) * WEIGHTS[ring % 3] / (2 * AZIMUTHS));
    } while (++index < DIRECTIONS);
#ifdef ORTHOGRAPHIC
    vec3 onward = view_forward.xyz;
#else
    vec3 onward = normalize(point + 1e-9);
#endif
    imageStore(planes, in_plane(cell, 0), vec4(hidden[0], 0));
    imageStore(planes, in_plane(cell, 1), vec4(hidden[1], 0));
    imageStore(planes, in_plane(cell, 2), vec4(hidden[2], added_ahead(point, onward)));
}
