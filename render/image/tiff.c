// TIFF through libtiff. Grey and RGB samples are taken as they are stored, whatever their type,
// because they may be depth. Palettes, inks and the rest go through libtiff's 8-bit conversion.
#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <tiffio.h>

#include "base/memory.h"
#include "image/array.h"

enum { MOST_SAMPLES = 8, MESSAGE_ROOM = 1024, USUAL_TILE_SIDE = 1024 };

typedef struct Tiff {
    const Reader *reader;
    TIFF *file;
    uint64_t offset;
    char message[MESSAGE_ROOM]; // the library's first complaint
    uint32_t width, height;
    uint16_t samples, bits, format, photometric, planes, orientation;
} Tiff;

static tmsize_t take_bytes(thandle_t handle, void *out, tmsize_t wanted) {
    Tiff *tiff = handle;
    Bytes file = tiff->reader->file;
    uint64_t start = tiff->offset < file.size ? tiff->offset : file.size;
    size_t size = (size_t)wanted < file.size - start ? (size_t)wanted : file.size - start;
    memcpy(out, file.data + start, size);
    tiff->offset += size;
    return (tmsize_t)size;
}

static toff_t file_size(thandle_t handle) {
    return ((const Tiff *)handle)->reader->file.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    Tiff *tiff = handle;
    uint64_t base = whence == SEEK_END ? file_size(handle) : tiff->offset;
    tiff->offset = whence == SEEK_SET ? offset : base + offset;
    return tiff->offset;
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

// With no handle it is a warning, which is dropped.
__attribute__((format(printf, 4, 0))) static int
note_error(TIFF *file, void *handle, const char *module, const char *format, va_list arguments) {
    (void)file;
    (void)module;
    Tiff *tiff = handle;
    if (tiff && !tiff->message[0]) {
        (void)vsnprintf(tiff->message, sizeof tiff->message, format, arguments);
    }
    return 1;
}

static bool refuse(const Tiff *tiff) {
    return FAIL(tiff->reader->error, ERROR_INVALID,
                "the TIFF file is truncated, damaged or of a rare kind: %s",
                tiff->message[0] ? tiff->message : "its pixels cannot be decoded");
}

static bool read_converted(Tiff *tiff) {
    if (!TIFFRGBAImageOK(tiff->file, tiff->message)) {
        return refuse(tiff);
    }
    if (!reader_allocate(tiff->reader, tiff->width, tiff->height, 4, SAMPLE_U8)) {
        return false;
    }
    uint32_t *pixels = tiff->reader->image->pixels;
    if (!TIFFReadRGBAImageOriented(tiff->file, tiff->width, tiff->height, pixels, tiff->orientation,
                                   1)) {
        return refuse(tiff);
    }
    for (size_t i = 0, count = image_area(tiff->reader->image); i < count; i++) {
        pixels[i] = htole32(pixels[i]);
    }
    return true;
}

// The size of a tile or a strip.
static void measure_block(const Tiff *tiff, uint32_t *width, uint32_t *height) {
    *width = tiff->width;
    if (TIFFIsTiled(tiff->file)) {
        TIFFGetField(tiff->file, TIFFTAG_TILEWIDTH, width);
        TIFFGetField(tiff->file, TIFFTAG_TILELENGTH, height);
    } else {
        TIFFGetFieldDefaulted(tiff->file, TIFFTAG_ROWSPERSTRIP, height);
        *height = *height < tiff->height ? *height : tiff->height;
    }
}

// Decodes the tiles or strips of one plane into rows of `pixel_size` bytes a pixel.
static bool read_plane(const Tiff *tiff, uint16_t plane, size_t pixel_size, uint8_t *out) {
    uint32_t width = 0;
    uint32_t height = 0;
    measure_block(tiff, &width, &height);
    size_t block_row = width * pixel_size;
    uint8_t *block = arena_alloc_raw(tiff->reader->scratch, height, block_row);
    for (uint32_t y = 0; y < tiff->height; y += height) {
        size_t rows = (size_t)fmin(height, tiff->height - y);
        tmsize_t size = (tmsize_t)(rows * block_row);
        for (uint32_t x = 0; x < tiff->width; x += width) {
            TIFF *file = tiff->file;
            if ((TIFFIsTiled(file)
                     ? TIFFReadEncodedTile(file, TIFFComputeTile(file, x, y, 0, plane), block, size)
                     : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, y, plane), block, size)) !=
                size) {
                return refuse(tiff);
            }
            for (size_t row = 0; row < rows; row++) {
                memcpy(out + ((y + row) * tiff->width + x) * pixel_size, block + row * block_row,
                       (size_t)fmin(width, tiff->width - x) * pixel_size);
            }
        }
    }
    return true;
}

static void unpremultiply(const Image *image) {
    size_t channels = (size_t)image->channels;
    float white = sample_white(image->type);
    for (size_t i = 0, count = image_area(image) * channels; i < count; i++) {
        float alpha = image_sample(image, i - i % channels + channels - 1);
        if (i % channels == channels - 1 || !(alpha > 0)) {
            continue;
        }
        float value = image_sample(image, i) * white / alpha;
        if (image->type == SAMPLE_F32) {
            ((float *)image->pixels)[i] = value;
        } else if (image->type == SAMPLE_U16) {
            ((uint16_t *)image->pixels)[i] = (uint16_t)fminf(value + 0.5F, white);
        } else {
            ((uint8_t *)image->pixels)[i] = (uint8_t)fminf(value + 0.5F, white);
        }
    }
}

static bool read_stored(const Tiff *tiff) {
    uint16_t extras = 0;
    const uint16_t *meanings = NULL;
    TIFFGetFieldDefaulted(tiff->file, TIFFTAG_EXTRASAMPLES, &extras, &meanings);
    int colors = tiff->samples - extras >= 3 || tiff->photometric == PHOTOMETRIC_RGB ? 3 : 1;
    // OpenCV writes alpha without saying so.
    uint16_t extra = extras ? meanings[0] : EXTRASAMPLE_UNASSALPHA;
    bool alpha = tiff->samples > colors && (extra != EXTRASAMPLE_UNSPECIFIED || colors == 3);
    bool planar = tiff->planes == PLANARCONFIG_SEPARATE;
    size_t area = (size_t)tiff->width * tiff->height;
    Array array = {.width = tiff->width,
                   .height = tiff->height,
                   .channels = (int)fmin(colors + alpha, tiff->samples),
                   .kind = tiff->format == SAMPLEFORMAT_INT ? 'i' : 'u',
                   .size = tiff->bits / 8,
                   .big_endian = BYTE_ORDER == BIG_ENDIAN,
                   .x_stride = planar ? 1 : tiff->samples,
                   .channel_stride = planar ? area : 1};
    array.y_stride = array.x_stride * tiff->width;
    if (tiff->format == SAMPLEFORMAT_IEEEFP) {
        array.kind = 'f';
    }
    uint8_t *numbers = arena_alloc_raw(tiff->reader->scratch, area * tiff->samples, array.size);
    for (int plane = 0; plane < (planar ? array.channels : 1); plane++) {
        if (!read_plane(tiff, (uint16_t)plane, array.x_stride * array.size,
                        numbers + plane * area * array.size)) {
            return false;
        }
    }
    Reader unpacked = *tiff->reader;
    unpacked.may_borrow = false;
    unpacked.file = (Bytes){numbers, area * tiff->samples * array.size};
    bool ok = read_array(&unpacked, &array);
    if (ok && alpha && extra == EXTRASAMPLE_ASSOCALPHA) {
        unpremultiply(unpacked.image);
    }
    return ok;
}

static bool check_blocks(const Tiff *tiff) {
    uint32_t width = 0;
    uint32_t height = 0;
    measure_block(tiff, &width, &height);
    return (width && height && width <= 2.0 * tiff->width + USUAL_TILE_SIDE &&
            height <= 2.0 * tiff->height + USUAL_TILE_SIDE) ||
           FAIL_DAMAGED(tiff->reader, "its tiles do not fit its size");
}

static bool read_first_page(Tiff *tiff) {
    TIFF *file = tiff->file;
    TIFFGetField(file, TIFFTAG_IMAGEWIDTH, &tiff->width);
    TIFFGetField(file, TIFFTAG_IMAGELENGTH, &tiff->height);
    TIFFGetField(file, TIFFTAG_PHOTOMETRIC, &tiff->photometric);
    TIFFGetFieldDefaulted(file, TIFFTAG_SAMPLESPERPIXEL, &tiff->samples);
    TIFFGetFieldDefaulted(file, TIFFTAG_BITSPERSAMPLE, &tiff->bits);
    TIFFGetFieldDefaulted(file, TIFFTAG_SAMPLEFORMAT, &tiff->format);
    TIFFGetFieldDefaulted(file, TIFFTAG_PLANARCONFIG, &tiff->planes);
    TIFFGetFieldDefaulted(file, TIFFTAG_ORIENTATION, &tiff->orientation);
    tiff->reader->tags->orientation = tiff->orientation;
    uint32_t size = 0;
    const void *profile = NULL;
    if (TIFFGetField(file, TIFFTAG_ICCPROFILE, &size, &profile)) {
        reader_take_profile(tiff->reader, (Bytes){profile, size});
    }
    bool floats = tiff->format == SAMPLEFORMAT_IEEEFP;
    bool whole_bytes =
        (tiff->bits == 8 && !floats) || tiff->bits == 16 || tiff->bits == 32 || tiff->bits == 64;
    bool plain = tiff->photometric == PHOTOMETRIC_MINISBLACK ||
                 tiff->photometric == PHOTOMETRIC_RGB ||
                 (tiff->photometric == PHOTOMETRIC_MINISWHITE && floats);
    return reader_check_size(tiff->reader, tiff->width, tiff->height) && check_blocks(tiff) &&
           (tiff->samples <= MOST_SAMPLES ||
            FAIL(tiff->reader->error, ERROR_INVALID,
                 "the TIFF file has %d samples a pixel, past the limit of %d", tiff->samples,
                 MOST_SAMPLES)) &&
           (plain && whole_bytes ? read_stored(tiff) : read_converted(tiff));
}

bool read_tiff(const Reader *reader) {
    Tiff tiff = {.reader = reader, .photometric = PHOTOMETRIC_MINISBLACK};
    TIFFOpenOptions *options = memory_require(TIFFOpenOptionsAlloc());
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_error, &tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_error, NULL);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, INT32_MAX / 2);
    // The write function is never called, but must be given.
    tiff.file = TIFFClientOpenExt("TIFF", "rm", &tiff, take_bytes, take_bytes, seek, close_nothing,
                                  file_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!tiff.file) {
        return refuse(&tiff);
    }
    bool ok = read_first_page(&tiff);
    TIFFClose(tiff.file);
    return ok;
}
