#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>

#include "image/reader.h"
#include "image/writer.h"

// More effort takes several times as long, for files a few percent smaller.
enum { LOSSLESS_QUALITY = 100, LOSSY_EFFORT = 2, LOSSLESS_EFFORT = 1 };

static void take_tags(const Reader *reader) {
    WebPDemuxer *container = WebPDemux(&(WebPData){reader->file.data, reader->file.size});
    WebPChunkIterator chunk;
    if (container && WebPDemuxGetChunk(container, "EXIF", 1, &chunk)) {
        reader_take_exif(reader, (Bytes){chunk.chunk.bytes, chunk.chunk.size});
        WebPDemuxReleaseChunkIterator(&chunk);
    }
    if (container && WebPDemuxGetChunk(container, "ICCP", 1, &chunk)) {
        reader_take_profile(reader, (Bytes){chunk.chunk.bytes, chunk.chunk.size});
        WebPDemuxReleaseChunkIterator(&chunk);
    }
    WebPDemuxDelete(container);
}

static bool is_truncated(Bytes file) {
    size_t stated = 0;
    for (int i = 3; i >= 0; i--) {
        stated = stated << 8 | file.data[4 + i];
    }
    return file.size < stated + 8;
}

bool read_webp(const Reader *reader) {
    Bytes file = reader->file;
    if (is_truncated(file)) {
        return FAIL_TRUNCATED(reader);
    }
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK) {
        return FAIL_DAMAGED(reader, "its header is not valid");
    }
    if (features.has_animation) {
        return FAIL(reader->error, ERROR_INVALID, "the WebP file is an animation; give one frame");
    }
    if (!reader_allocate(reader, (size_t)features.width, (size_t)features.height, 4, SAMPLE_U8)) {
        return false;
    }
    const Image *image = reader->image;
    take_tags(reader);
    return WebPDecodeRGBAInto(file.data, file.size, image->pixels, 4 * image_area(image),
                              (int)image_row_bytes(image)) ||
           FAIL_DAMAGED(reader, "its pixels cannot be decoded");
}

static WebPConfig settings_for(const Output *output) {
    WebPConfig config;
    WebPConfigPreset(&config, WEBP_PRESET_DEFAULT, (float)output->quality);
    config.method = LOSSY_EFFORT;
    if (output->quality == LOSSLESS_QUALITY) {
        WebPConfigLosslessPreset(&config, LOSSLESS_EFFORT);
        config.exact = 1;
    }
    return config;
}

bool write_webp(const Image *image, int channels, const Output *output, Arena *arena, Bytes *file,
                Error *error) {
    if (image->width > WEBP_MAX_DIMENSION || image->height > WEBP_MAX_DIMENSION) {
        return FAIL(error, ERROR_INVALID, "WebP holds at most %d pixels along a side; use PNG",
                    WEBP_MAX_DIMENSION);
    }
    WebPConfig config = settings_for(output);
    WebPMemoryWriter memory;
    WebPMemoryWriterInit(&memory);
    WebPPicture picture = {.use_argb = config.lossless,
                           .width = image->width,
                           .height = image->height,
                           .writer = WebPMemoryWrite,
                           .custom_ptr = &memory};
    bool ok = (channels == 4 ? WebPPictureImportRGBA : WebPPictureImportRGBX)(
                  &picture, image->pixels, (int)image_row_bytes(image)) &&
              WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    arena_defer(arena, WebPFree, memory.mem);
    *file = (Bytes){memory.mem, memory.size};
    return ok || FAIL(error, ERROR_INVALID,
                      "the picture is too large for WebP at this quality (libwebp error %d)",
                      (int)picture.error_code);
}
