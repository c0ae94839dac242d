// libpng reads every kind of PNG. The rows of the plain kind that cameras and data sets write go
// through libdeflate and vector filters instead, which is about three times as fast.
#include <endian.h>
#include <libdeflate.h>
#include <png.h>

#include "base/memory.h"
#include "image/png_filter.h"
#include "image/reader.h"

enum { SIGNATURE_BYTES = 8, CHUNK_OVERHEAD = 12 };

typedef struct Source {
    const Reader *reader;
    size_t offset;
} Source;

static void take_bytes(png_structp png, png_bytep out, size_t size) {
    Source *source = png_get_io_ptr(png);
    if (size > source->reader->file.size - source->offset) {
        (void)FAIL_TRUNCATED(source->reader);
        png_longjmp(png, 1);
    }
    memcpy(out, source->reader->file.data + source->offset, size);
    source->offset += size;
}

static void on_error(png_structp png, png_const_charp message) {
    const Source *source = png_get_error_ptr(png);
    (void)FAIL_DAMAGED(source->reader, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

// Joins the intact IDAT chunks, and notes the orientation wherever it is.
static Bytes gather_chunks(const Reader *reader, bool join) {
    Bytes file = reader->file;
    uint8_t *joined = arena_alloc_raw(reader->scratch, join ? file.size : 0, 1);
    size_t size = 0;
    for (size_t at = SIGNATURE_BYTES; file.size - at >= CHUNK_OVERHEAD;) {
        size_t length = png_get_uint_32(file.data + at);
        const uint8_t *type = file.data + at + 4;
        if (length > file.size - at - CHUNK_OVERHEAD) {
            break;
        }
        if (join && memcmp(type, "IDAT", 4) == 0 &&
            libdeflate_crc32(0, type, 4 + length) == png_get_uint_32(type + 4 + length)) {
            memcpy(joined + size, type + 4, length);
            size += length;
        } else if (memcmp(type, "eXIf", 4) == 0) {
            reader_take_exif(reader, (Bytes){type + 4, length});
        }
        at += CHUNK_OVERHEAD + length;
    }
    return (Bytes){joined, size};
}

// False if anything is amiss, which libpng then forgives or names.
static bool read_plain_rows(const Reader *reader, Bytes compressed) {
    const Image *image = reader->image;
    size_t size = image_row_bytes(image);
    size_t total = (size + 1) * (size_t)image->height;
    uint8_t *filtered = arena_alloc_raw(reader->scratch, total + FILTER_SLACK, 1);
    struct libdeflate_decompressor *inflater = memory_require(libdeflate_alloc_decompressor());
    bool ok = libdeflate_zlib_decompress(inflater, compressed.data, compressed.size, filtered,
                                         total, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);

    uint8_t *rows[2] = {arena_alloc(reader->scratch, size + FILTER_SLACK, 1),
                        arena_alloc(reader->scratch, size + FILTER_SLACK, 1)};
    for (size_t y = 0; ok && y < (size_t)image->height; y++) {
        uint8_t *row = rows[y % 2];
        ok = png_unfilter(filtered + y * (size + 1), rows[1 - y % 2], size, size / image->width,
                          row);
        memcpy(image_row(image, y), row, size);
    }
    return ok;
}

static void read_any_rows(png_structp png, int passes, const Image *image) {
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < (size_t)image->height; y++) {
            png_read_row(png, image_row(image, y), NULL);
        }
    }
}

static void take_profile(const Reader *reader, png_structp png, png_infop info) {
    png_charp name = NULL;
    int compression = 0;
    png_bytep profile = NULL;
    png_uint_32 size = 0;
    if (png_get_iCCP(png, info, &name, &compression, &profile, &size)) {
        reader_take_profile(reader, (Bytes){profile, size});
    }
}

static bool read_picture(const Reader *reader, png_structp png, png_infop info) {
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "iCCP", 1);
    png_read_info(png, info);
    take_profile(reader, png, info);
    size_t width = png_get_image_width(png, info);
    size_t height = png_get_image_height(png, info);
    if (!reader_check_size(reader, width, height)) {
        return false;
    }
    size_t stored_row_bytes = png_get_rowbytes(png, info);
    bool whole_bytes = png_get_bit_depth(png, info) >= 8;
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    SampleType type = png_get_bit_depth(png, info) == 16 ? SAMPLE_U16 : SAMPLE_U8;
    if (!reader_allocate(reader, width, height, png_get_channels(png, info), type)) {
        return false;
    }

    const Image *image = reader->image;
    bool plain = passes == 1 && whole_bytes && stored_row_bytes == image_row_bytes(image);
    Bytes compressed = gather_chunks(reader, plain);
    if (!plain || !read_plain_rows(reader, compressed)) {
        read_any_rows(png, passes, image);
    }
    if (type == SAMPLE_U16) {
        uint16_t *samples = image->pixels;
        for (size_t i = 0, count = image_area(image) * image->channels; i < count; i++) {
            samples[i] = be16toh(samples[i]);
        }
    }
    return true;
}

static bool read_guarded(const Reader *reader, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    return read_picture(reader, png, info);
}

bool read_png(const Reader *reader) {
    Source source = {.reader = reader};
    png_structp png = memory_require(
        png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning));
    png_infop info = memory_require(png_create_info_struct(png));
    png_set_read_fn(png, &source, take_bytes);
    bool ok = read_guarded(reader, png, info);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}
