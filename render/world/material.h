// What an instance is and how its surface looks. All the copies of an object share one.
#pragma once

#include "model/model.h"
#include "scene/object.h"

// A material's textures, and the numbers that go with them. All but the images are hashed as they
// lie.
typedef struct TextureSet {
    Hash key;
    TextureUse slots[SLOT_COUNT];
    bool specular_glossiness;
    Color specular;
    double normal_scale, occlusion_strength;
    Lobes lobes;
    bool is_ball; // of solid glass, whose far side is known
} TextureSet;

typedef struct DrawMaterial {
    const Mesh *mesh;       // NULL for a shape, which is cut into triangles by its size on screen
    const TextureSet *maps; // NULL: none
    // From here on it is hashed as it lies, and so holds no pointer.
    double tube;
    Color color, emissive;
    double alpha, alpha_cutoff, roughness, metallic;
    Shape shape;
    AlphaMode alpha_mode;
    uint32_t id;
    unsigned lobes; // the LOBE bits; with any, `maps` has their factors
    bool unlit, flat, double_sided;
    bool clear_of_fog, casts_shadow;
    bool only_in_colors; // it is no object, and has no ground truth
} DrawMaterial;

// Where a scene's textures come from.
typedef struct TextureSource {
    const FileSource *files;
    bool (*inspect)(void *context, const File *image, bool *translucent, Error *error);
    void *context;
} TextureSource;

// `own` with what it leaves unset taken from `inherited`.
Material material_inherit(const Material *own, const Material *inherited);

// Fills in the surface of a material whose mesh or shape is set: from `material`, then from the
// model's `surface` if there is one, then from the defaults. An error's pointer is relative to the
// material.
bool material_resolve(DrawMaterial *material, const Material *given, const Surface *surface,
                      const TextureSource *textures, Arena *arena, Error *error);

// Whether what lies behind it is seen displaced or blurred.
bool material_refracts(const DrawMaterial *material);

// Continues `before` with all that decides how the material is drawn.
Hash material_key(Hash before, const DrawMaterial *material);
