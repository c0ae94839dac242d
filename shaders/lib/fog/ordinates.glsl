// Discrete ordinates (Chandrasekhar 1950, "Radiative transfer"). Diffusion is right only deep
// inside a medium, so its solution is then improved by sweeping the light that it scatters through
// the lattice along fixed directions, and scattering that again.
#include "lib/fog/diffusion.glsl"

// A cell's radiance in each direction; the directions lie side by side along x.
layout(binding = FOG_RADIANCE_IMAGE, rgba32f) uniform image3D radiances;

// Four in each octant, of equal weight, and so placed that the flux through a plane is exact.
vec3 ordinate(int index) {
    vec3 size = index % 4 == 3
                    ? vec3(0.57735027)
                    : mix(vec3(0.2415), vec3(0.93987), equal(ivec3(index % 4), ivec3(0, 1, 2)));
    return size * (1 - 2 * vec3(ivec3(index >> 2, index >> 3, index >> 4) & 1));
}

ivec3 radiance_texel(ivec3 cell, int index) {
    return ivec3(cell.x * ORDINATES + index, cell.yz);
}

// What the cell scatters of the direct light, and of diffuse light with this fluence and flux.
void store_emission(ivec3 cell, vec3 fluence, vec3 flux) {
    vec4 scattering = cell_value(cell, DIFFUSION_SCATTERING);
    vec3 even = cell_value(cell, DIFFUSION_SOURCE).rgb + scattering.rgb * fluence;
    vec3 drift =
        cell_value(cell, DIFFUSION_DRIFT).xyz + dot(scattering.rgb, vec3(scattering.w / 3)) * flux;
    float size = max(dot(abs(even), vec3(1.0 / 3)), 1e-30);
    imageStore(diffusion, in_plane(cell, DIFFUSION_EMISSION), vec4(even / (4 * PI), 0));
    imageStore(diffusion, in_plane(cell, DIFFUSION_EMISSION + 1), vec4(3 * drift / size, 0));
}
