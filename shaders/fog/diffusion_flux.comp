// The fourth step of multiple scattering: the flux that goes with the solved fluence, and the light
// that each cell scatters of both.
#include "lib/blocks.glsl"
#include "lib/fog/ordinates.glsl"

layout(local_size_x = 4, local_size_y = 2) in;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    vec3 fluence = cell_value(cell, DIFFUSION_FLUENCE).rgb, flux = vec3(0);
    int index = 0;
    do {
        ivec3 side = side_number(index);
        Face face = face_of(cell, side);
        vec3 beyond = face.is_inner ? cell_value(cell + side, DIFFUSION_FLUENCE).rgb : vec3(0);
        flux += vec3(side) * dot(face.conductance * (fluence - beyond) + face.drift, vec3(0.5 / 3));
    } while (++index < 6);
    store_emission(cell, fluence, flux);
}
