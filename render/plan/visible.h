// The pieces that a view may show, in the order to draw them.
#pragma once

#include "plan/draws.h"

// A blended surface counts for ground truth and for shadows where it is at least this opaque.
#define SOLID_ALPHA 0.5

// A piece, or a chunk of one.
typedef struct Visible {
    const Piece *piece;
    const Look *look;
    double nearest; // view depth
    uint32_t order;
} Visible;

typedef LIST_OF(Visible) Visibles;

// Opaque pieces come front to back, and blended ones back to front.
Visibles visible_find(const World *world, const View *view, const DrawOptions *options,
                      Cache *details, Arena *arena);
