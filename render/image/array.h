// Uncompressed numbers in a file, as NPY, EXR and the Netpbm formats hold them.
#pragma once

#include "image/reader.h"

typedef struct Array {
    size_t offset; // of the data in the file
    size_t width, height;
    int channels;
    char kind;   // 'f' float, 'i' signed or 'u' unsigned
    size_t size; // of a number, in bytes: 1, 2, 4 or 8
    bool big_endian;
    bool bottom_up;
    size_t x_stride, y_stride, channel_stride; // in numbers
} Array;

// One of its numbers, wherever it is. Only the kind, size and byte order are looked at.
float array_number(const Array *array, const uint8_t *bytes);

// 8- and 16-bit unsigned numbers keep their type; all others become floats.
bool read_array(const Reader *reader, const Array *array);
