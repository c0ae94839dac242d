// A view's draws, made ready for the tiles: projected, cut into chunks and sorted near to far.
//
// A point's clip coordinates are X, Y and its view depth. In perspective its place in the picture
// is X and Y over that depth, and its stored depth the inverse of it. In an orthographic view its
// place is X and Y, and its stored depth the negative. So stored depth is linear across the picture
// and grows towards the camera. Places are in pixels from the picture's middle.
#pragma once

#include "frame/draws.h"
#include "raster/clusters.h"
#include "raster/material.h"

enum {
    TILE_SIZE = 64,
    SUBPIXELS = 256,   // vertices snap to this many places along a pixel
    GUARD_BAND = 16384 // pixels from the middle, past which triangles are clipped
};

typedef struct RasterDraw {
    // Floats are finest near zero, so a position has `pivot` taken off before `rows` projects it.
    float rows[3][4], pivot[3];
    float margin; // half the width of its lines or points in pixels; 0 for triangles
    bool mirrored, show_backs;
    const RasterMaterial *material;
    const Mesh *mesh;
    const ClusteredMesh *clusters;
    const Instance *instance;
    Transform to_clip; // from the mesh's space, for what must be clipped
} RasterDraw;

typedef struct Chunk {
    uint32_t draw, index;
} Chunk;

// Near to far. `tiles` has a byte each for a chunk's first column and row and its last column and
// row, and is padded to a multiple of CHUNK_CLUSTERS with chunks that are in no tile.
typedef struct Chunks {
    const Chunk *items;
    const uint32_t *tiles;
    size_t count;
} Chunks;

typedef struct DrawList {
    View view;
    Purpose purpose;
    int samples;
    int middle_x, middle_y; // whole pixels
    float position_scale;   // units of a fragment's position in a pixel
    float near, far;        // as stored depths
    const RasterDraw *draws;
    const RasterMaterial *materials; // by the world's numbers
    const Instance *instances;       // the world's
    Chunks opaque, translucent;
    int fragment_texels; // in the G-buffer
} DrawList;

typedef struct DrawSources {
    const World *world;
    Cache *resources; // an arena cache for meshes and textures
    const Limits *limits;
} DrawSources;

// The list lives in `arena`, and holds resources until their cache is trimmed. Fails on a texture
// that cannot be read, or past the limit of triangles in view.
const DrawList *draw_list_create(const DrawSources *sources, const View *view,
                                 const DrawOptions *options, Arena *arena, Error *error);

static inline int tile_columns(const DrawList *list) {
    return howmany(list->view.width, TILE_SIZE);
}

static inline size_t tile_count(const DrawList *list) {
    return (size_t)tile_columns(list) * (size_t)howmany(list->view.height, TILE_SIZE);
}
