// Binary numbers as model files store them.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read as little-endian");

typedef enum NumberType {
    NUMBER_I8,
    NUMBER_U8,
    NUMBER_I16,
    NUMBER_U16,
    NUMBER_I32,
    NUMBER_U32,
    NUMBER_F32,
    NUMBER_F64
} NumberType;

static inline size_t number_size(NumberType type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 8};
    return sizes[type];
}

// Little-endian, at any alignment.
static inline double number_load(NumberType type, const uint8_t *bytes) {
#define RETURN_AS(Type)                                                                            \
    {                                                                                              \
        Type value;                                                                                \
        memcpy(&value, bytes, sizeof value);                                                       \
        return value;                                                                              \
    }
    switch (type) {
    case NUMBER_I8:
        RETURN_AS(int8_t)
    case NUMBER_U8:
        RETURN_AS(uint8_t)
    case NUMBER_I16:
        RETURN_AS(int16_t)
    case NUMBER_U16:
        RETURN_AS(uint16_t)
    case NUMBER_I32:
        RETURN_AS(int32_t)
    case NUMBER_U32:
        RETURN_AS(uint32_t)
    case NUMBER_F32:
        RETURN_AS(float)
    default:
        RETURN_AS(double)
    }
#undef RETURN_AS
}

// An integer as a share of its type's greatest value, and no less than −1. A float stays as it is.
static inline double number_normalize(NumberType type, double value) {
    static const double greatest[] = {INT8_MAX,   UINT8_MAX, INT16_MAX,
                                      UINT16_MAX, INT32_MAX, UINT32_MAX};
    if (type >= NUMBER_F32) {
        return value;
    }
    return value < -greatest[type] ? -1 : value / greatest[type];
}
