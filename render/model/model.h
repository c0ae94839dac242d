// The one type that every importer gives. It is checked: indices are in range, numbers are finite
// and no mesh is empty. Skins and morph targets are already applied.
#pragma once

#include <stdint.h>

#include "base/vector.h"
#include "model/surface.h"
#include "scene/camera.h"
#include "scene/light.h"

typedef enum Topology { TOPOLOGY_TRIANGLES, TOPOLOGY_LINES, TOPOLOGY_POINTS } Topology;

enum { MESH_UV_SETS = 4 };

// Triangles face the side from which they wind anticlockwise.
typedef struct Mesh {
    Hash key; // equal keys mean equal meshes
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
    Hash key; // of all the files and options that it came from
    const Part *parts;
    size_t part_count;
    const ModelCamera *cameras;
    size_t camera_count;
    const Light *lights;
    size_t light_count;
    size_t triangle_count; // stored; a line or a point counts as one
    Warnings warnings;
} Model;
