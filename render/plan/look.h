// What a piece is and how its surface looks. All the copies of an object share one.
#pragma once

#include "model/model.h"
#include "scene/object.h"

// The part of a material that pieces must share to be drawn together.
typedef struct Maps {
    Hash identity;
    TextureUse slots[SLOT_COUNT];
    bool specular_glossiness;
    Color specular;
    double normal_scale, occlusion_strength;
} Maps;

typedef struct Look {
    const Mesh *mesh; // NULL for a shape, which is cut into triangles by its size on screen
    Shape shape;
    double tube;
    const Maps *maps; // NULL: none
    Color color, emissive;
    double alpha, alpha_cutoff, roughness, metallic;
    AlphaMode alpha_mode;
    bool unlit, flat, double_sided;
    bool clear_of_fog, casts_shadow;
    uint32_t id;
} Look;

// Where a scene's textures come from.
typedef struct TextureSource {
    const FileSource *files;
    bool (*inspect)(void *context, const File *image, bool *translucent, Error *error);
    void *context;
} TextureSource;

// `own` with what it leaves unset taken from `inherited`.
Material material_inherit(const Material *own, const Material *inherited);

// Fills in the surface of a look whose mesh or shape is set: from `material`, then from the model's
// `surface` if there is one, then from the defaults. An error's pointer is relative to the
// material.
bool look_resolve(Look *look, const Material *material, const Surface *surface,
                  const TextureSource *textures, Arena *arena, Error *error);

// Continues `before` with all that decides how the look is drawn.
Hash look_identity(Hash before, const Look *look);
