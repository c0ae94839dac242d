#include <avif/avif.h>

#include "base/memory.h"
#include "image/reader.h"

static void destroy_decoder(void *decoder) {
    avifDecoderDestroy(decoder);
}

// The container turns the image anticlockwise and then mirrors it; EXIF has one number for both.
static int orientation_of(const avifImage *image) {
    static const int orientations[][4] = {{1, 8, 3, 6}, {4, 5, 2, 7}, {2, 7, 4, 5}};
    uint8_t axis = 0; // the box's only member, whose name differs between libavif's versions
    memcpy(&axis, &image->imir, sizeof axis);
    size_t mirror = image->transformFlags & AVIF_TRANSFORM_IMIR ? 1 + axis % 2 : 0;
    return orientations[mirror]
                       [image->transformFlags & AVIF_TRANSFORM_IROT ? image->irot.angle % 4 : 0];
}

static bool accept(const Reader *reader, avifResult result) {
    if (result == AVIF_RESULT_TRUNCATED_DATA) {
        return FAIL_TRUNCATED(reader);
    }
    return result == AVIF_RESULT_OK || FAIL_DAMAGED(reader, avifResultToString(result));
}

bool read_avif(const Reader *reader) {
    avifDecoder *decoder = memory_require(avifDecoderCreate());
    arena_defer(reader->scratch, destroy_decoder, decoder);
    decoder->strictFlags =
        AVIF_STRICT_DISABLED; // older encoders leave out boxes, as browsers allow
    if (reader->limits.pixels < decoder->imageSizeLimit) {
        // The coded frame need not be as small as the container says.
        decoder->imageSizeLimit = (uint32_t)reader->limits.pixels;
    }
    avifResult parsed = avifDecoderSetIOMemory(decoder, reader->file.data, reader->file.size);
    parsed = parsed == AVIF_RESULT_OK ? avifDecoderParse(decoder) : parsed;
    if (parsed == AVIF_RESULT_BMFF_PARSE_FAILED && strstr(decoder->diag.error, "too large")) {
        return FAIL(reader->error, ERROR_INVALID, "the image is past the limit of %u pixels",
                    decoder->imageSizeLimit);
    }
    if (!accept(reader, parsed) ||
        !reader_check_size(reader, decoder->image->width, decoder->image->height) ||
        !accept(reader, avifDecoderNextImage(decoder))) {
        return false;
    }
    const avifImage *coded = decoder->image;
    bool is_deep = coded->depth > 8;
    if (!reader_allocate(reader, coded->width, coded->height, 4,
                         is_deep ? SAMPLE_U16 : SAMPLE_U8)) {
        return false;
    }
    reader->tags->orientation = orientation_of(coded);
    avifRGBImage rgb;
    avifRGBImageSetDefaults(&rgb, coded);
    rgb.depth = is_deep ? 16 : 8;
    rgb.pixels = reader->image->pixels;
    rgb.rowBytes = (uint32_t)image_row_bytes(reader->image);
    return accept(reader, avifImageYUVToRGB(coded, &rgb));
}
