// The lit fragments of the latest pictures, for the next frame that differs only in its fog.
#pragma once

#include "image/image.h"
#include "passes/fragment_lists.h"

typedef struct LitBatch {
    Batch batch; // whose texels are gone once it is lit
    MappedBuffer headers;
    Target fragments; // as lib/fragment.glsl packs them
    Target passages;  // as lib/glass.glsl packs them; only in a world with glass
} LitBatch;

typedef struct LitPicture {
    Hash key; // zero while it is incomplete
    int width, height;
    LitBatch *batches;
    size_t count, allocated; // the spare ones keep their memory
    Image behind_glass;      // as foreground_mask gives it; empty if no glass is in view
    Arena arena;             // of that, and of the batches' tiles
} LitPicture;

enum { KEPT_PICTURES = 3 };

// The latest first. A zeroed one is empty.
typedef struct LitPictures {
    LitPicture pictures[KEPT_PICTURES];
} LitPictures;

// Gives the picture with this key. Failing that it gives an emptied one with a key of zero: the one
// of this size, whose memory fits, or else the oldest.
LitPicture *lit_pictures_take(LitPictures *lit, Hash key, int width, int height);

// Adds a batch with room for at least so many fragments, and sets its headers and capacity. Earlier
// ones may move.
LitBatch *lit_picture_add(LitPicture *picture, size_t capacity);

// Releases the oldest that holds memory, but not the `kept` latest. False if there is none.
bool lit_pictures_release_oldest(LitPictures *lit, size_t kept);
