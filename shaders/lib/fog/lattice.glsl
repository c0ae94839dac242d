// A lattice of cells in the world, for light that changes slowly from place to place. Its cells are
// finest around its focus.

layout(binding = LATTICE_UNIT) uniform sampler3D lattice_light;

// `cell` counts from the lattice's corner, so a cell's centre is at a half.
vec3 lattice_point(vec3 cell) {
    return lattice_focus + lattice_scale * sinh(lattice_first + cell * lattice_step);
}

// The texel coordinates of a point in the first plane.
vec3 lattice_cell(vec3 point) {
    vec3 x = clamp((point - lattice_focus) / lattice_scale, -1e9, 1e9);
    vec3 warped = sign(x) * log(abs(x) + sqrt(x * x + 1));
    return clamp((warped - lattice_first) / lattice_step, 0.5, LATTICE_SIZE - 0.5);
}

vec4 lattice_value(vec3 cell, int plane) {
    cell.z += plane * LATTICE_SIZE;
    return textureLod(lattice_light, cell / textureSize(lattice_light, 0), 0.0);
}

ivec3 in_plane(ivec3 cell, int plane) {
    return cell + ivec3(0, 0, plane * LATTICE_SIZE);
}
