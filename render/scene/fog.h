// Fog layers. docs/fog.md gives the formulas. Presets and engines' layers have become these by the
// time a scene is read, and `visibility` has become `density`.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/color.h"
#include "base/vector.h"
#include "scene/object.h"

enum {
    MAX_FOG_LAYERS = 8, // other than volumes
    MAX_FOG_VOLUMES = 64,
    MAX_NOISE_OCTAVES = 6
};

typedef enum FogMode {
    FOG_SMOOTHSTEP,
    FOG_LINEAR,
    FOG_EXP,
    FOG_EXP2,
    FOG_HEIGHT,
    FOG_GROUND,
    FOG_RAMP,
    FOG_VOLUME
} FogMode;

typedef enum FogDistance { FOG_DISTANCE_RADIAL, FOG_DISTANCE_PLANAR } FogDistance;
typedef enum FogSpace { FOG_SPACE_LINEAR, FOG_SPACE_SRGB } FogSpace;
typedef enum FogStartRule { FOG_START_SKIP, FOG_START_SCALE } FogStartRule;
typedef enum NoiseKind { NOISE_SURFACE, NOISE_3D } NoiseKind;
typedef enum Phase { PHASE_HENYEY_GREENSTEIN, PHASE_POWER } Phase;

typedef struct FogNoise {
    NoiseKind kind;  // 3d; surface for a ramp, which has no density along the ray
    int seed;        // 0
    double scale;    // 10; metres across the largest features
    double strength; // 0.5 (0 to 1)
    int octaves;     // 3
    Vec3 wind;       // [0, 0, 0]; metres a second
} FogNoise;

// Sunlight scattered towards the camera.
typedef struct FogSun {
    double strength;       // 1
    Color color;           // white
    Phase phase;           // henyey_greenstein
    double anisotropy;     // 0.6 (−0.95 to 0.95); of that phase
    double exponent;       // 8; of the power phase
    double start_distance; // unset: the layer's own
    bool shafts;           // false; shadows fall through the fog
} FogSun;

// Point and spot lights in the fog. Only for exp, height, ground and volume layers.
typedef struct FogLamps {
    double strength;   // 1; of the glow
    double anisotropy; // 0.3 (−0.95 to 0.95)
    bool dim;          // true; the layer dims the lamps' light on its way
} FogLamps;

// Makes a layer a real medium, which has no colour of its own. Only for the modes that take lamps.
typedef struct FogScattering {
    Vec3 albedo;       // 0.95; for red, green and blue
    double anisotropy; // 0.6 (−0.95 to 0.95)
    bool multiple;     // false
    bool dim;          // true; it dims light on its way to other fog and to surfaces
    double ambient;    // 1; multiplies the ambient and environment light that it scatters
} FogScattering;

// Light that the fog only turns a little, which spreads a photo's lamps and detail.
typedef struct FogForward {
    double share; // 0.4 (0 to 0.9); of the extinction
    double angle; // 4; degrees
    double lamps; // 10; how many times white a clipped highlight is
} FogForward;

// Fog that gathers on surfaces below a height.
typedef struct FogPool {
    double height;  // 0
    double density; // 0.1; per metre below it; negative: per metre above
} FogPool;

typedef struct FogLayer {
    FogMode mode;            // smoothstep
    Color color;             // white; unset for "auto": a photo's airlight, or the horizon's colour
    double brightness;       // 1; multiplies the colour
    double start, end;       // 5, 15
    double density;          // 0.05; per metre
    double base;             // 0
    double falloff;          // 0.1; per metre, of either sign
    bool constant_below;     // false; height fog grows no denser below its base
    double bottom, top;      // 0, 2
    Shape shape;             // box, or sphere; of a volume
    Placement placement;     // of a volume
    double softness;         // 0 (0 to 1); the outer share of a volume over which it fades
    FogDistance distance;    // radial
    double curve;            // 1; opacity is raised to this power
    double opacity;          // 1; and then multiplied by this
    double max_opacity;      // 1
    double sky;              // 1
    FogSpace space;          // linear; the same in every layer
    double start_distance;   // 0; no fog nearer than this
    FogStartRule start_rule; // skip
    double end_distance;     // unset; no fog beyond this
    double cutoff_distance;  // unset; what lies beyond this gets none of the layer
    double sky_distance;     // unset; the background lies here instead of infinitely far
    Vec3 extinction;         // [1, 1, 1]; multiplies the optical depth of red, green and blue
    Vec3 inscattering;       // unset: as extinction
    const FogPool *pool;
    const FogForward *forward;
    const FogNoise *noise;
    const FogSun *sun;
    const FogLamps *lamps;
    const FogScattering *scattering; // takes the place of the colour, `sun` and `lamps`
    const char *grid;                // the file of a box volume's density grid
} FogLayer;

typedef struct Fog {
    const FogLayer *items;
    size_t count;
} Fog;

// The first layer's that has any, or NULL. It holds for all of the fog.
static inline const FogForward *fog_forward(const Fog *fog) {
    for (size_t i = 0; i < fog->count; i++) {
        if (fog->items[i].forward) {
            return fog->items[i].forward;
        }
    }
    return NULL;
}
