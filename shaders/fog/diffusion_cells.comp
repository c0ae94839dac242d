// The first step of multiple scattering: each lattice cell's mean coefficients, and the direct
// light that it scatters out of the forward peak, which is the source of the diffuse light.
#include "lib/blocks.glsl"
#include "lib/fog/blurred_cone.glsl"
#include "lib/fog/grid.glsl"
#include "lib/fog/scattering.glsl"
#include "lib/lamp.glsl"

layout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;
layout(binding = FOG_OUTPUT_IMAGE, rgba32f) uniform writeonly image3D planes;

// Per metre.
struct Coefficients {
    vec3 absorption;
    vec3 scattering; // outside the forward peak: (1 − f) σs
    vec3 drift;      // its first moment: (g − f) σs
};

struct Sample {
    vec3 point;
    float extent;
    Coefficients all,
        bounded; // the second without `exp` layers, which the sun and sky do not cross
};

void add_coefficients(inout Coefficients sum, vec3 extinction, vec3 albedo, float g) {
    sum.absorption += extinction * (1 - albedo);
    sum.scattering += extinction * albedo * (1 - peak_share(g));
    sum.drift += extinction * albedo * (g - peak_share(g));
}

void add_to_sample(inout Medium m, inout Sample s) {
    if (HAS(m, LAYER_SCATTERS)) {
        vec3 below = s.point - vec3(0, 0.5 * s.extent, 0);
        float density = line_optical_depth(m, below, vec3(0, 1, 0), 0.0, s.extent) / s.extent;
        vec3 extinction = vec3(extinction_of(m)) *
                          min(density * fog.lattice.thinning, 1e3 / s.extent) *
                          density_factor(m, s.point, s.extent);
        add_coefficients(s.all, extinction, m.layer.albedo, m.layer.anisotropy);
        if (!HAS(m, LAYER_EXP)) {
            add_coefficients(s.bounded, extinction, m.layer.albedo, m.layer.anisotropy);
        }
    }
}

struct Source {
    vec3 strength, drift; // by colour; by axis
};

void add_beam(inout Source source, Coefficients fog_here, vec3 irradiance, Attenuation lost,
              vec3 direction) {
    irradiance *= exp((lost.peak - lost.depth) * fog.lattice.thinning);
    source.strength += fog_here.scattering * irradiance;
    source.drift += mean(fog_here.drift * irradiance) * direction;
}

// Shadows are looked up at the cell's centre alone, which says on which side of a wall the cell
// lies.
void add_direct_light(inout Source source, Sample s, vec3 centre) {
#ifdef FOG_SUNS
    int sun = 0;
    do {
        LightData light = lighting.lights[sun];
        float lit = 1;
#ifdef SUN_SHADOWS
        lit = light.shadow < 0 ? 1.0 : sunlight_in_air(sun_shadow(light), centre, centre, 1.0);
#endif
        add_beam(source, s.bounded, light.color.rgb * lit,
                 sun_attenuation(sun, light.direction.xyz, s.point), -light.direction.xyz);
    } while (++sun < fog.sun_count);
#endif
#ifdef FOG_LAMPS
    int index = fog.sun_count;
    do {
        LightData lamp = lighting.lights[index];
        vec3 offset = s.point - lamp.position.xyz;
        float distance = max(length(offset), 1e-6);
        vec3 away = offset / distance;
        // The mean of 1 / r² over a sample's share of the cell stays finite, and a cone that is
        // narrower than that share neither slips between the samples nor counts too often.
        float share = lamp_reach(without_cone(lamp), away, distance * distance) *
                      share_of(blurred_cone(lamp, 1.5 * s.extent / distance), away) /
                      max(distance * distance, square(0.36 * s.extent)) *
                      lamplight_in_air(lamp, (centre - lamp.position) * lamp_axes(lamp));
        add_beam(source, s.all, lamp.color.rgb * share,
                 lamp_attenuation(index, lamp, away, distance), away);
    } while (++index < fog.light_count);
#endif
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 low = lattice_point(vec3(cell)), size = lattice_point(vec3(cell + 1)) - low;
    vec3 centre = lattice_point(vec3(cell) + 0.5);
    vec3 around = surroundings_under_phase(vec3(1, 0, 0), 0.0);
    prepare_media(ray_through(vec2(0)), ANY_SURFACE);
    const Coefficients none = Coefficients(vec3(0), vec3(0), vec3(0));
    vec3 absorption = vec3(0), scattering = vec3(0), drift = vec3(0);
    Source source = Source(vec3(0), vec3(0));
    int corner = 0;
    do {
        vec3 place = 0.25 + 0.5 * vec3(ivec3(corner, corner >> 1, corner >> 2) & 1);
        Sample s = Sample(low + size * place, 0.5 * size.y, none, none);
        EACH_DIMMING_MEDIUM(add_to_sample, s)
        absorption += s.all.absorption;
        scattering += s.all.scattering;
        drift += s.all.drift;
        source.strength -= 4 * PI * around * s.bounded.absorption;
        add_direct_light(source, s, centre);
    } while (++corner < 8);
    vec3 transport = absorption + scattering - drift;
    imageStore(planes, in_plane(cell, DIFFUSION_SCATTERING),
               vec4(scattering / 8, mean(drift) / max(mean(scattering), 1e-30)));
    imageStore(planes, in_plane(cell, DIFFUSION_EXTINCTION),
               vec4((absorption + scattering) / 8, 1 / size.x));
    imageStore(planes, in_plane(cell, DIFFUSION_ABSORPTION), vec4(absorption, mean(transport)) / 8);
    imageStore(planes, in_plane(cell, DIFFUSION_TRANSPORT), vec4(transport, 0) / 8);
    imageStore(planes, in_plane(cell, DIFFUSION_SOURCE), vec4(source.strength, 0) / 8);
    imageStore(planes, in_plane(cell, DIFFUSION_DRIFT), vec4(source.drift, 0) / 8);
}
