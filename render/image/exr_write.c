// Scan lines of 32-bit floats, through OpenEXR's C library.
#include <openexr.h>
#include <sys/param.h>

#include "image/writer.h"

enum { HEADER_ROOM = 4096, CHUNK_OVERHEAD = 16 };

typedef struct Sink {
    uint8_t *data;
    size_t size, capacity;
} Sink;

static int64_t put_bytes(exr_const_context_t context, void *data, const void *bytes, uint64_t size,
                         uint64_t offset, exr_stream_error_func_ptr_t on_error) {
    (void)context;
    (void)on_error;
    Sink *sink = data;
    if (offset + size > sink->capacity) {
        return -1;
    }
    memcpy(sink->data + offset, bytes, size);
    sink->size = MAX(sink->size, offset + size);
    return (int64_t)size;
}

static bool write_header(exr_context_t file, const Image *image, const char *names,
                         Compression compression) {
    int part = 0;
    bool good = !exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part) &&
                !exr_initialize_required_attr_simple(
                    file, part, image->width, image->height,
                    compression == COMPRESSION_SMALL ? EXR_COMPRESSION_ZIP : EXR_COMPRESSION_NONE);
    for (const char *name = names; good && *name; name++) {
        good = !exr_add_channel(file, part, (char[]){*name, 0}, EXR_PIXEL_FLOAT,
                                EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    }
    return good && !exr_write_header(file);
}

// The library sorts the channels by name.
static void point_at_row(exr_encode_pipeline_t *encoder, const Image *image, const char *names,
                         int y) {
    for (int i = 0; i < encoder->channel_count; i++) {
        exr_coding_channel_info_t *channel = &encoder->channels[i];
        size_t index = (size_t)(strchr(names, channel->channel_name[0]) - names);
        channel->encode_from_ptr = (uint8_t *)image_row(image, (size_t)y) + index * sizeof(float);
        channel->user_pixel_stride = image->channels * (int)sizeof(float);
        channel->user_line_stride = (int)image_row_bytes(image);
    }
}

static bool write_rows(exr_context_t file, const Image *image, const char *names) {
    exr_encode_pipeline_t encoder = {0};
    int32_t rows = 1;
    bool good = !exr_get_scanlines_per_chunk(file, 0, &rows);
    for (int y = 0; good && y < image->height; y += rows) {
        exr_chunk_info_t chunk;
        good = !exr_write_scanline_chunk_info(file, 0, y, &chunk) &&
               !(y ? exr_encoding_update : exr_encoding_initialize)(file, 0, &chunk, &encoder);
        if (good) {
            point_at_row(&encoder, image, names, y);
            good = !exr_encoding_choose_default_routines(file, 0, &encoder) &&
                   !exr_encoding_run(file, 0, &encoder);
        }
    }
    exr_encoding_destroy(file, &encoder);
    return good;
}

bool write_exr(const Image *image, int channels, Compression compression, Arena *arena,
               Bytes *bytes, Error *error) {
    const char *names = channels == 1 ? "Y" : channels == 3 ? "RGB" : "RGBA";
    Sink sink = {.capacity = HEADER_ROOM + (size_t)image->height * CHUNK_OVERHEAD +
                             image_area(image) * (size_t)channels * sizeof(float)};
    sink.data = arena_alloc_raw(arena, sink.capacity, 1);
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = &sink;
    settings.write_fn = put_bytes;
    exr_context_t file = NULL;
    bool good = !exr_start_write(&file, "picture", EXR_WRITE_FILE_DIRECTLY, &settings) &&
                write_header(file, image, names, compression) && write_rows(file, image, names);
    good &= !exr_finish(&file);
    *bytes = (Bytes){sink.data, sink.size};
    return good || FAIL(error, ERROR_INTERNAL, "OpenEXR could not write the picture");
}
