// Radiance HDR, BMP, GIF and TGA, through stb_image.
#include <stb_image.h>
#include <stdlib.h>

#include "image/reader.h"

// stb_image reads zeros past the end of a file without a word, so it is fed through callbacks.
typedef struct Source {
    Bytes left;
    const char *lookahead; // its own buffer, which it fills with more than it may need
    bool starved;
    bool padded; // with line feeds, because on zeros its HDR reader never ends
} Source;

static int take(void *context, char *out, int wanted) {
    Source *source = context;
    if (!source->lookahead) {
        source->lookahead = out;
    }
    size_t size = (size_t)wanted < source->left.size ? (size_t)wanted : source->left.size;
    source->starved |= size < (size_t)wanted && (!size || out != source->lookahead);
    if (!size && source->padded) {
        memset(out, '\n', (size_t)wanted);
        return wanted;
    }
    memcpy(out, source->left.data, size);
    source->left = (Bytes){source->left.data + size, source->left.size - size};
    return (int)size;
}

static void skip(void *context, int count) {
    Source *source = context;
    size_t size = (size_t)count < source->left.size ? (size_t)count : source->left.size;
    source->left = (Bytes){source->left.data + size, source->left.size - size};
}

static int is_at_end(void *context) {
    return !((const Source *)context)->left.size;
}

bool read_with_stb(const Reader *reader) {
    static const stbi_io_callbacks callbacks = {take, skip, is_at_end};
    Image *image = reader->image;
    Source source = {.left = reader->file};
    if (!stbi_info_from_memory(reader->file.data, (int)reader->file.size, &image->width,
                               &image->height, &image->channels)) {
        return FAIL_DAMAGED(reader, "its header is incomplete or not valid");
    }
    // A BMP stored from the top down gives a negative height.
    if (!reader_check_size(reader, (size_t)image->width, (size_t)labs(image->height))) {
        return false;
    }
    reader->tags->integers = !bytes_start_with(reader->file, "#?");
    if (reader->tags->integers) {
        image->type = SAMPLE_U8;
        image->pixels = stbi_load_from_callbacks(&callbacks, &source, &image->width, &image->height,
                                                 &image->channels, 0);
    } else {
        image->type = SAMPLE_F32;
        source.padded = true;
        image->pixels = stbi_loadf_from_callbacks(&callbacks, &source, &image->width,
                                                  &image->height, &image->channels, 0);
    }
    // Copied, so that the arena's size stays true for caches.
    arena_defer(reader->scratch, stbi_image_free, image->pixels);
    if (source.starved) {
        return FAIL_TRUNCATED(reader);
    }
    if (!image->pixels) {
        return FAIL_DAMAGED(reader, stbi_failure_reason());
    }
    image->pixels =
        arena_copy(reader->arena, image->pixels, image_row_bytes(image) * (size_t)image->height);
    return true;
}
