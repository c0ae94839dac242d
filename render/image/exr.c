// OpenEXR's C library finds and decompresses the chunks. Its own unpacking is not used, because in
// version 3.1 it is fit only for reading every channel.
#include <ctype.h>
#include <math.h>
#include <openexr.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "image/array.h"

typedef struct Exr {
    const Reader *reader;
    exr_context_t context;
    int part;
    const exr_attr_chlist_t *stored; // the part's channels
    int count, selected[4];          // the stored channels that make up the image
    size_t left, top;                // of the chunk being decoded
    char message[200];               // the library's first complaint
} Exr;

static int64_t take_bytes(exr_const_context_t context, void *data, void *out, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t on_error) {
    (void)context;
    (void)on_error;
    Bytes file = ((const Exr *)data)->reader->file;
    offset = offset < file.size ? offset : file.size;
    size = size < file.size - offset ? size : file.size - offset;
    memcpy(out, file.data + offset, size);
    return (int64_t)size;
}

static int64_t file_size(exr_const_context_t context, void *data) {
    (void)context;
    return (int64_t)((const Exr *)data)->reader->file.size;
}

static void note_error(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)code;
    Exr *exr = NULL;
    if (exr_get_user_data(context, (void **)&exr) == EXR_ERR_SUCCESS && !exr->message[0]) {
        (void)snprintf(exr->message, sizeof exr->message, "%s", message);
    }
}

static bool check(const Exr *exr, exr_result_t result) {
    return result == EXR_ERR_SUCCESS ||
           FAIL(exr->reader->error, ERROR_INVALID, "the EXR file is truncated or damaged: %s",
                exr->message[0] ? exr->message : exr_get_default_error_message(result));
}

// The channel of this name, or the first whose name ends in these dotted parts, or -1.
static int find_channel(const Exr *exr, const char *wanted) {
    for (int i = 0; i < exr->stored->num_channels; i++) {
        if (strcasecmp(exr->stored->entries[i].name.str, wanted) == 0) {
            return i;
        }
    }
    for (int i = 0; i < exr->stored->num_channels; i++) {
        for (const char *part = exr->stored->entries[i].name.str; part; part = strchr(part, '.')) {
            part += *part == '.';
            if (strcasecmp(part, wanted) == 0) {
                return i;
            }
        }
    }
    return -1;
}

// Whether the channel's layer also has an X, which makes its Z part of a vector.
static bool is_of_vector(const Exr *exr, int channel) {
    const exr_attr_string_t *name = &exr->stored->entries[channel].name;
    for (int i = 0; i < exr->stored->num_channels; i++) {
        const exr_attr_string_t *other = &exr->stored->entries[i].name;
        if (other->length == name->length &&
            toupper((uint8_t)other->str[name->length - 1]) == 'X' &&
            strncmp(other->str, name->str, (size_t)name->length - 1) == 0) {
            return true;
        }
    }
    return false;
}

// Blender names a depth pass's channel by the type of the socket that it was saved from.
static int find_depth(const Exr *exr) {
    static const char *const names[] = {"depth.Z", "depth.V", "depth.R", "depth.Y", "depth"};
    int found = -1;
    for (size_t i = 0; found < 0 && i < COUNT_OF(names); i++) {
        found = find_channel(exr, names[i]);
    }
    for (int i = 0; i < exr->stored->num_channels; i++) {
        const char *name = exr->stored->entries[i].name.str;
        const char *dot = strrchr(name, '.');
        if (strcasecmp(dot ? dot + 1 : name, "Z") == 0 && (found < 0 || !dot) &&
            !is_of_vector(exr, i)) {
            found = i;
        }
    }
    return found;
}

// The first part with a depth channel, or else the very first.
static bool select_part(Exr *exr) {
    int parts = 0;
    if (!check(exr, exr_get_count(exr->context, &parts))) {
        return false;
    }
    for (exr->part = 0; exr->part < parts; exr->part++) {
        if (exr_get_channels(exr->context, exr->part, &exr->stored) == EXR_ERR_SUCCESS &&
            find_depth(exr) >= 0) {
            return true;
        }
    }
    exr->part = 0;
    return check(exr, exr_get_channels(exr->context, exr->part, &exr->stored));
}

// A file with a depth channel is taken for a depth map, whatever else it has.
static bool select_channels(Exr *exr) {
    static const char *const choices[][4] = {{"R", "G", "B", "A"}, {"R", "G", "B"}, {"Y"}, {"R"}};
    exr->count = 1;
    exr->selected[0] = exr->stored->num_channels == 1 ? 0 : find_depth(exr);
    for (size_t i = 0; exr->selected[0] < 0 && i < COUNT_OF(choices); i++) {
        for (exr->count = 0; exr->count < 4 && choices[i][exr->count]; exr->count++) {
            exr->selected[exr->count] = find_channel(exr, choices[i][exr->count]);
            exr->selected[0] = exr->selected[exr->count] < 0 ? -1 : exr->selected[0];
        }
    }
    return exr->selected[0] >= 0 ||
           FAIL(exr->reader->error, ERROR_INVALID,
                "the EXR file has several channels, but none is named R, G, B, Y, Z or depth");
}

static bool check_kind(const Exr *exr, exr_storage_t storage, exr_compression_t compression) {
    bool plain = storage <= EXR_STORAGE_TILED && compression < EXR_COMPRESSION_DWAA;
    for (int i = 0; i < exr->stored->num_channels; i++) {
        plain &= exr->stored->entries[i].x_sampling == 1 && exr->stored->entries[i].y_sampling == 1;
    }
    return plain || FAIL(exr->reader->error, ERROR_INVALID,
                         "the EXR file has DWA compression, deep pixels or subsampled channels; "
                         "save it as a plain image with ZIP or PIZ compression");
}

// In a chunk, each row holds one channel after another.
static exr_result_t unpack(exr_decode_pipeline_t *pipeline) {
    const Exr *exr = pipeline->decoding_user_data;
    const uint8_t *in = pipeline->unpacked_buffer;
    size_t width = (size_t)pipeline->chunk.width;
    for (size_t y = 0; y < (size_t)pipeline->chunk.height; y++) {
        float *row = (float *)image_row(exr->reader->image, exr->top + y) + exr->left * exr->count;
        for (int i = 0; i < pipeline->channel_count; i++) {
            const exr_coding_channel_info_t *channel = &pipeline->channels[i];
            Array array = {.kind = channel->data_type == EXR_PIXEL_UINT ? 'u' : 'f',
                           .size = (size_t)channel->bytes_per_element};
            for (int c = 0; c < exr->count; c++) {
                for (size_t x = 0; exr->selected[c] == i && x < width; x++) {
                    row[x * exr->count + c] = array_number(&array, in + x * array.size);
                }
            }
            in += width * array.size;
        }
    }
    return EXR_ERR_SUCCESS;
}

static bool read_chunk(Exr *exr, const exr_chunk_info_t *chunk) {
    const Image *image = exr->reader->image;
    if (chunk->width <= 0 || exr->left + (size_t)chunk->width > (size_t)image->width ||
        chunk->height <= 0 || exr->top + (size_t)chunk->height > (size_t)image->height ||
        (chunk->compression == EXR_COMPRESSION_NONE &&
         chunk->packed_size != chunk->unpacked_size) ||
        !chunk->packed_size) {
        return check(exr, EXR_ERR_CORRUPT_CHUNK);
    }
    exr_decode_pipeline_t pipeline = EXR_DECODE_PIPELINE_INITIALIZER;
    bool ok = check(exr, exr_decoding_initialize(exr->context, exr->part, chunk, &pipeline)) &&
              check(exr, exr_decoding_choose_default_routines(exr->context, exr->part, &pipeline));
    pipeline.decoding_user_data = exr;
    pipeline.unpack_and_convert_fn = unpack;
    ok = ok && check(exr, exr_decoding_run(exr->context, exr->part, &pipeline));
    exr_decoding_destroy(exr->context, &pipeline);
    return ok;
}

static bool read_chunks(Exr *exr, bool tiled, int first_row) {
    const Image *image = exr->reader->image;
    exr_chunk_info_t chunk = {0};
    exr->top = 0;
    for (int down = 0; exr->top < (size_t)image->height; down++) {
        exr->left = 0;
        for (int across = 0; exr->left < (size_t)image->width; across++) {
            exr_result_t found =
                tiled
                    ? exr_read_tile_chunk_info(exr->context, exr->part, across, down, 0, 0, &chunk)
                    : exr_read_scanline_chunk_info(exr->context, exr->part,
                                                   first_row + (int)exr->top, &chunk);
            if (!check(exr, found) || !read_chunk(exr, &chunk)) {
                return false;
            }
            exr->left += (size_t)chunk.width;
        }
        exr->top += (size_t)chunk.height;
    }
    return true;
}

static size_t side_of(int32_t first, int32_t last) {
    return (size_t)((int64_t)last - first + 1);
}

// The picture is the display window. The stored pixels may cover less of it, after a border render,
// or more, with overscan. What they leave out is a hole in a depth map, and otherwise zero.
static bool fit_to_display(const Exr *exr, exr_attr_box2i_t data) {
    exr_attr_box2i_t shown;
    if (!check(exr, exr_get_display_window(exr->context, exr->part, &shown))) {
        return false;
    }
    if (memcmp(&shown, &data, sizeof data) == 0) {
        return true;
    }
    const Image *image = exr->reader->image;
    Image stored = *image;
    bool integers = exr->reader->tags->integers;
    if (!reader_allocate(exr->reader, side_of(shown.min.x, shown.max.x),
                         side_of(shown.min.y, shown.max.y), exr->count, SAMPLE_F32)) {
        return false;
    }
    exr->reader->tags->integers = integers;
    float missing = find_depth(exr) >= 0 ? NAN : 0;
    float *out = image->pixels;
    for (int64_t y = shown.min.y; y <= shown.max.y; y++) {
        for (int64_t x = shown.min.x; x <= shown.max.x; x++) {
            bool inside = x >= data.min.x && x <= data.max.x && y >= data.min.y && y <= data.max.y;
            size_t at = inside ? (size_t)((y - data.min.y) * stored.width + x - data.min.x) : 0;
            for (int c = 0; c < exr->count; c++) {
                *out++ = inside ? image_sample(&stored, at * exr->count + c) : missing;
            }
        }
    }
    return true;
}

static bool read_part(Exr *exr) {
    exr_storage_t storage = EXR_STORAGE_SCANLINE;
    exr_compression_t compression = EXR_COMPRESSION_NONE;
    exr_attr_box2i_t window;
    if (!check(exr, exr_get_storage(exr->context, exr->part, &storage)) ||
        !check(exr, exr_get_compression(exr->context, exr->part, &compression)) ||
        !check(exr, exr_get_data_window(exr->context, exr->part, &window)) ||
        !check_kind(exr, storage, compression) || !select_channels(exr) ||
        !reader_allocate(exr->reader, side_of(window.min.x, window.max.x),
                         side_of(window.min.y, window.max.y), exr->count, SAMPLE_F32)) {
        return false;
    }
    exr->reader->tags->integers =
        exr->stored->entries[exr->selected[0]].pixel_type == EXR_PIXEL_UINT;
    return read_chunks(exr, storage == EXR_STORAGE_TILED, window.min.y) &&
           fit_to_display(exr, window);
}

bool read_exr(const Reader *reader) {
    Exr exr = {.reader = reader};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &exr;
    setup.read_fn = take_bytes;
    setup.size_fn = file_size;
    setup.error_handler_fn = note_error;
    bool ok = check(&exr, exr_start_read(&exr.context, "EXR", &setup)) && select_part(&exr) &&
              read_part(&exr);
    exr_finish(&exr.context);
    return ok;
}
