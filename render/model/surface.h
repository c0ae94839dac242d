// A model's material, as glTF defines it. Every importer gives this.
#pragma once

#include "assets/file.h"
#include "base/color.h"

typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

typedef enum TextureSlot {
    SLOT_COLOR,              // sRGB, and alpha
    SLOT_METALLIC_ROUGHNESS, // roughness in G, metallic in B; or sRGB specular, glossiness in A
    SLOT_NORMAL,
    SLOT_OCCLUSION,           // R
    SLOT_EMISSIVE,            // sRGB
    SLOT_METALLIC,            // R; for formats that keep it apart from roughness
    SLOT_OPACITY,             // R; for formats that keep it apart from colour
    SLOT_SPECULAR,            // A; this and those below belong to the Lobes
    SLOT_SPECULAR_COLOR,      // sRGB
    SLOT_SHEEN_COLOR,         // sRGB
    SLOT_SHEEN_ROUGHNESS,     // A
    SLOT_CLEARCOAT,           // R
    SLOT_CLEARCOAT_ROUGHNESS, // G
    SLOT_CLEARCOAT_NORMAL,
    SLOT_IRIDESCENCE,    // R
    SLOT_FILM_THICKNESS, // G, from the thinnest to the thickest
    SLOT_ANISOTROPY,     // its direction in RG, and its strength in B
    SLOT_TRANSMISSION,   // R
    SLOT_THICKNESS,      // G
    SLOT_COUNT
} TextureSlot;

typedef struct TextureUse {
    const File *image; // still encoded; NULL: the slot is empty
    int uv_set;
    float transform[6]; // u' = [0]·u + [1]·v + [2]; v' = [3]·u + [4]·v + [5]
    Wrap wrap_u, wrap_v;
    bool nearest;    // when magnified
    bool no_mipmaps; // when minified
} TextureUse;

typedef enum AlphaMode { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

enum {
    LOBE_SPECULAR = 1 << 0, // a dielectric's, if it is not the usual 4%
    LOBE_SHEEN = 1 << 1,
    LOBE_CLEARCOAT = 1 << 2,
    LOBE_IRIDESCENCE = 1 << 3,
    LOBE_ANISOTROPY = 1 << 4,
    LOBE_TRANSMISSION = 1 << 5
};

enum { GREATEST_IOR = 1000 };

// The factors of the KHR_materials extensions. It is all doubles, so it can be hashed as it is.
typedef struct Lobes {
    double ior, specular;
    Color specular_color;
    Color sheen_color;
    double sheen_roughness;
    double clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    double iridescence, film_ior, film_thinnest, film_thickest; // in nanometres
    double anisotropy, anisotropy_rotation; // in radians, from the tangent towards the bitangent
    double transmission;
    double thickness;        // in the mesh's space; 0 for a thin wall
    Color attenuation_color; // what white light has become after `attenuation_distance` metres
    double attenuation_distance;
} Lobes;

#define LOBES_PLAIN                                                                                \
    ((Lobes){.ior = 1.5,                                                                           \
             .specular = 1,                                                                        \
             .specular_color = {1, 1, 1},                                                          \
             .film_ior = 1,                                                                        \
             .attenuation_color = {1, 1, 1},                                                       \
             .attenuation_distance = INFINITY})

// Textures and vertex colours multiply the factors.
typedef struct Surface {
    Color color, emissive;
    double alpha, alpha_cutoff;
    AlphaMode alpha_mode;
    double metallic, roughness;
    bool specular_glossiness; // `color` is diffuse, `specular` is F0, glossiness is 1 − roughness
    Color specular;
    double normal_scale, occlusion_strength;
    bool double_sided, unlit;
    const Lobes *lobes; // NULL: plain
    TextureUse textures[SLOT_COUNT];
} Surface;

// The LOBE bits of those that make a difference.
unsigned lobes_in_use(const Lobes *lobes, const TextureUse textures[SLOT_COUNT]);

static inline bool slot_is_srgb(TextureSlot slot) {
    return slot == SLOT_COLOR || slot == SLOT_EMISSIVE || slot == SLOT_SPECULAR_COLOR ||
           slot == SLOT_SHEEN_COLOR;
}
