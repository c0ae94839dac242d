// Seeded value noise, fixed in the world. docs/fog.md defines it bit for bit.

// The values at two lattice points along x, blended. They run from 0 to 2²⁴.
float lattice_row(uvec2 x, uint rest, float blend) {
    uvec2 h = x + rest;
    vec2 value = vec2(ivec2((h ^ h >> 15) * 0x2c1b3c6du >> 8));
    return mix(value.x, value.y, blend);
}

// From −1 to 1.
float value_noise(vec3 q, uint seed) {
    vec3 corner = floor(q), f = q - corner;
    f = f * f * (3 - 2 * f);
    ivec3 cell = ivec3(corner);
    uvec2 x = uvec2(ivec2(cell.x, cell.x + 1) & 1023) * 0x8da6b343u + seed;
    uvec2 y = uvec2(ivec2(cell.y, cell.y + 1) & 1023) * 0xd8163841u;
    uvec2 z = uvec2(ivec2(cell.z, cell.z + 1) & 1023) * 0xcb1ab31fu;
    float near = mix(lattice_row(x, y[0] + z[0], f.x), lattice_row(x, y[1] + z[0], f.x), f.y);
    float far = mix(lattice_row(x, y[0] + z[1], f.x), lattice_row(x, y[1] + z[1], f.x), f.y);
    return mix(near, far, f.z) * (1.0 / 8388608) - 1;
}

// What noise multiplies a layer's density by, around a point that stands for `extent` metres of a
// ray. Octaves much finer than that would only alias, so they fade to their mean.
float noise_factor(LayerData layer, vec3 point, float extent) {
    vec3 q = clamp(layer.noise_origin + point * layer.noise_frequency, -1e7, 1e7);
    uint seed = uint(layer.noise_seed);
    float cells = extent * layer.noise_frequency, frequency = 1, octave = 0, sum = 0;
    do {
        sum += value_noise(q * frequency + 17.25 * octave, seed) *
               saturate(1.5 - 0.5 * cells * frequency) / frequency;
        frequency *= 2;
    } while (++octave < layer.noise_octaves);
    return max(1 + layer.noise_gain * sum, 0.0);
}
