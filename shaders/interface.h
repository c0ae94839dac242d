// The numbers that C hands to the shaders. This file is both C and GLSL: every member is a vec4,
// so the two lay it out alike. Positions are in metres from the camera, along the world's axes.
// NOLINTBEGIN(modernize-macro-to-enum): GLSL has no enums

#define VIEW_BINDING 0
#define LIGHTING_BINDING 1
#define FOG_BINDING 2
#define BACKDROP_BINDING 3
#define MAPS_BINDING 4

// Texture units. A material's maps take those below, in the order of TextureSlot.
#define ENVIRONMENT_UNIT 7
#define SHADOW_UNIT 8
#define VOLUMES_UNIT 9
#define VOLUME_TILES_UNIT 10
#define MARCHED_DEPTH_UNIT 11
#define MARCHED_COLOR_UNIT 12
#define SURFACE_COLOR_UNIT 13
#define SURFACE_DEPTH_UNIT 14
#define BLENDED_UNIT 15
#define PANORAMA_UNIT 16
#define REFINED_UNIT 17

#define MARCHED_DEPTH_IMAGE 0
#define MARCHED_COLOR_IMAGE 1
#define PHOTO_IMAGE 2

#define POSITION_ATTRIBUTE 0
#define NORMAL_ATTRIBUTE 1
#define TANGENT_ATTRIBUTE 2
#define COLOR_ATTRIBUTE 3
#define UV_ATTRIBUTE 4       // and the next three
#define INSTANCE_ATTRIBUTE 8 // and one more for each further vec4 of InstanceData

#define MAP_SLOTS 7
#define LIGHT_SLOTS 64
#define LAYER_SLOTS 8
#define VOLUME_SLOTS 64 // and one more that is empty
#define VOLUME_TILE_SIZE 16
#define SHADOW_LEVELS 4
#define ENVIRONMENT_SLICES 6 // by roughness from 0 to 1
#define ENDLESS 1e12         // metres; stands for infinity without making NaNs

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

struct ViewData {
    vec4 to_clip[4]; // rows
    vec4 picture;    // 2 / width, 2 / height
    // A pixel's ray at a view depth of 1, or an orthographic ray's origin, is
    // corner + x · across + y · down.
    vec4 corner; // w: the picture's row at the top of the target
    // across.w · stored depth + down.w is 1 / view depth, or an orthographic view's depth.
    vec4 across, down;
    vec4 forward; // w: how far apart orthographic depths of one surface may lie within a pixel
};

struct InstanceData {
    vec4 rows[3];  // from the mesh's space
    vec4 color;    // w: alpha
    vec4 emissive; // w: alpha cut-off
    vec4 finish;   // roughness, metallic, object id (negative when clear of fog), point size
};

struct MapsData {
    vec4 u[MAP_SLOTS], v[MAP_SLOTS]; // rows of each slot's transform
    vec4 specular;
    vec4 strengths; // of the normal and the occlusion map
};

struct LightData {
    vec4 color;     // times intensity; w: a spot's falloff is (color.w · cosine + direction.w)²
    vec4 direction; // towards a directional light; along a spot
    vec4 position;  // w: 1 / range², or 0
};

struct SkyData {
    vec4 zenith, horizon, ground;
};

struct LightingData {
    vec4 ambient; // over π
    SkyData sky;
    vec4 panorama;     // its tint; w: its rotation in turns
    vec4 to_shadow[3]; // rows, to the first map: −0.5 to 0.5 across it, and depth
    // From there to each finer map: offset xy, scale; w: metres across a texel of the first.
    vec4 shadow_levels[SHADOW_LEVELS - 1];
    LightData lights[LIGHT_SLOTS]; // the directional ones first
};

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

struct BackdropData {
    vec4 color; // w: exposure
    SkyData sky;
    vec4 sun;      // the disc's colour; w: 1 / its radius², with the radius in radians
    vec4 panorama; // its tint; w: its rotation in turns
};
