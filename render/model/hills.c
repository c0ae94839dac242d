#include "model/hills.h"

#include <stdint.h>
#include <xxhash.h>

typedef struct Sample {
    double value, dx, dz;
} Sample;

// A plane through a lattice point with a seeded slope, at an offset from that point.
static Sample lattice_plane(const int32_t key[3], double x, double z) {
    uint64_t hash = XXH3_64bits(key, 3 * sizeof *key);
    double dx = (double)(hash & 0xffff) / 32767.5 - 1;
    double dz = (double)(hash >> 48) / 32767.5 - 1;
    return (Sample){dx * x + dz * z, dx, dz};
}

static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

static double fade_slope(double t) {
    return 30 * t * t * (t - 1) * (t - 1);
}

// Gradient noise, with its slope.
static Sample noise(int32_t seed, double x, double z) {
    const double period = 1 << 20; // keeps the lattice within integers at any frequency
    x = fmod(x, period);
    z = fmod(z, period);
    Sample sum = {0};
    for (int corner = 0; corner < 4; corner++) {
        int32_t key[] = {(int32_t)floor(x) + corner % 2, (int32_t)floor(z) + corner / 2, seed};
        double u = x - key[0];
        double v = z - key[1];
        Sample plane = lattice_plane(key, u, v);
        double across = 1 - fade(fabs(u));
        double along = 1 - fade(fabs(v));
        sum.value += across * along * plane.value;
        sum.dx += along * (across * plane.dx - copysign(fade_slope(fabs(u)), u) * plane.value);
        sum.dz += across * (along * plane.dz - copysign(fade_slope(fabs(v)), v) * plane.value);
    }
    return sum;
}

double hills_height(const Terrain *terrain, double x, double z) {
    x = x * terrain->frequency + 0.37;
    z = z * terrain->frequency + 0.61;
    Sample sum = {0};
    double amplitude = 1;
    for (int octave = 0; octave < terrain->octaves; octave++) {
        Sample sample = noise(terrain->seed, x, z);
        // Detail fades on steep ground, as if it had slid away.
        sum.value += amplitude * sample.value / (1 + 0.6 * (sum.dx * sum.dx + sum.dz * sum.dz));
        sum.dx += amplitude * sample.dx;
        sum.dz += amplitude * sample.dz;
        amplitude *= terrain->gain;
        // Each octave is twice as fine, and turned so that the lattices do not line up.
        double turned = 1.6 * x - 1.2 * z + 17.3;
        z = 1.2 * x + 1.6 * z + 5.9;
        x = turned;
    }
    return sum.value;
}

double hills_valley(const Terrain *terrain, double x, double z) {
    const double half_width = 0.36;
    double middle = 0.16 * noise(terrain->seed, 100.5, 4 * z).value -
                    0.16 * noise(terrain->seed, 100.5, 0).value;
    double side = lesser(fabs(x - middle) / half_width, 1);
    return 1 - terrain->valley * (1 - side * side * (3 - 2 * side));
}
