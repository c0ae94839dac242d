// What the formats from before glTF have in common: Phong materials, sRGB colours, v up the image.
#pragma once

#include "model/import.h"

// The sRGB level of a surface without a colour, which stands out from the default background.
#define PHONG_GREY 0.6F

// Numbers and colours are NAN when the file does not give them.
typedef struct PhongMaterial {
    Color diffuse, specular, emissive; // sRGB, unless `is_linear`
    double opacity, shininess, roughness, metallic;
    double bump_strength;
    TextureUse textures[SLOT_COUNT];
    TextureUse bump; // of heights or of normals: the files do not say which
    bool is_linear;
} PhongMaterial;

PhongMaterial phong_material_unset(void);

// Blender names itself at the start of its MTL, FBX and Collada files, and writes linear colours.
bool phong_is_from_blender(Bytes file);

// The nearest glTF material, in the rig's arena. Vertex colours stand in for the diffuse colour.
Surface *phong_surface(Import *import, const PhongMaterial *material, bool has_vertex_colors);

// Some exporters leave a leaf's outline in the colour map's alpha, and name no opacity map. Makes
// an opaque surface a cut-out if that alpha is sharp and `mesh` shows its holes. It may fail the
// import.
void phong_find_cutout(Import *import, Surface *surface, const Mesh *mesh);

// A repeating texture, scaled and then moved in coordinates whose v runs up the image.
TextureUse phong_texture(const File *image, const double scale[2], const double offset[2]);

// Turns sRGB RGBA into linear, in place. Values well above 1 mean that all run to 255.
void phong_linearize_colors(float *colors, size_t count);
