// The one type that every importer gives. It is checked: indices are in range, numbers are finite
// and no mesh is empty. Skins and morph targets are already applied.
#pragma once

#include <stdint.h>

#include "assets/file.h"
#include "base/color.h"
#include "base/vector.h"
#include "scene/camera.h"
#include "scene/light.h"

typedef enum Topology { TOPOLOGY_TRIANGLES, TOPOLOGY_LINES, TOPOLOGY_POINTS } Topology;

enum { MESH_UV_SETS = 4 };

// Triangles face the side from which they wind anticlockwise.
typedef struct Mesh {
    Hash identity; // equal identities mean equal meshes
    Topology topology;
    size_t vertex_count, index_count;
    const uint32_t *indices;        // always present
    const float *positions;         // xyz
    const float *normals;           // unit xyz; NULL: flat triangles, or unlit lines and points
    const float *tangents;          // xyz and handedness; may be NULL
    const float *uvs[MESH_UV_SETS]; // uv, with v down the image; each may be NULL
    const float *colors;            // linear RGBA; may be NULL
    Bounds bounds;
} Mesh;

typedef enum Wrap { WRAP_REPEAT, WRAP_CLAMP, WRAP_MIRROR } Wrap;

typedef enum TextureSlot {
    SLOT_COLOR,              // sRGB, and alpha
    SLOT_METALLIC_ROUGHNESS, // roughness in G, metallic in B; or sRGB specular, glossiness in A
    SLOT_NORMAL,
    SLOT_OCCLUSION, // R
    SLOT_EMISSIVE,  // sRGB
    SLOT_METALLIC,  // R; for formats that keep it apart from roughness
    SLOT_OPACITY,   // R; for formats that keep it apart from colour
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

// glTF's material. Textures and vertex colours multiply the factors.
typedef struct Surface {
    Color color, emissive;
    double alpha, alpha_cutoff;
    AlphaMode alpha_mode;
    double metallic, roughness;
    bool specular_glossiness; // `color` is diffuse, `specular` is F0, glossiness is 1 − roughness
    Color specular;
    double normal_scale, occlusion_strength;
    bool double_sided, unlit;
    TextureUse textures[SLOT_COUNT];
} Surface;

// Parts share meshes and surfaces.
typedef struct Part {
    const Mesh *mesh;
    const Surface *surface;
    Transform transform;
} Part;

typedef struct ModelCamera {
    const char *name; // may be NULL
    Camera camera;    // with position, target and up set
} ModelCamera;

// Y is up, and transforms, cameras and lights are in the model's own space.
typedef struct Model {
    Hash identity; // of all the files and options that it came from
    const Part *parts;
    size_t part_count;
    const ModelCamera *cameras;
    size_t camera_count;
    const Light *lights;
    size_t light_count;
    size_t triangle_count; // stored; a line or a point counts as one
    Warnings warnings;
} Model;
