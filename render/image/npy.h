// The header of a NumPy file, for readers of pictures and of grids.
#pragma once

#include "image/array.h"

enum { NPY_MOST_AXES = 6 };

typedef struct NpyAxis {
    size_t length, stride; // in numbers
} NpyAxis;

typedef struct NpyHeader {
    Array array; // only its offset, kind, size and byte order are set
    NpyAxis axes[NPY_MOST_AXES];
    size_t axis_count; // 0 if the shape is not understood
    const char *shape; // as written, for messages; in the reader's scratch arena
} NpyHeader;

// Uses the reader's file, format, scratch arena and error. Booleans are read as bytes.
bool npy_read_header(const Reader *reader, NpyHeader *header);
