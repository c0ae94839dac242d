// The third step of multiple scattering: each cell's row of the linear system, which C then solves.
#include "lib/blocks.glsl"
#include "lib/fog/diffusion.glsl"

layout(local_size_x = 4, local_size_y = 2) in;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    bool in_medium = cell_value(cell, DIFFUSION_TRANSPORT).w > 0;
    vec3 size = cell_size(cell);
    float volume = size.x * size.y * size.z;
    vec3 diagonal = cell_value(cell, DIFFUSION_ABSORPTION).rgb * volume;
    vec3 right_side = cell_value(cell, DIFFUSION_SOURCE).rgb * volume;
    int index = 0;
    do {
        Face face = face_of(cell, side_number(index));
        float area = volume / size[index % 3];
        diagonal += face.conductance * area;
        right_side -= face.drift * area;
        if (index < 3) {
            vec3 coupling = in_medium && face.is_inner ? face.conductance * area : vec3(0);
            imageStore(diffusion, in_plane(cell, DIFFUSION_COUPLING + index), vec4(coupling, 0));
        }
    } while (++index < 6);
    imageStore(diffusion, in_plane(cell, DIFFUSION_DIAGONAL),
               vec4(in_medium ? diagonal : vec3(1), 1));
    imageStore(diffusion, in_plane(cell, DIFFUSION_RIGHT_SIDE),
               vec4(in_medium ? right_side : vec3(0), 0));
}
