// The diffusion approximation of radiative transfer (Stam 1995, "Multiple scattering as a diffusion
// process"), by finite volumes on the lattice. For the fluence φ and the flux F of diffuse light,
//
//     div F + σa φ = source        F = (3 drift − grad φ) / (3 σtr)
//
// Where the medium ends, at a wall or at empty space, no light comes back: F = φ / 2 (Marshak).
#include "lib/fog/lattice.glsl"

layout(binding = FOG_INPUT_IMAGE, rgba32f) uniform image3D diffusion;

vec4 cell_value(ivec3 cell, int plane) {
    return imageLoad(diffusion, in_plane(clamp(cell, 0, LATTICE_SIZE - 1), plane));
}

bool in_lattice(ivec3 cell) {
    return cell == clamp(cell, 0, LATTICE_SIZE - 1);
}

vec3 cell_size(ivec3 cell) {
    return lattice_point(vec3(cell + 1)) - lattice_point(vec3(cell));
}

// The flux out through a face is conductance · (φ − φ beyond) + drift.
struct Face {
    vec3 conductance, drift;
    bool is_inner; // else φ beyond is 0
};

// From the cell's centre to a face: the resistance 3 σtr · length, and 3 · drift · length.
void add_half_cell(ivec3 cell, vec3 normal, bool counts, inout vec3 resistance, inout vec3 push) {
    float length = counts ? 1.5 * dot(cell_size(cell), abs(normal)) : 0.0;
    vec3 source = abs(cell_value(cell, DIFFUSION_SOURCE).rgb);
    resistance += length * cell_value(cell, DIFFUSION_TRANSPORT).rgb;
    push += length * dot(cell_value(cell, DIFFUSION_DRIFT).xyz, normal) * 3 * source /
            max(source.r + source.g + source.b, 1e-30);
}

// `side` is one step along an axis. The plane DIFFUSION_TRANSPORT has 1 in w for cells of the
// medium.
Face face_of(ivec3 cell, ivec3 side) {
    ivec3 next = cell + side;
    vec3 normal = vec3(side), resistance = vec3(0), push = vec3(0);
    bool walled = dot(cell_value(min(cell, next), DIFFUSION_WALLS).xyz, abs(normal)) > 0;
    bool is_inner = in_lattice(next) && !walled && cell_value(next, DIFFUSION_TRANSPORT).w > 0;
    add_half_cell(cell, normal, true, resistance, push);
    add_half_cell(next, normal, is_inner, resistance, push);
    // A slanted surface is a staircase of faces, which together are larger than it is.
    float slant = walled || !in_lattice(next)
                      ? 1.0
                      : max(dot(cell_value(cell, DIFFUSION_NORMAL).xyz, normal), 0.2);
    vec3 conductance = 1 / (resistance + (is_inner ? 0.003 : 2 / slant));
    bool goes_on = !in_lattice(next) && side.y == 0 && fog.lattice.open_sides == 0;
    return goes_on ? Face(vec3(0), vec3(0), false)
                   : Face(conductance, push * conductance, is_inner);
}

// The six sides, those that lead onwards along an axis first.
ivec3 side_number(int index) {
    return ivec3(equal(ivec3(index % 3), ivec3(0, 1, 2))) * (index < 3 ? 1 : -1);
}
