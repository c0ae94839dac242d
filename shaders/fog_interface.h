// The fog's part of interface.h, which is likewise both C and GLSL. It takes the texture units 9 to
// 12 and 20 to 27, and the image units 0, 1, 3 and 4. NOLINTBEGIN(modernize-macro-to-enum): GLSL
// has no enums

#define VOLUMES_UNIT 9
#define VOLUME_TILES_UNIT 10
#define MARCHED_DEPTH_UNIT 11
#define MARCHED_COLOR_UNIT 12
#define MARCHED_DEPTH_IMAGE 0
#define MARCHED_COLOR_IMAGE 1

#define LAYER_SLOTS 8
#define VOLUME_SLOTS 64 // and one more that is empty
#define VOLUME_TILE_SIZE 16

// What a fog layer does. The first eight are 1 << FogMode.
#define LAYER_SMOOTHSTEP 0x1
#define LAYER_LINEAR 0x2
#define LAYER_EXP 0x4
#define LAYER_EXP2 0x8
#define LAYER_HEIGHT 0x10
#define LAYER_GROUND 0x20
#define LAYER_RAMP 0x40
#define LAYER_BOX 0x80
#define LAYER_SPHERE 0x100
#define LAYER_SOFT_BOX 0x200
#define LAYER_CONSTANT_BELOW 0x400
#define LAYER_CURVE 0x800
#define LAYER_START_SCALES 0x1000
#define LAYER_TINTED 0x2000 // its extinction is not 1
#define LAYER_INSCATTERING 0x4000
#define LAYER_POOL 0x8000
#define LAYER_SURFACE_NOISE 0x10000
#define LAYER_3D_NOISE 0x20000
#define LAYER_SUN_PHYSICAL 0x40000
#define LAYER_SUN_POWER 0x80000
#define LAYER_SUN_START 0x100000
#define LAYER_SHAFTS 0x200000
#define LAYER_GLOW 0x400000
#define LAYER_DIMS 0x800000
#define LAYER_LIT (LAYER_SUN_PHYSICAL | LAYER_SUN_POWER | LAYER_INSCATTERING)
#define LAYER_MARCHED (LAYER_3D_NOISE | LAYER_SHAFTS)
// NOLINTEND(modernize-macro-to-enum)

struct LayerData {
    vec4 color; // w: density
    // By mode. Distance modes: start, 1 / (end − start), 1 if planar. Height: the camera's height
    // over the base, falloff. Ground and ramp: its height over the bottom, top − bottom. Volume:
    // softness, and in w its LAYER_ bits.
    vec4 profile;
    vec4 distances;    // start, end, cut-off, sky
    vec4 shaping;      // opacity, max_opacity, sky, curve
    vec4 extinction;   // w: the lamps' strength
    vec4 inscattering; // w: the lamps' anisotropy
    vec4 sun;          // w: anisotropy or exponent
    vec4 extras;       // the sun's start distance, the camera's height over the pool, its density
    vec4 noise_origin; // the camera in lattice units; w: 1 / scale
    vec4 noise;        // gain, octaves, and the seed's high and low 16 bits
    vec4 to_volume[3]; // rows, to coordinates that run from −1 to 1 across it
};

struct FogData {
    vec4 to_sun;  // w: the number of lights
    vec4 mixing;  // first step, error allowed in a step, steps a radian past a lamp, free path
    vec4 dimming; // which volumes dim lamps, 16 bits in each part
    vec4 grid;    // columns, rows and slices of the march; w: 1 if the sky needs its own
    // Pixels between columns and between rows; the distance of the middle slice; the most steps
    // for a layer's exact transmittance.
    vec4 marching;
    LayerData layers[LAYER_SLOTS];
};
