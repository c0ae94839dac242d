// The fog pass over a photo. Fetching is much of its time, so each pixel's depth and colour share
// one texel.
#include "passes/passes.h"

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
    bind_photo(drawing);
    bool keeps_light =
        backdrop->data.exposure == 1 && !backdrop->data.tone_mapping && !backdrop->linear;
    Defines defines = fog_pass_defines(frame);
    defines_add(&defines, "PHOTO %d", drawing->photo->color.type == SAMPLE_U8 ? 8 : 16);
    defines_flag(&defines, "ALL_IN_SRGB",
                 frame->fog->is_srgb && keeps_light &&
                     !(frame->fog->bits & (LAYER_GLOW | LAYER_MARCHED_GLOW)));
    defines_flag(&defines, "REFINED", refined);
    defines_flag(&defines, "TONE_MAPPING", backdrop->data.tone_mapping);
    defines_flag(&defines, "DITHER", backdrop->data.dither > 0);
    defines_flag(&defines, "PRECISE", backdrop->precise);
    defines_flag(&defines, "LINEAR_OUTPUT", backdrop->linear);
    return draw_whole_picture(drawing, "photo.frag", &defines, image, error);
}
