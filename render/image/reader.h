// What the decoders share. Each reads one format into `image` and `tags`.
#pragma once

#include "image/image.h"

typedef struct Reader {
    Bytes file;
    const char *format; // its name, for messages
    ImageLimits limits;
    Arena *arena;   // for the pixels
    Arena *scratch; // freed after decoding
    Image *image;
    ImageTags *tags;
    Error *error;
    bool may_borrow; // the image may point into the file
} Reader;

bool reader_check_size(const Reader *reader, size_t width, size_t height);

// Checks the size, then creates the image.
bool reader_allocate(const Reader *reader, size_t width, size_t height, int channels,
                     SampleType type);

// Takes the orientation and the lens from an EXIF block, with or without its "Exif" prefix.
void reader_take_exif(const Reader *reader, Bytes exif);

// Keeps a copy of an ICC profile.
void reader_take_profile(const Reader *reader, Bytes profile);

#define FAIL_TRUNCATED(reader)                                                                     \
    FAIL((reader)->error, ERROR_INVALID, "the %s file is truncated: it ends after %zu bytes",      \
         (reader)->format, (reader)->file.size)

#define FAIL_DAMAGED(reader, cause)                                                                \
    FAIL((reader)->error, ERROR_INVALID, "the %s file is damaged: %s", (reader)->format, (cause))

bool read_png(const Reader *reader);
bool read_jpeg(const Reader *reader);
bool read_webp(const Reader *reader);
bool read_avif(const Reader *reader);
bool read_ktx2(const Reader *reader);
bool read_exr(const Reader *reader);
bool read_netpbm(const Reader *reader);
bool read_npy(const Reader *reader);
bool read_npz(const Reader *reader);
bool read_tiff(const Reader *reader);
bool read_with_stb(const Reader *reader);
