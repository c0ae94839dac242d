// Sums a sweep's directions into each cell's fluence and flux: for the march, and for the next
// sweep.
#include "lib/blocks.glsl"
#include "lib/fog/ordinates.glsl"

layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = FOG_OUTPUT_IMAGE, rgba32f) uniform writeonly image3D planes;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 fluence = vec3(0), flux = vec3(0);
    for (int index = 0; index < ORDINATES; index++) {
        vec3 radiance =
            imageLoad(radiances, radiance_texel(cell, index)).rgb * (4 * PI / ORDINATES);
        fluence += radiance;
        flux += ordinate(index) * dot(radiance, vec3(1.0 / 3));
    }
    store_emission(cell, fluence, flux);
    // Cells behind a wall count for next to nothing when the lattice is interpolated.
    float weight = cell_value(cell, DIFFUSION_WALLS).w;
    imageStore(planes, in_plane(cell, 0), vec4(fluence, 1) * weight);
    imageStore(planes, in_plane(cell, 1), vec4(flux, 0) * weight);
}
