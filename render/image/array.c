#include "image/array.h"

#include <endian.h>
#include <math.h>

static float half_to_float(unsigned bits) {
    int exponent = (int)(bits >> 10 & 0x1F);
    unsigned fraction = bits & 0x3FF;
    float size =
        (float)((uint64_t)(exponent ? fraction | 0x400 : 2 * fraction) << exponent) * 0x1p-25F;
    if (exponent == 0x1F) {
        size = fraction ? NAN : INFINITY;
    }
    return bits & 0x8000 ? -size : size;
}

float array_number(const Array *array, const uint8_t *bytes) {
    union {
        uint64_t bits;
        double real;
    } wide = {0};
    for (size_t i = 0; i < array->size; i++) {
        wide.bits = wide.bits << 8 | bytes[array->big_endian ? i : array->size - 1 - i];
    }
    if (array->kind != 'f') {
        uint64_t sign = array->kind == 'i' ? (uint64_t)1 << (8 * array->size - 1) : 0;
        return sign ? (float)(int64_t)((wide.bits ^ sign) - sign) : (float)wide.bits;
    }
    union {
        uint32_t bits;
        float real;
    } single = {(uint32_t)wide.bits};
    if (array->size == 2) {
        return half_to_float(single.bits);
    }
    return array->size == 4 ? single.real : (float)wide.real;
}

static void convert_row(const Array *array, const uint8_t *in, SampleType type, void *out) {
    for (size_t x = 0, i = 0; x < array->width; x++) {
        for (size_t c = 0; c < (size_t)array->channels; c++, i++) {
            size_t index = x * array->x_stride + c * array->channel_stride;
            float value = array_number(array, in + index * array->size);
            if (type == SAMPLE_F32) {
                ((float *)out)[i] = value;
            } else if (type == SAMPLE_U16) {
                ((uint16_t *)out)[i] = (uint16_t)value;
            } else {
                ((uint8_t *)out)[i] = (uint8_t)value;
            }
        }
    }
}

bool read_array(const Reader *reader, const Array *array) {
    if (!reader_check_size(reader, array->width, array->height)) {
        return false;
    }
    size_t channels = (size_t)array->channels;
    if ((reader->file.size - array->offset) / array->size / channels <
        array->width * array->height) {
        return FAIL_TRUNCATED(reader);
    }
    SampleType type = SAMPLE_F32;
    if (array->kind == 'u' && array->size <= 2) {
        type = array->size == 1 ? SAMPLE_U8 : SAMPLE_U16;
    }
    bool native = array->size == sample_size(type) && (type != SAMPLE_F32 || array->kind == 'f') &&
                  (array->size == 1 || array->big_endian == (BYTE_ORDER == BIG_ENDIAN)) &&
                  array->x_stride == channels && (channels == 1 || array->channel_stride == 1);
    const uint8_t *data = reader->file.data + array->offset;
    bool borrows = reader->may_borrow && native && !array->bottom_up &&
                   array->y_stride == array->width * channels && (uintptr_t)data % array->size == 0;
    if (borrows) {
        *reader->image =
            (Image){(int)array->width, (int)array->height, array->channels, type, (void *)data};
    } else if (!reader_allocate(reader, array->width, array->height, array->channels, type)) {
        return false;
    }
    reader->tags->integers = array->kind != 'f';
    for (size_t y = 0; y < array->height && !borrows; y++) {
        const uint8_t *in = data + y * array->y_stride * array->size;
        void *out = image_row(reader->image, array->bottom_up ? array->height - 1 - y : y);
        if (native) {
            memcpy(out, in, image_row_bytes(reader->image));
        } else {
            convert_row(array, in, type, out);
        }
    }
    return true;
}
