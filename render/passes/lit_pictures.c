#include "passes/lit_pictures.h"

#include <stdlib.h>

#include "base/memory.h"

static void release_batches(LitPicture *picture, size_t first) {
    for (; picture->allocated > first; picture->allocated--) {
        mapped_buffer_release(&picture->batches[picture->allocated - 1].headers);
        target_release(&picture->batches[picture->allocated - 1].fragments);
        target_release(&picture->batches[picture->allocated - 1].passages);
    }
}

LitPicture *lit_pictures_take(LitPictures *lit, Hash key, int width, int height) {
    size_t taken = 0;
    while (taken + 1 < KEPT_PICTURES &&
           (lit->pictures[taken].width != width || lit->pictures[taken].height != height)) {
        taken++;
    }
    LitPicture found = lit->pictures[taken], *picture = lit->pictures;
    memmove(lit->pictures + 1, lit->pictures, taken * sizeof found);
    *picture = found;
    if (!hash_equal(picture->key, key)) {
        release_batches(
            picture, picture->width == width && picture->height == height ? picture->count + 1 : 0);
        arena_free(&picture->arena);
        *picture = (LitPicture){.width = width,
                                .height = height,
                                .batches = picture->batches,
                                .allocated = picture->allocated};
    }
    return picture;
}

LitBatch *lit_picture_add(LitPicture *picture, size_t capacity) {
    if (picture->count == picture->allocated) {
        picture->batches = memory_resize(picture->batches, ++picture->allocated, sizeof(LitBatch));
        picture->batches[picture->count] = (LitBatch){0};
    }
    LitBatch *lit = &picture->batches[picture->count++];
    if (mapped_buffer_ensure(&lit->headers, GL_RG32UI, capacity * sizeof(FragmentHeader))) {
        fragment_list_ensure(&lit->fragments, GL_RGBA32UI, capacity);
        lit->batch = (Batch){.span.headers = lit->headers.data, .capacity = capacity};
    }
    return lit;
}

bool lit_pictures_release_oldest(LitPictures *lit, size_t kept) {
    for (size_t i = KEPT_PICTURES; i-- > kept;) {
        LitPicture *picture = &lit->pictures[i];
        if (picture->batches) {
            release_batches(picture, 0);
            free(picture->batches);
            arena_free(&picture->arena);
            *picture = (LitPicture){0};
            return true;
        }
    }
    return false;
}
