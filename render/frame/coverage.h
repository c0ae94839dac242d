// What each tile of the picture holds. Fetching samples is most of the fog pass's work, so each
// kind of tile gets a program that fetches no more than it must.
#pragma once

#include "frame/view.h"

// Each kind's program also serves those before it.
typedef enum TileKind {
    TILE_EMPTY,   // background only
    TILE_FLAT,    // one flat face and no edge, so one sample tells all
    TILE_EDGES,   // anything opaque
    TILE_BLENDED, // blended surfaces too
    TILE_KINDS
} TileKind;

enum { TILE_SIZE = 16 };

typedef struct Coverage {
    int columns, rows;
    uint8_t *kinds;
} Coverage;

Coverage coverage_create(const View *view, TileKind kind, Arena *arena);

void coverage_mark(Coverage *coverage, Rectangle pixels, TileKind kind);

// Marks an instance that is a box or a plane. Where its top alone fills a tile that was empty, the
// tile becomes flat, so this must come last.
void coverage_mark_floor(Coverage *coverage, const View *view, const Instance *instance,
                         Shape shape, Arena *arena);

typedef LIST_OF(Rectangle) Rectangles;

// The pixels of the tiles whose kinds lie from `least` to `most`.
Rectangles coverage_rectangles(const Coverage *coverage, TileKind least, TileKind most,
                               Arena *arena);
