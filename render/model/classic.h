// What the formats from before glTF have in common: Phong materials, sRGB colours, v up the image.
#pragma once

#include "model/import.h"

// The sRGB level of a surface without a colour, which stands out from the default background.
#define CLASSIC_GREY 0.6F

// Numbers and colours are NAN when the file does not give them.
typedef struct ClassicMaterial {
    Color diffuse, specular, emissive; // sRGB
    double opacity, shininess, roughness, metallic;
    double bump_strength;
    TextureUse textures[SLOT_COUNT];
    TextureUse bump; // of heights or of normals: the files do not say which
} ClassicMaterial;

ClassicMaterial classic_material_unset(void);

// The nearest glTF material, in the rig's arena. Vertex colours stand in for the diffuse colour.
Surface *classic_surface(Import *import, const ClassicMaterial *material, bool has_vertex_colors);

// A repeating texture, scaled and then moved in coordinates whose v runs up the image.
TextureUse classic_texture(const File *image, const double scale[2], const double offset[2]);

// Turns sRGB RGBA into linear, in place. Values well above 1 mean that all run to 255.
void classic_linearize_colors(float *colors, size_t count);

// Scans in map coordinates lie too far out for floats. They are stored relative to this, which is
// zero for a model whose first vertex is near the origin.
Vec3 classic_local_origin(Vec3 first_vertex);
