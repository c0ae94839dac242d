#include "passes/passes.h"

enum {
    UNIFORM_FOG = LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_EXP | LAYER_EXP2,
    PLAIN_FOG = UNIFORM_FOG | LAYER_HEIGHT | LAYER_GROUND
};

static Defines common_features(const Drawing *drawing, bool is_data) {
    static const char *const channels[] = {[CHANNEL_DEPTH] = "DEPTH",
                                           [CHANNEL_DISTANCE] = "DISTANCE",
                                           [CHANNEL_TRANSMITTANCE] = "TRANSMITTANCE",
                                           [CHANNEL_NORMAL] = "NORMAL",
                                           [CHANNEL_ID] = "ID"};
    const Frame *frame = drawing->frame;
    Defines features = {0};
    fog_add_defines(&features, frame->fog);
    defines_flag(&features, "ORTHOGRAPHIC", frame->view.orthographic);
    if (drawing->photo) {
        defines_add(&features, "PHOTO %d", drawing->photo->color.type == SAMPLE_U8 ? 8 : 16);
        defines_flag(&features, "ALL_IN_SRGB",
                     !is_data && frame->fog->is_srgb && frame->backdrop.keeps_light &&
                         !(frame->fog->bits & (LAYER_GLOW | LAYER_MARCHED_GLOW)));
    }
    if (is_data) {
        // The one use of data in a colour frame is the transmittance that a photo refines.
        defines_add(&features, "CHANNEL_%s",
                    channels[frame->is_data ? frame->channel : CHANNEL_TRANSMITTANCE]);
    } else {
        defines_join(&features, &frame->backdrop.features);
        defines_flag(&features, "REFINED", drawing->refine);
    }
    defines_flag(&features, "SHADOWS", frame->fog->bits & LAYER_MARCHED && frame->shadows.count);
    return features;
}

static Defines tile_features(const Drawing *drawing, bool is_data, TileKind kind) {
    const Frame *frame = drawing->frame;
    Defines features = common_features(drawing, is_data);
    if (kind == TILE_EMPTY) {
        defines_flag(&features, "NOTHING_DRAWN", true);
        defines_flag(&features, "ONE_COLOR",
                     frame->backdrop.is_uniform && !(frame->fog->bits & ~UNIFORM_FOG) &&
                         !frame->fog->sky_is_near);
        return features;
    }
    if (frame->samples > 1) {
        defines_join(&features, &drawing->passes->device.sample_places);
    }
    defines_flag(&features, "WIDE_TEXELS", frame->wide_texels && !drawing->photo);
    defines_flag(&features, "NO_EDGES", kind == TILE_FLAT);
    defines_flag(&features, "BLENDED", kind == TILE_BLENDED);
    return features;
}

// A program of its own is worth compiling only where fetching outweighs the fog.
static bool has_own_program(const Frame *frame, TileKind kind) {
    bool plain = !frame->is_data && !(frame->fog->bits & ~PLAIN_FOG);
    return kind >= TILE_EDGES || (plain && (kind == TILE_EMPTY || frame->samples > 1));
}

static bool cover_picture(const Drawing *drawing, const Coverage *coverage, bool is_data,
                          Error *error) {
    Device *device = &drawing->passes->device;
    for (TileKind kind = TILE_EMPTY, least = kind; kind < TILE_KINDS; kind++) {
        if (!has_own_program(drawing->frame, kind)) {
            continue;
        }
        Rectangles rectangles = coverage_rectangles(coverage, least, kind, drawing->arena);
        least = kind + 1;
        if (rectangles.count) {
            Defines features = tile_features(drawing, is_data, kind);
            if (!programs_use(&device->programs, "screen.vert", is_data ? "data.frag" : "fog.frag",
                              &features, error)) {
                return false;
            }
            device_draw_rectangles(device, rectangles.items, rectangles.count);
        }
    }
    return true;
}

bool fog_pass(const Drawing *drawing, const Coverage *coverage, Image *image, Error *error) {
    static const GLenum layouts[] = {[1] = GL_RED, [3] = GL_RGB, [4] = GL_RGBA};
    Passes *passes = drawing->passes;
    const Surfaces *surfaces = &passes->surfaces[0];
    bool bytes = image->type == SAMPLE_U8;
    GLenum format = bytes ? GL_RGBA8 : image->channels == 1 ? GL_R32F : GL_RGBA32F;
    target_ensure(&passes->output, target_picture(format, image->width, drawing->band_height, 1));
    device_draw_into(&passes->device, &passes->output, NULL, 0);
    gl.BindTextureUnit(SURFACE_COLOR_UNIT, surfaces->color.texture);
    gl.BindTextureUnit(SURFACE_DEPTH_UNIT, surfaces->depth.texture);
    if (!cover_picture(drawing, coverage, image->channels < 4, error)) {
        return false;
    }
    gl.ReadPixels(0, 0, image->width, MIN(drawing->band_height, image->height - drawing->band_top),
                  layouts[image->channels], bytes ? GL_UNSIGNED_BYTE : GL_FLOAT,
                  image_row(image, (size_t)drawing->band_top));
    return true;
}
