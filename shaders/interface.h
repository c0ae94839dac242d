// What C and the shaders agree on. This file is both C and GLSL. A VEC3 is aligned to sixteen bytes
// in both, so the two lay the blocks out alike. Positions are in metres from the camera, along the
// world's axes.
// NOLINTBEGIN(modernize-macro-to-enum): GLSL has no enums

#define VIEW_BINDING 0
#define LIGHTING_BINDING 1
#define FOG_BINDING 2
#define BACKDROP_BINDING 3
#define HALO_BINDING 7

// Texture units.
#define ENVIRONMENT_UNIT 0
#define PANORAMA_UNIT 1
#define SHADOW_UNIT 2
#define REFINED_UNIT 3
#define LAMP_SHADOW_UNIT 23
#define OPAQUE_PICTURE_UNIT 4

// Image units.
#define SOURCE_IMAGE 2 // what a pass reads for each of its fragments
#define SUN_AIR_IMAGE 3
#define LAMP_AIR_IMAGE 4
#define HEADER_IMAGE 5
#define PHOTO_DEPTH_IMAGE 5 // a photo has no fragments
#define PASSAGE_IMAGE 7
#define HALO_FINE_IMAGE 6
#define HALO_COARSE_IMAGE 7 // a photo has no glass

#define HALO_CELL 4 // pixels along a texel of the finest level of blur
#define HALO_LEVELS 10
#define LIGHT_SLOTS 64
#define SHADOW_LEVELS 6
#define SUN_SHADOW_SLOTS 4
#define LAMP_SHADOW_NEAR 1e-4 // metres from a lamp to the near plane of its maps
#define ENDLESS 1e12          // metres; stands for infinity without making NaNs

// A fragment's place: a bit for each of its samples, then its pixel's column, then its row.
#define ALL_SAMPLES 15
#define PLACE_X_SHIFT 4
#define PLACE_X_MASK 0x3fff
#define PLACE_Y_SHIFT 18
// Where the four samples lie in a pixel, in eighths from its top left corner: a rotated grid.
#define SAMPLE_X(index) (0x5173 >> 4 * (index)&7)
#define SAMPLE_Y(index) (1 + 2 * (index))

// The G-buffer is a list of fragments, drawn as rows of GBUFFER_WIDTH. Each has texels of four
// words. A group of fragments has all its first texels, then all its second, and so on.
//   0: position, view depth, normal, ORM
//   1: red, green and blue of the base colour, normal without the normal map
//   2: red, green and blue of the emitted light, specular colour
// In a frame with lobes there are three more, mostly of half floats in pairs:
//   3: specular red and green; its blue and weight; index of refraction and transmission;
//   thickness,
//      which is negative for a ball
//   4: attenuation red and green; its blue, and the thickness in attenuation distances; bytes of
//   the
//      sheen colour's roots and its roughness; clearcoat and its roughness
//   5: the clearcoat's normal; iridescence and its index; the film in micrometres and the
//      anisotropy; the anisotropy's direction
#define GBUFFER_WIDTH 256
#define GBUFFER_GROUP 16
#define FRAGMENT_LAYERS 4 // see lib/fragment.glsl
#define BASIC_TEXELS 2
#define EXTENDED_TEXELS 3
#define LOBED_TEXELS 6
// The ORM word packs occlusion, roughness and metallic. It has these, from its low bits up.
#define ROUGHNESS_BITS 12
#define METALLIC_BITS 10
#define OCCLUSION_BITS 8
#define ORM_UNLIT 0x40000000u
#define ORM_CLEAR 0x80000000u // of fog
// The specular colour has the square roots of red, green and blue. Where none is given, a frame
// with lobes has the material's own roughness there, which the ORM word raises on a curve.
#define SPECULAR_BITS 10
#define SPECULAR_GIVEN 0x40000000
// In the link of a translucent fragment's header.
#define HEADER_IS_LAYER 0x80000000u

#define TONE_NEUTRAL 1
#define TONE_ACES 2
// NOLINTEND(modernize-macro-to-enum)

// A pixel's ray at a view depth of 1, or an orthographic ray's origin, is
// corner + x · across + y · down.
struct ViewData {
    VEC3 corner;
    int width; // pixels
    VEC3 across;
    float position_unit; // pixels; a fragment's position has 16 bits of these for each of x and y
    VEC3 down, forward;
};

struct LightData {
    VEC3 color;       // times intensity
    float cone_scale; // a spot's falloff is (cone_scale · cosine + cone_offset)²
    VEC3 direction;   // towards a directional light; along a spot
    float cone_offset;
    VEC3 position;
    float inverse_range2; // 1 / range², or 0
    // A sun's slot in sun_shadows, or a lamp's first map; −1 for a light without shadows.
    int shadow;
    int shadow_faces;   // of a lamp: 1 for a spot that one map covers, or else 6
    float shadow_scale; // from the tangent of an angle off a map's axis to a share of its width
    float shadow_texel; // metres across a texel, one metre from the lamp
};

struct SkyData {
    VEC3 zenith, horizon, ground;
};

// From the sun's axes to one of its shadow maps, which runs from −0.5 to 0.5 along each.
struct ShadowLevel {
    VEC3 offset;
    float scale; // across; 0 for a level that is not used
    float depth_scale;
};

struct SunShadowData {
    VEC3 right; // with `down` and the direction to the sun, the sun's axes
    float first_layer;
    VEC3 down;
    float lift; // off a surface, as a share of a map's width; 0 if there are no maps
    ShadowLevel levels[SHADOW_LEVELS]; // coarse to fine
};

struct LightingData {
    VEC3 ambient; // over π
    int sun_count;
    VEC3 panorama; // its tint
    float panorama_turns;
    SkyData sky;
    VEC3 sun_color; // the first directional light's, or black
    int light_count;
    VEC3 to_sun;
    SunShadowData sun_shadows[SUN_SHADOW_SLOTS]; // the first is always the first sun's
    LightData lights[DECLARED_LIGHTS];           // the directional ones first
};

struct BackdropData {
    VEC3 color;
    float alpha;
    SkyData sky;
    VEC3 sun_color;
    float inverse_sun_radius2; // with the radius in radians
    VEC3 to_sun;
    float panorama_turns;
    VEC3 panorama; // its tint
    float exposure;
    int tone_mapping; // a TONE_ number, or 0
    float dither;     // its size, in sRGB values
};

// One step of forward scattering in a photo.
struct HaloData {
    float share, lamps; // as in FogForward
    float width;        // pixels; the mean standard deviation of light that is scattered once
    int level, last_level;
    int read_width, read_height; // texels of what the step reads
    int padding;
};
