// The last step of multiple scattering: fills the lattice that the march reads. Empty cells take
// their neighbours' light, so that interpolation does not darken the medium's surface.
#include "lib/blocks.glsl"
#include "lib/fog/diffusion.glsl"

layout(local_size_x = 4, local_size_y = 2) in;
layout(binding = FOG_OUTPUT_IMAGE, rgba32f) uniform writeonly image3D planes;

void main() {
    ivec3 cell = ivec3(gl_GlobalInvocationID);
    bool in_medium = cell_value(cell, DIFFUSION_TRANSPORT).w > 0;
    vec3 fluence = vec3(0), flux = vec3(0);
    float weights = 1e-30, walls = 0;
    int index = 0;
    do {
        ivec3 offset = ivec3(index, index / 3, index / 9) % 3 - 1;
        vec4 other = cell_value(cell + offset, DIFFUSION_RIGHT_SIDE);
        float away = dot(vec3(offset), vec3(offset));
        float weight = in_medium
                           ? float(away == 0)
                           : cell_value(cell + offset, DIFFUSION_TRANSPORT).w / (0.1 + away * away);
        fluence += weight * cell_value(cell + offset, DIFFUSION_FLUENCE).rgb;
        flux += weight * other.xyz;
        weights += weight;
        walls += away <= 1 ? other.w : 0.0;
    } while (++index < 27);
    fluence /= weights;
    // w: how much of the light is sure to belong to every point that interpolates this cell.
    imageStore(planes, in_plane(cell, 0),
               vec4(fluence, walls > 0 ? 0.0 : dot(abs(fluence), vec3(1.0 / 3))));
    imageStore(planes, in_plane(cell, 1), vec4(flux / weights, 0));
}
