// Carries the cells' emission through the lattice by the weighted diamond difference (Lewis and
// Miller 1984, "Computational methods of neutron transport"). One invocation sweeps one direction.
#include "lib/blocks.glsl"
#include "lib/fog/ordinates.glsl"

layout(local_size_x = 8) in;
// What leaves the cells of the latest slab along z, and in one more row those of the latest row
// along y.
layout(binding = FOG_FACES_IMAGE, rgba32f) uniform coherent image2D faces;

int index = int(gl_GlobalInvocationID.x);
vec3 direction = ordinate(index);
ivec3 upstream = -ivec3(sign(direction));

// `order` counts cells from the corner at which the light enters. `rates` is the direction over the
// cell's size, and `along_x` what comes in that way and then what goes out.
void cross_cell(ivec3 order, ivec3 cell, vec3 rates, inout vec3 along_x) {
    vec4 extinction = imageLoad(diffusion, in_plane(cell, DIFFUSION_EXTINCTION));
    vec3 even = imageLoad(diffusion, in_plane(cell, DIFFUSION_EMISSION)).rgb;
    vec3 emission =
        even + abs(even) *
                   dot(imageLoad(diffusion, in_plane(cell, DIFFUSION_EMISSION + 1)).xyz, direction);
    rates.x *= extinction.w;

    ivec2 y_face = ivec2(index * LATTICE_SIZE + order.x, LATTICE_SIZE),
          z_face = ivec2(y_face.x, order.y);
    vec3 from_beyond =
        fog.lattice.open_sides == 0 ? emission / max(extinction.rgb, 1e-30) : vec3(0);
    mat3 entering = mat3(order.x > 0 ? along_x : from_beyond,
                         order.y > 0 ? imageLoad(faces, y_face).rgb : vec3(0),
                         order.z > 0 ? imageLoad(faces, z_face).rgb : from_beyond);
    // A wall is marked in the cell before it, which is this one or the one that the light comes
    // from.
    vec3 open = 1 - imageLoad(diffusion, in_plane(cell, DIFFUSION_WALLS)).xyz;
    vec3 lets_in = mix(vec3(1), open, greaterThan(upstream, ivec3(0)));
    vec3 lets_out = mix(open, vec3(1), greaterThan(upstream, ivec3(0)));

    // The plain diamond is the most exact in fog, but rings where nothing damps it.
    vec3 weights = 0.5 + 0.2 * rates / (rates + 4 * extinction.g + 1e-30);
    vec3 gains = rates / weights;
    vec3 radiance =
        (emission + entering * (gains * lets_in)) / (extinction.rgb + gains.x + gains.y + gains.z);
    vec3 kept = (1 - weights) * lets_in, scale = lets_out / weights;
    along_x = (radiance - kept.x * entering[0]) * scale.x;
    imageStore(faces, y_face, vec4((radiance - kept.y * entering[1]) * scale.y, 0));
    imageStore(faces, z_face, vec4((radiance - kept.z * entering[2]) * scale.z, 0));
    imageStore(radiances, radiance_texel(cell, index), vec4(radiance, 0));
}

ivec3 cell_in_turn(ivec3 order) {
    return mix(order, LATTICE_SIZE - 1 - order, greaterThan(upstream, ivec3(0)));
}

void main() {
    int row = 0;
    do {
        ivec3 order = ivec3(0, row % LATTICE_SIZE, row / LATTICE_SIZE);
        vec3 rates = abs(direction) / vec3(1, cell_size(cell_in_turn(order)).yz), along_x = vec3(0);
        do {
            cross_cell(order, cell_in_turn(order), rates, along_x);
        } while (++order.x < LATTICE_SIZE);
    } while (++row < LATTICE_SIZE * LATTICE_SIZE);
}
