// The fog pass over a photo. Fetching is much of its time, so a texel holds one pixel's depth and
// colour together, or else the depths or the colours of four.
#include "passes/passes.h"

// A row of quads is as wide as two of llvmpipe's tiles, so that two threads get equal shares.
enum { QUAD = 4, QUAD_BYTES = 16, QUADS_A_ROW = 128, MOST_QUAD_ROWS = 16384 };

enum {
    SIMPLE_FOG =
        LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_EXP | LAYER_EXP2 | LAYER_HEIGHT | LAYER_TINTED
};

static void interleave(const Photo *photo, uint32_t *restrict texels) {
    const uint32_t *colors = photo->color.pixels;
    size_t count = image_area(&photo->color);
    if (photo->color.type == SAMPLE_U8) {
        for (size_t i = 0; i < count; i++) {
            memcpy(&texels[2 * i], &photo->depth[i], sizeof(float));
            texels[2 * i + 1] = colors[i];
        }
        return;
    }
    for (size_t i = 0; i < count; i++) {
        memcpy(&texels[4 * i], &photo->depth[i], sizeof(float));
        memcpy(&texels[4 * i + 1], &colors[2 * i], 2 * sizeof *colors);
    }
}

static void bind_photo(const Drawing *drawing) {
    Passes *passes = drawing->passes;
    const Photo *photo = drawing->photo;
    bool bytes = photo->color.type == SAMPLE_U8;
    if (mapped_buffer_ensure(&passes->photo, bytes ? GL_RG32UI : GL_RGBA32UI,
                             image_area(&photo->color) * (bytes ? 8 : 16)) ||
        !hash_equal(passes->photo_key, drawing->photo_key)) {
        interleave(photo, passes->photo.data);
        passes->photo_key = drawing->photo_key;
    }
    mapped_buffer_bind(&passes->photo, SOURCE_IMAGE);
}

// Fog that takes long gains nothing, and four copies of it would take long to compile.
static bool suits_quads(const Drawing *drawing, const Image *image) {
    return drawing->photo->color.type == SAMPLE_U8 && image->type == SAMPLE_U8 &&
           image_area(image) <= (size_t)QUAD * QUADS_A_ROW * MOST_QUAD_ROWS &&
           !(drawing->frame->fog->bits & ~SIMPLE_FOG);
}

static bool is_plain(const LayerData *layer) {
    return layer->planar == 0 && layer->start_distance == 0 &&
           layer->end_distance == (float)ENDLESS && layer->cutoff_distance > (float)ENDLESS &&
           layer->sky_distance == (float)ENDLESS && layer->opacity == 1 &&
           layer->max_opacity == 1 && layer->sky == 1;
}

static bool draw_quads(const Drawing *drawing, Defines *defines, Image *image, Error *error) {
    Passes *passes = drawing->passes;
    size_t size = image_area(image) * sizeof(uint32_t), row_size = (size_t)QUADS_A_ROW * QUAD_BYTES;
    int rows = (int)howmany(size, row_size);
    defines_add(defines, "QUADS_A_ROW %d", QUADS_A_ROW);
    defines_flag(defines, "PLAIN_FIRST_LAYER", is_plain(&drawing->frame->fog->data.layers[0]));
    if (!programs_use(&passes->device.programs, "screen.vert", "photo_quads.frag", defines,
                      error)) {
        return false;
    }
    target_ensure(&passes->output, target_picture(GL_RGBA32UI, QUADS_A_ROW, rows));
    size_t padded = roundup(size, QUAD_BYTES);
    MappedBuffer colors =
        mapped_buffer_borrow(drawing->photo->color.pixels, padded, GL_RGBA32UI, SOURCE_IMAGE);
    MappedBuffer depths =
        mapped_buffer_borrow(drawing->photo->depth, padded, GL_RGBA32UI, PHOTO_DEPTH_IMAGE);
    device_draw_all(&passes->device, &passes->output);
    // The last row of quads may reach past the end of the image.
    uint8_t last[QUADS_A_ROW * QUAD_BYTES];
    size_t before = (size_t)(rows - 1) * row_size;
    gl.ReadPixels(0, 0, QUADS_A_ROW, rows - 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, image->pixels);
    gl.ReadPixels(0, rows - 1, QUADS_A_ROW, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, last);
    memcpy((uint8_t *)image->pixels + before, last, size - before);
    mapped_buffer_release(&colors);
    mapped_buffer_release(&depths);
    return true;
}

// The transmittance is smoothed on the processor, and then takes the place of the fog's own.
static bool bind_refined(const Drawing *drawing, Error *error) {
    Image smoothed;
    if (!transmittance_pass(drawing, drawing->photo->depth, &smoothed, error)) {
        return false;
    }
    bool grey = smoothed.channels == 1;
    Target *refined = &drawing->passes->refined;
    target_ensure(refined,
                  target_picture(grey ? GL_R32F : GL_RGBA32F, smoothed.width, smoothed.height));
    gl.TextureSubImage2D(refined->texture, 0, 0, 0, smoothed.width, smoothed.height,
                         grey ? GL_RED : GL_RGB, GL_FLOAT, smoothed.pixels);
    gl.BindTextureUnit(REFINED_UNIT, refined->texture);
    return true;
}

bool photo_pass(const Drawing *drawing, Image *image, Error *error) {
    const Frame *frame = drawing->frame;
    const Backdrop *backdrop = &frame->backdrop;
    bool refined = drawing->refine && frame->fog->bits;
    if (refined && !bind_refined(drawing, error)) {
        return false;
    }
    bool halo = drawing->forward && frame->fog->bits;
    bool keeps_light =
        backdrop->data.exposure == 1 && !backdrop->data.tone_mapping && !backdrop->linear;
    Defines defines = fog_pass_defines(frame);
    defines_add(&defines, "PHOTO %d", drawing->photo->color.type == SAMPLE_U8 ? 8 : 16);
    defines_flag(&defines, "ALL_IN_SRGB",
                 frame->fog->is_srgb && keeps_light && !halo &&
                     !(frame->fog->bits & (LAYER_GLOW | LAYER_MARCHED_GLOW)));
    defines_flag(&defines, "REFINED", refined);
    defines_flag(&defines, "TONE_MAPPING", backdrop->data.tone_mapping);
    defines_flag(&defines, "DITHER", backdrop->data.dither > 0);
    defines_flag(&defines, "PRECISE", backdrop->precise);
    defines_flag(&defines, "LINEAR_OUTPUT", backdrop->linear);
    defines_flag(&defines, "HALO", halo);
    if (!halo && suits_quads(drawing, image)) {
        return draw_quads(drawing, &defines, image, error);
    }
    bind_photo(drawing);
    return (!halo || halo_pass(drawing, error)) &&
           draw_whole_picture(drawing, "photo.frag", &defines, image, error);
}
