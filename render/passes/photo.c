// A photo takes the place of drawn surfaces. Fetching is most of its fog pass, so each pixel's
// depth and colour share one texel.
#include "passes/passes.h"

enum { ROWS_AT_ONCE = 16 };

static void interleave(const Photo *photo, size_t first, size_t count, uint32_t *texels) {
    const uint32_t *colors = photo->color.pixels;
    if (photo->color.type == SAMPLE_U8) {
        for (size_t i = 0; i < count; i++) {
            memcpy(&texels[2 * i], &photo->depth[first + i], sizeof(float));
            texels[2 * i + 1] = colors[first + i];
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(&texels[4 * i], &photo->depth[first + i], sizeof(float));
        memcpy(&texels[4 * i + 1], &colors[2 * (first + i)], 2 * sizeof *colors);
    }
}

void passes_set_photo(Passes *passes, const Photo *photo) {
    int width = photo->color.width, height = photo->color.height;
    bool bytes = photo->color.type == SAMPLE_U8;
    target_ensure(&passes->photo,
                  target_picture(bytes ? GL_RG32UI : GL_RGBA32UI, width, height, 1));
    Arena arena = {0};
    uint32_t *texels = ARENA_NEW(&arena, uint32_t, (size_t)width * ROWS_AT_ONCE * 4);
    for (int top = 0; top < height; top += ROWS_AT_ONCE) {
        int rows = MIN(ROWS_AT_ONCE, height - top);
        interleave(photo, (size_t)top * (size_t)width, (size_t)rows * (size_t)width, texels);
        gl.TextureSubImage2D(passes->photo.texture, 0, 0, top, width, rows,
                             bytes ? GL_RG_INTEGER : GL_RGBA_INTEGER, GL_UNSIGNED_INT, texels);
    }
    arena_free(&arena);
    gl.BindImageTexture(PHOTO_IMAGE, passes->photo.texture, 0, GL_FALSE, 0, GL_READ_ONLY,
                        passes->photo.shape.format);
}
