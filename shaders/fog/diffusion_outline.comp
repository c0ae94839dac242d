// The second step of multiple scattering: which cells belong to the medium. A hollow that fog
// encloses passes light on, but empty space that is open to the outside only loses it.
#include "lib/blocks.glsl"
#include "lib/fog/diffusion.glsl"

layout(local_size_x = 4, local_size_y = 2) in;

bool is_empty(ivec3 cell) {
    return cell_value(cell, DIFFUSION_ABSORPTION).w <= fog.lattice.empty_below;
}

vec3 surface_normal(ivec3 cell) {
    vec3 sum = vec3(1e-6);
    int index = 0;
    do {
        ivec3 offset = ivec3(index, index / 3, index / 9) % 3 - 1;
        sum += is_empty(cell + offset) ? vec3(offset) : vec3(0);
    } while (++index < 27);
    return normalize(sum);
}

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    bool empty = is_empty(cell), has_level_sides = fog.lattice.open_sides == 0;
    int open_sides = 0, index = 0;
    do {
        ivec3 side = side_number(index), at = cell;
        do {
            at += side;
        } while (empty && in_lattice(at) && is_empty(at));
        open_sides += in_lattice(at) ? 0 : has_level_sides && side.y > 0 ? 3 : 1;
    } while (++index < 6 && empty);
    imageStore(diffusion, in_plane(cell, DIFFUSION_NORMAL), vec4(surface_normal(cell), 0));
    vec3 transport = cell_value(cell, DIFFUSION_TRANSPORT).rgb;
    imageStore(diffusion, in_plane(cell, DIFFUSION_TRANSPORT),
               vec4(transport, !empty || open_sides < 3));
}
