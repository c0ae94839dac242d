#include "passes/passes.h"

enum {
    PLAIN_FOG =
        LAYER_SMOOTHSTEP | LAYER_LINEAR | LAYER_EXP | LAYER_EXP2 | LAYER_HEIGHT | LAYER_GROUND
};

static Features common_features(const Drawing *drawing, bool is_data) {
    static const char *const channels[] = {[CHANNEL_DEPTH] = "DEPTH",
                                           [CHANNEL_DISTANCE] = "DISTANCE",
                                           [CHANNEL_TRANSMITTANCE] = "TRANSMITTANCE",
                                           [CHANNEL_NORMAL] = "NORMAL",
                                           [CHANNEL_ID] = "ID"};
    const Frame *frame = drawing->frame;
    Features features = frame->fog->features;
    features_flag(&features, "ORTHOGRAPHIC", frame->view.orthographic);
    if (is_data) {
        // The one use of data in a colour frame is the transmittance that a photo refines.
        features_define(&features, "CHANNEL_%s",
                        channels[frame->is_data ? frame->channel : CHANNEL_TRANSMITTANCE]);
    } else {
        features_join(&features, &frame->backdrop.features);
        features_flag(&features, "REFINED", drawing->refine);
    }
    if (!is_data && frame->fog->bits & LAYER_GLOW) {
        features_join(&features, &frame->lighting.features);
    }
    return features;
}

static Rectangle within_band(const Drawing *drawing, Rectangle area) {
    int top = area.top - drawing->band_top, bottom = area.bottom - drawing->band_top;
    area.top = top > 0 ? top : 0;
    area.bottom = bottom < drawing->band_height ? bottom : drawing->band_height;
    return area;
}

// Runs a program over `area`, but for `hole` within it.
static bool cover_around(const Drawing *drawing, const char *shader, const Features *features,
                         Rectangle area, Rectangle hole, Error *error) {
    if (rectangle_is_empty(hole)) {
        hole = (Rectangle){area.left, area.bottom, area.left, area.bottom};
    }
    const Rectangle sides[] = {{area.left, area.top, area.right, hole.top},
                               {area.left, hole.bottom, area.right, area.bottom},
                               {area.left, hole.top, hole.left, hole.bottom},
                               {hole.right, hole.top, area.right, hole.bottom}};
    bool in_use = false;
    for (size_t i = 0; i < 4; i++) {
        Rectangle side = within_band(drawing, sides[i]);
        if (rectangle_is_empty(side)) {
            continue;
        }
        if (!in_use && !programs_use(&drawing->passes->device.programs, "screen.vert", shader,
                                     features, error)) {
            return false;
        }
        in_use = true;
        gl.Viewport(side.left, side.top, side.right - side.left, side.bottom - side.top);
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    }
    return true;
}

// Fetching samples is most of the work, so the picture is split by what each part has to fetch.
static bool cover_picture(const Drawing *drawing, Rectangle blended, bool is_data, Error *error) {
    const Frame *frame = drawing->frame;
    const Passes *passes = drawing->passes;
    const char *shader = is_data ? "data.frag" : "fog.frag";
    Rectangle whole = {0, 0, frame->view.width, frame->view.height}, none = {0};
    Features features = common_features(drawing, is_data);
    if (drawing->photo) {
        features_define(&features, "PHOTO %d", drawing->photo->color.type);
        gl.BindTextureUnit(SURFACE_COLOR_UNIT, passes->photo_color.texture);
        gl.BindTextureUnit(SURFACE_DEPTH_UNIT, passes->photo_depth.texture);
        return cover_around(drawing, shader, &features, whole, none, error);
    }
    gl.BindTextureUnit(SURFACE_COLOR_UNIT, passes->surfaces[0].color.texture);
    gl.BindTextureUnit(SURFACE_DEPTH_UNIT, passes->surfaces[0].depth.texture);
    Rectangle drawn = rectangle_join(passes->surfaces[0].cover, blended);
    Features bare = features;
    features_flag(&bare, "NOTHING_DRAWN", true);
    // A second program is worth compiling only for the plain fog that it would speed up.
    if (is_data || frame->fog->bits & ~PLAIN_FOG) {
        drawn = whole;
    }
    if (frame->samples > 1) {
        features_join(&features, &passes->device.sample_places);
    }
    features_flag(&features, "WIDE_TEXELS", frame->wide_texels);
    Features layered = features;
    features_flag(&layered, "BLENDED", true);
    return cover_around(drawing, shader, &bare, whole, drawn, error) &&
           cover_around(drawing, shader, &features, drawn, blended, error) &&
           cover_around(drawing, shader, &layered, blended, none, error);
}

bool fog_pass(const Drawing *drawing, Rectangle blended, Image *image, Error *error) {
    static const GLenum layouts[] = {[1] = GL_RED, [3] = GL_RGB, [4] = GL_RGBA};
    Passes *passes = drawing->passes;
    bool bytes = image->type == SAMPLE_U8;
    GLenum format = bytes ? GL_RGBA8 : image->channels == 1 ? GL_R32F : GL_RGBA32F;
    target_ensure(&passes->output, target_picture(format, image->width, drawing->band_height, 1));
    device_draw_into(&passes->device, &passes->output, NULL, 0);
    gl.BindVertexArray(passes->device.no_vertices);
    if (!cover_picture(drawing, blended, image->channels < 4, error)) {
        return false;
    }
    Rectangle band = within_band(drawing, (Rectangle){0, 0, image->width, image->height});
    gl.ReadPixels(0, 0, band.right, band.bottom, layouts[image->channels],
                  bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, image_row(image, (size_t)drawing->band_top));
    return true;
}
