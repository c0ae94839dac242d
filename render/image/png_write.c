// libpng writes the chunks. The rows are compressed here, because zlib would take most of a
// request's time.
#include <libdeflate.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "image/deflate.h"
#include "image/png_filter.h"
#include "image/writer.h"

enum {
    BAND_BYTES = 192 * 1024, // with its compressor's tables, a band stays in a core's cache
    SMALL_LEVEL = 7,
    CHUNK_OVERHEAD = 12,
    HEADER_ROOM = 256 // for everything but the bands
};

// Rows that are compressed by themselves, and become one IDAT chunk.
typedef struct Band {
    uint8_t *data; // from the heap
    size_t size;
    uint32_t adler; // of the filtered rows
    size_t filtered_size;
} Band;

typedef struct Rows {
    const Image *image;
    int channels;
    size_t step, size; // bytes of a pixel, and of a filtered row
    const uint8_t *zeros;
    size_t per_band, band_count;
    Band *bands;
} Rows;

// Up or Sub: the two that are one subtraction.
static void filter_row(const Rows *rows, size_t y, Filter filter, uint8_t *out) {
    Image part = *rows->image;
    const uint8_t *row = image_row(&part, y);
    *out++ = (uint8_t)filter;
    if (filter == FILTER_UP) {
        png_pack_difference(&part, rows->channels, row, y ? image_row(&part, y - 1) : rows->zeros,
                            out);
        return;
    }
    part.width = 1;
    const uint8_t *second = row + image_row_bytes(&part);
    png_pack_difference(&part, rows->channels, row, rows->zeros, out);
    part.width = rows->image->width - 1;
    png_pack_difference(&part, rows->channels, second, row, out + rows->step);
}

// One row speaks for its band. Up leaves longer repeats, so Sub must be clearly better.
static Filter choose_filter(const Rows *rows, size_t y, uint8_t *trial) {
    filter_row(rows, y, FILTER_UP, trial);
    size_t up = png_filter_cost(trial, rows->size);
    filter_row(rows, y, FILTER_SUB, trial);
    return png_filter_cost(trial, rows->size) < up - up / 8 ? FILTER_SUB : FILTER_UP;
}

static void compress_band(void *context, size_t index) {
    static const uint8_t zlib_header[] = {0x78, 0x01};
    const Rows *rows = context;
    const Image *image = rows->image;
    bool last = index + 1 == rows->band_count;
    size_t first_row = index * rows->per_band;
    size_t end_row = last ? (size_t)image->height : first_row + rows->per_band;
    size_t size = (end_row - first_row) * rows->size;
    uint8_t *filtered = memory_resize(NULL, 1, size + FILTER_SLACK + deflate_piece_bound(size));
    Filter filter = choose_filter(rows, (first_row + end_row) / 2, filtered);
    for (size_t y = first_row; y < end_row; y++) {
        filter_row(rows, y, filter, filtered + (y - first_row) * rows->size);
    }

    uint8_t *piece = filtered + size;
    size_t piece_size =
        (size_t)(deflate_piece((Bytes){filtered, size}, rows->step, last, piece) - piece);

    // The first band starts with the stream's header, and the last gets its checksum.
    size_t lead = index ? 0 : sizeof zlib_header;
    uint8_t *data = memory_resize(NULL, 1, lead + piece_size + sizeof(uint32_t));
    memcpy(mempcpy(data, zlib_header, lead), piece, piece_size);
    rows->bands[index] = (Band){.data = data,
                                .size = lead + piece_size,
                                .adler = libdeflate_adler32(1, filtered, size),
                                .filtered_size = size};
    free(filtered);
}

static void compress_fast(Rows *rows, Arena *scratch) {
    rows->per_band = BAND_BYTES / rows->size + 1;
    rows->band_count = ((size_t)rows->image->height + rows->per_band - 1) / rows->per_band;
    rows->bands = ARENA_NEW(scratch, Band, rows->band_count);
    parallel_for(rows->band_count, compress_band, rows);
    uLong adler = 1;
    for (size_t i = 0; i < rows->band_count; i++) {
        adler = adler32_combine(adler, rows->bands[i].adler, (z_off_t)rows->bands[i].filtered_size);
    }
    Band *last = &rows->bands[rows->band_count - 1];
    png_save_uint_32(last->data + last->size, (png_uint_32)adler);
    last->size += sizeof(uint32_t);
}

static void compress_small(Rows *rows, Arena *scratch) {
    const Image *image = rows->image;
    size_t step = rows->step;
    size_t total = rows->size * (size_t)image->height;
    uint8_t *filtered = arena_alloc_raw(scratch, total, 1);
    uint8_t *packed[3];
    for (size_t i = 0; i < COUNT_OF(packed); i++) {
        packed[i] = ARENA_NEW(scratch, uint8_t, step + rows->size + FILTER_SLACK) + step;
    }
    for (size_t y = 0; y < (size_t)image->height; y++) {
        png_pack_difference(image, rows->channels, image_row(image, y), rows->zeros, packed[y % 2]);
        png_filter_best(packed[y % 2], packed[1 - y % 2], rows->size - 1, step, packed[2],
                        filtered + y * rows->size);
    }
    struct libdeflate_compressor *compressor =
        memory_require(libdeflate_alloc_compressor(SMALL_LEVEL));
    size_t room = libdeflate_zlib_compress_bound(compressor, total);
    rows->band_count = 1;
    rows->bands = ARENA_NEW(scratch, Band, 1);
    rows->bands->data = memory_resize(NULL, room, 1);
    rows->bands->size =
        libdeflate_zlib_compress(compressor, filtered, total, rows->bands->data, room);
    libdeflate_free_compressor(compressor);
}

static void append(png_structp png, png_bytep data, size_t size) {
    uint8_t **end = png_get_io_ptr(png);
    *end = mempcpy(*end, data, size);
}

static void write_header(png_structp png, png_infop info, const Rows *rows, double scale,
                         Arena *scratch) {
    static const int color_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                      PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    const Image *image = rows->image;
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height,
                 8 * (int)sample_size(image->type), color_types[rows->channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (scale > 0) {
        png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE,
                         .key = "Brume-Scale",
                         .text = arena_printf(scratch, "%.15g", scale)};
        png_set_text(png, info, &text, 1);
    } else {
        png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    }
    png_write_info(png, info);
}

Bytes write_png(const Image *image, int channels, Compression compression, double scale,
                Arena *arena) {
    Arena scratch = {0};
    Rows rows = {.image = image,
                 .channels = channels,
                 .step = (size_t)channels * sample_size(image->type),
                 .size = 1 + (size_t)image->width * (size_t)channels * sample_size(image->type),
                 .zeros = arena_alloc(&scratch, image_row_bytes(image), 1)};
    if (compression == COMPRESSION_SMALL) {
        compress_small(&rows, &scratch);
    } else {
        compress_fast(&rows, &scratch);
    }
    size_t room = HEADER_ROOM;
    for (size_t i = 0; i < rows.band_count; i++) {
        room += CHUNK_OVERHEAD + rows.bands[i].size;
    }
    uint8_t *start = arena_alloc_raw(arena, room, 1);
    uint8_t *end = start;

    png_structp png =
        memory_require(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = memory_require(png_create_info_struct(png));
    png_set_write_fn(png, (void *)&end, append, NULL);
    write_header(png, info, &rows, scale, &scratch);
    for (size_t i = 0; i < rows.band_count; i++) {
        png_write_chunk(png, (png_const_bytep) "IDAT", rows.bands[i].data, rows.bands[i].size);
        free(rows.bands[i].data);
    }
    png_write_chunk(png, (png_const_bytep) "IEND", NULL, 0);
    png_destroy_write_struct(&png, &info);
    arena_free(&scratch);
    return (Bytes){start, (size_t)(end - start)};
}
