// JPEG through libjpeg-turbo's own interface, which unlike TurboJPEG tells harmless warnings from
// lost pixels.
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jerror.h>
#include <jpeglib.h>

#include "base/memory.h"
#include "image/reader.h"
#include "image/writer.h"

enum { EXIF_MARKER = JPEG_APP0 + 1, PROFILE_MARKER = JPEG_APP0 + 2, FULL_CHROMA_QUALITY = 90 };

typedef struct Escape {
    const Reader *reader;
    jmp_buf jump;
} Escape;

static void on_error(j_common_ptr jpeg) {
    Escape *escape = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    (void)(jpeg->err->msg_code == JWRN_JPEG_EOF ? FAIL_TRUNCATED(escape->reader)
                                                : FAIL_DAMAGED(escape->reader, message));
    longjmp(escape->jump, 1);
}

// After these warnings libjpeg would go on with made-up pixels.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
        on_error(jpeg);
    }
}

// Adobe's programs store the inks inverted.
static void inks_to_rgba(const Image *image, bool inverted) {
    uint8_t *pixel = image->pixels;
    int flip = inverted ? 0 : UINT8_MAX;
    for (size_t i = 0, count = image_area(image); i < count; i++, pixel += 4) {
        for (int c = 0; c < 3; c++) {
            pixel[c] = (uint8_t)(((pixel[c] ^ flip) * (pixel[3] ^ flip) + 127) / UINT8_MAX);
        }
        pixel[3] = UINT8_MAX;
    }
}

static bool read_picture(const Reader *reader, j_decompress_ptr jpeg) {
    jpeg_mem_src(jpeg, reader->file.data, reader->file.size);
    jpeg_save_markers(jpeg, EXIF_MARKER, UINT16_MAX);
    jpeg_save_markers(jpeg, PROFILE_MARKER, UINT16_MAX);
    jpeg_read_header(jpeg, TRUE);
    JOCTET *profile = NULL;
    unsigned profile_size = 0;
    if (jpeg_read_icc_profile(jpeg, &profile, &profile_size)) {
        reader_take_profile(reader, (Bytes){profile, profile_size});
        free(profile);
    }
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        Bytes block = {marker->data, marker->data_length};
        if (bytes_start_with(block, "Exif")) {
            reader_take_exif(reader, block);
            break;
        }
    }
    bool grey = jpeg->out_color_space == JCS_GRAYSCALE;
    bool inks = jpeg->out_color_space == JCS_CMYK;
    if (!grey && !inks) {
        jpeg->out_color_space = JCS_EXT_RGBA;
    }
    if (!reader_allocate(reader, jpeg->image_width, jpeg->image_height, grey ? 1 : 4, SAMPLE_U8)) {
        return false;
    }
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = image_row(reader->image, jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (inks) {
        inks_to_rgba(reader->image, jpeg->saw_Adobe_marker);
    }
    return true;
}

static bool read_guarded(Escape *escape, j_decompress_ptr jpeg) {
    if (setjmp(escape->jump)) {
        return false;
    }
    jpeg_create_decompress(jpeg);
    return read_picture(escape->reader, jpeg);
}

bool read_jpeg(const Reader *reader) {
    Escape escape = {.reader = reader};
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = on_error;
    errors.emit_message = on_message;
    bool ok = read_guarded(&escape, &jpeg);
    jpeg_destroy_decompress(&jpeg);
    return ok;
}

// With checked settings, writing to memory can fail for one reason only.
static void on_write_error(j_common_ptr jpeg) {
    (void)jpeg;
    memory_require(NULL);
}

Bytes write_jpeg(const Image *image, const Output *output, Arena *arena) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.error_exit = on_write_error;
    jpeg_create_compress(&jpeg);
    uint8_t *data = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = (JDIMENSION)image->width;
    jpeg.image_height = (JDIMENSION)image->height;
    jpeg.input_components = 4;
    jpeg.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, output->quality, TRUE);
    if (output->quality >= FULL_CHROMA_QUALITY) {
        jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    }
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height) {
        JSAMPROW row = image_row(image, jpeg.next_scanline);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    arena_defer(arena, free, data);
    return (Bytes){data, size};
}
