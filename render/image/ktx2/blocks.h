// The two block formats of Basis Universal, decoded to 8-bit RGBA. Thread-safe.
#pragma once

#include "image/image.h"

enum { BLOCK_SIDE = 4, BLOCK_TEXELS = 16, UASTC_BLOCK_BYTES = 16 };

typedef struct Block {
    uint8_t texels[BLOCK_TEXELS][4]; // row by row
} Block;

static inline size_t blocks_along(int pixels) {
    return ((size_t)pixels + BLOCK_SIDE - 1) / BLOCK_SIDE;
}

// Leaves out what lies past the image's edges.
static inline void block_store(const Block *block, const Image *image, size_t column, size_t row) {
    size_t x = BLOCK_SIDE * column;
    size_t width = (size_t)image->width - x;
    for (size_t y = 0; y < BLOCK_SIDE && BLOCK_SIDE * row + y < (size_t)image->height; y++) {
        uint8_t *out = (uint8_t *)image_row(image, BLOCK_SIDE * row + y) + 4 * x;
        if (width >= BLOCK_SIDE) {
            memcpy(out, block->texels[BLOCK_SIDE * y], sizeof *block->texels * BLOCK_SIDE);
        } else {
            memcpy(out, block->texels[BLOCK_SIDE * y], sizeof *block->texels * width);
        }
    }
}

// `blocks` must cover the image. A block that is not valid comes out magenta, as the format says.
void uastc_decode(const uint8_t *blocks, const Image *image);

// One ETC1S image with the codebooks of its file, as BasisLZ stores them.
typedef struct Etc1sData {
    size_t endpoint_count, selector_count;
    Bytes endpoints, selectors, tables;
    Bytes color, alpha; // slices; `alpha` may be empty
} Etc1sData;

// False if the data is damaged.
bool etc1s_decode(const Etc1sData *data, const Image *image, Arena *scratch);
