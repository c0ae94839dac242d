// OpenEXR through tinyexr.
#include <strings.h>
#include <tinyexr.h>

#include "image/reader.h"

enum { MOST_STORED_CHANNELS = 64 };

// Which of a file's channels make up the image.
typedef struct Selection {
    int count;
    int channels[4];
} Selection;

static bool fail_with(const Reader *reader, const char *message) {
    error_set(reader->error, ERROR_INVALID,
              "the EXR file is truncated, damaged or of an unsupported kind (%s); Brume reads "
              "single-part files with no, RLE, ZIP or PIZ compression",
              message ? message : "no cause given");
    FreeEXRErrorMessage(message);
    return false;
}

// The first channel with this name in any layer, or -1.
static int find_channel(const EXRHeader *header, const char *wanted) {
    for (int i = 0; i < header->num_channels; i++) {
        const char *name = header->channels[i].name;
        const char *dot = strrchr(name, '.');
        if (strcasecmp(dot ? dot + 1 : name, wanted) == 0) {
            return i;
        }
    }
    return -1;
}

// A file with a depth channel is taken for a depth map, whatever else it has.
static Selection select_channels(const EXRHeader *header) {
    int depth = find_channel(header, "X") < 0 ? find_channel(header, "Z") : -1;
    if (depth < 0) {
        depth = find_channel(header, "depth");
    }
    Selection colors = {3, {0}};
    for (int c = 0; c < 4; c++) {
        colors.channels[c] = find_channel(header, (char[]){"RGBA"[c], '\0'});
    }
    if (depth >= 0) {
        return (Selection){1, {depth}};
    }
    if (colors.channels[0] >= 0 && colors.channels[1] >= 0 && colors.channels[2] >= 0) {
        colors.count += colors.channels[3] >= 0;
        return colors;
    }
    int grey = header->num_channels == 1 ? 0 : find_channel(header, "Y");
    return (Selection){grey >= 0, {grey}};
}

// Copies a tile, or the whole picture, from planes that are `stride` samples wide.
static void interleave(const EXRHeader *header, const Selection *selection, const EXRTile *tile,
                       size_t stride, const Image *image) {
    size_t left = (size_t)tile->offset_x * (size_t)header->tile_size_x;
    size_t top = (size_t)tile->offset_y * (size_t)header->tile_size_y;
    for (int c = 0; c < selection->count; c++) {
        const void *plane = tile->images[selection->channels[c]];
        bool whole = header->pixel_types[selection->channels[c]] == TINYEXR_PIXELTYPE_UINT;
        for (size_t y = 0; y < (size_t)tile->height && top + y < (size_t)image->height; y++) {
            float *out = image_row(image, top + y);
            for (size_t x = 0; x < (size_t)tile->width && left + x < (size_t)image->width; x++) {
                out[(left + x) * selection->count + c] =
                    whole ? (float)((const uint32_t *)plane)[y * stride + x]
                          : ((const float *)plane)[y * stride + x];
            }
        }
    }
}

static bool read_pixels(const Reader *reader, const EXRHeader *header) {
    Selection selection = select_channels(header);
    if (!selection.count || header->num_channels > MOST_STORED_CHANNELS) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the EXR file has %d channels; it needs R, G and B, or Z, or Y, or a single "
                    "one, among at most %d",
                    header->num_channels, MOST_STORED_CHANNELS);
    }
    const EXRBox2i *window = &header->data_window;
    if (!reader_allocate(reader, (size_t)((int64_t)window->max_x - window->min_x + 1),
                         (size_t)((int64_t)window->max_y - window->min_y + 1), selection.count,
                         SAMPLE_F32) ||
        (header->tiled &&
         !reader_check_size(reader, (size_t)header->tile_size_x, (size_t)header->tile_size_y))) {
        return false;
    }
    for (int i = 0; i < header->num_channels; i++) {
        if (header->pixel_types[i] == TINYEXR_PIXELTYPE_HALF) {
            header->requested_pixel_types[i] = TINYEXR_PIXELTYPE_FLOAT;
        }
    }
    reader->tags->integers = header->pixel_types[selection.channels[0]] == TINYEXR_PIXELTYPE_UINT;
    EXRImage stored;
    InitEXRImage(&stored);
    const char *message = NULL;
    if (LoadEXRImageFromMemory(&stored, header, reader->file.data, reader->file.size, &message)) {
        return fail_with(reader, message);
    }
    const Image *image = reader->image;
    memset(image->pixels, 0, image_row_bytes(image) * (size_t)image->height);
    for (int i = 0; i < stored.num_tiles; i++) {
        interleave(header, &selection, &stored.tiles[i], (size_t)header->tile_size_x, image);
    }
    if (stored.images) {
        EXRTile all = {.width = stored.width, .height = stored.height, .images = stored.images};
        interleave(header, &selection, &all, (size_t)stored.width, image);
    }
    FreeEXRImage(&stored);
    return true;
}

bool read_exr(const Reader *reader) {
    Bytes file = reader->file;
    EXRVersion version;
    if (ParseEXRVersionFromMemory(&version, file.data, file.size) || version.multipart ||
        version.non_image) {
        return fail_with(reader, NULL);
    }
    EXRHeader header;
    InitEXRHeader(&header);
    const char *message = NULL;
    bool ok = ParseEXRHeaderFromMemory(&header, &version, file.data, file.size, &message)
                  ? fail_with(reader, message)
                  : read_pixels(reader, &header);
    FreeEXRHeader(&header);
    return ok;
}
