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
#define SURFACE_COLOR_UNIT 13
#define SURFACE_DEPTH_UNIT 14
#define BLENDED_UNIT 15
#define PANORAMA_UNIT 16
#define REFINED_UNIT 17

#define PHOTO_IMAGE 2

#define POSITION_ATTRIBUTE 0
#define NORMAL_ATTRIBUTE 1
#define TANGENT_ATTRIBUTE 2
#define COLOR_ATTRIBUTE 3
#define UV_ATTRIBUTE 4       // and the next three
#define INSTANCE_ATTRIBUTE 8 // and one more for each further vec4 of InstanceData

#define MAP_SLOTS 7
#define LIGHT_SLOTS 64
#define SHADOW_LEVELS 4
#define ENVIRONMENT_SLICES 6 // by roughness from 0 to 1
#define ENDLESS 1e12         // metres; stands for infinity without making NaNs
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

struct BackdropData {
    vec4 color; // w: exposure
    SkyData sky;
    vec4 sun;      // the disc's colour; w: 1 / its radius², with the radius in radians
    vec4 panorama; // its tint; w: its rotation in turns
};
