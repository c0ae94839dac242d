// What noise and grids add to the closed forms of attenuation.glsl, along any line.
#include "lib/fog/attenuation.glsl"
#include "lib/fog/grid.glsl"

struct Segment {
    vec3 origin, direction;
    float t_max;
    bool from_afar;
    float sum;
};

void add_to_segment(inout Medium m, inout Segment s) {
    if ((HAS(m, LAYER_GRID) || (HAS(m, LAYER_3D_NOISE) && HAS(m, LAYER_SCATTERS))) &&
        dims(m, s.from_afar)) {
        float factor = density_factor(m, s.origin + s.direction * (0.5 * s.t_max), s.t_max);
        float plain = min(line_optical_depth(m, s.origin, s.direction, 0.0, s.t_max), 1e4);
        s.sum += plain * (HAS(m, LAYER_GRID) ? factor : factor - 1);
    }
}

// From one sample, so the segment must be short.
float added_optical_depth(vec3 origin, vec3 direction, float t_max, bool from_afar) {
    Segment segment = Segment(origin, direction, t_max, from_afar, 0.0);
    EACH_DIMMING_MEDIUM(add_to_segment, segment)
    return segment.sum;
}
