// Objects and their materials.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/color.h"
#include "base/vector.h"

typedef enum Toggle { TOGGLE_UNSET, TOGGLE_OFF, TOGGLE_ON } Toggle;

// An absent field stays unset. It then comes from the enclosing group, the model's own material,
// or the default noted here, in that order.
typedef struct Material {
    Color color;               // #cccccc, or white with a texture or vertex colours
    double roughness;          // 0.8
    double metallic;           // 0
    Color emissive;            // black, or white with an emissive texture
    double emissive_intensity; // 1
    double opacity;            // 1
    double alpha_cutoff;       // none; texels with less alpha are cut out instead of blended
    double transmission;       // 0
    double ior;                // 1.5
    double thickness;          // 1 for a closed shape, else 0; in the object's own space
    Toggle unlit;              // false
    Toggle flat;               // false; shade each triangle with its own normal
    const char *texture, *normal_texture, *metallic_roughness_texture;
    const char *occlusion_texture, *emissive_texture;
    double texture_repeat[2]; // [1, 1]
} Material;

// Each fills the unit cube around the origin. A cone's tip is at +Y. A torus lies in XZ, and its
// tube's cross-section is an ellipse as tall as the cube and `tube` wide.
typedef enum Shape {
    SHAPE_BOX,
    SHAPE_SPHERE,
    SHAPE_CYLINDER,
    SHAPE_CONE,
    SHAPE_PLANE,
    SHAPE_TORUS
} Shape;

typedef struct Placement {
    Vec3 position, rotation; // [0, 0, 0]
    Vec3 scale;              // 1
} Placement;

typedef struct Numbers {
    const double *items;
    size_t count;
} Numbers;

// Flat lists, checked against each other. JSON may also nest them by vertex or triangle.
typedef struct InlineMesh {
    Numbers positions; // xyz
    Numbers indices;   // absent: every three vertices make a triangle
    Numbers normals;   // xyz; absent: flat
    Numbers uvs;       // uv, with v down the image as in glTF
    Numbers colors;    // sRGB in 0..1
} InlineMesh;

// Fills the unit square in XZ, and rises from y = 0 to at most y = 1.
typedef struct Terrain {
    const char *height_map; // NULL: noise
    int resolution;         // 128 (2 to 2048); cells along a side
    int seed;               // 0
    double frequency;       // 3; hills along a side
    int octaves;            // 5 (1 to 10)
    double gain;            // 0.5; each octave's height over the one before
    double valley;          // 0 (0 to 1); how deeply a valley along Z is cut
} Terrain;

// Copies at seeded random places. Each is the object as placed, then scaled, turned and moved.
typedef struct Scatter {
    int count;              // 100
    int seed;               // 0
    Vec3 center;            // [0, 0, 0]
    double size[2];         // [100, 100]; metres along X and Z
    double clearing;        // 0; radius kept free around the centre
    double scale[2];        // [1, 1]; least and greatest
    bool turn;              // true; a random rotation about Y
    double color_variation; // 0 (0 to 1); how much darker a copy may be
    const char *on;         // name of an earlier terrain object that the copies stand on
} Scatter;

typedef enum UpAxis { UP_AXIS_Y, UP_AXIS_Z, UP_AXIS_X, UP_AXIS_AUTO } UpAxis;

typedef struct ModelUse {
    const char *file;      // the JSON field `model`; the rest are its siblings
    const char *entry;     // which model in a ZIP
    UpAxis up_axis;        // auto
    const char *animation; // name, or index in digits; NULL: the rest pose
    double animation_time; // unset: the scene's time, looped
    const char *variant;   // of its materials: name, or index in digits; NULL: the file's default
    bool model_lights;     // false; use the file's own lights
} ModelUse;

// Follows from which of `shape`, `mesh`, `model`, `terrain` and `children` is given.
typedef enum ObjectKind {
    OBJECT_SHAPE,
    OBJECT_MESH,
    OBJECT_MODEL,
    OBJECT_TERRAIN,
    OBJECT_GROUP
} ObjectKind;

typedef struct Objects {
    const struct Object *items;
    size_t count;
} Objects;

// Each copy is the object as placed, then placed again by one of these.
typedef struct Instances {
    const Placement *items;
    size_t count;
} Instances;

typedef struct Object {
    const char *name;
    ObjectKind kind;
    Shape shape; // box
    double tube; // 0.25 (above 0, to 0.5); of a torus
    const InlineMesh *mesh;
    ModelUse model;
    const Terrain *terrain;
    Objects children;
    Placement placement;
    Material material;
    Instances instances; // `items` is NULL when absent; an empty list gives no copies
    const Scatter *scatter;
    bool fog;         // true; false keeps the object and its children clear of fog
    bool cast_shadow; // true
} Object;
