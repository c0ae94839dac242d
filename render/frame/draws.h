// What one view of the world has to draw, and in which order.
#pragma once

#include "base/cache.h"
#include "frame/coverage.h"

typedef enum Purpose {
    DRAW_OPAQUE,
    DRAW_BLENDED,
    DRAW_FACTS, // normals and ids for the data channels
    DRAW_SHADOW
} Purpose;

// Copies of one mesh that one call draws.
typedef struct Batch {
    const Mesh *mesh;
    const DrawMaterial *material; // of its first copy; the others differ only in their InstanceData
    bool mirrored, show_backs, cut_out;
    size_t first, count;
} Batch;

typedef struct Draws {
    Purpose purpose;
    LIST_OF(Batch) batches;
    InstanceData *instances;
    size_t instance_count;
} Draws;

typedef struct DrawOptions {
    Purpose purpose;
    bool full_detail;
    int samples;
    double hidden_beyond; // the view depth at which fog hides everything, or infinity
    Coverage *coverage;   // gets the tiles that are drawn on; may be NULL
} DrawOptions;

// `details` is from detail_cache_create.
Draws draws_plan(const World *world, const View *view, const DrawOptions *options, Cache *details,
                 Arena *arena);
