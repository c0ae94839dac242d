// The instances that a view may show, in the order to draw them.
#pragma once

#include "frame/draws.h"

// A blended surface counts for ground truth and for shadows where it is at least this opaque.
#define SOLID_ALPHA 0.5

// An instance, or a chunk of one.
typedef struct Visible {
    const Instance *instance;
    const DrawMaterial *material;
    double nearest; // view depth
    uint32_t order;
} Visible;

typedef LIST_OF(Visible) Visibles;

// Opaque instances come front to back, and blended ones back to front.
Visibles visible_find(const World *world, const View *view, const DrawOptions *options,
                      Cache *details, Arena *arena);
