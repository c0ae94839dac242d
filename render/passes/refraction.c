// The picture that thick or rough glass shows in place of what lies straight behind it: fogged, as
// linear light, and with ever more blurred mipmap levels. It lacks the glass itself, and what
// stands in front of the glass is painted out.
#include "base/parallel.h"
#include "image/pyramid.h"
#include "passes/passes.h"

static void premultiply_row(void *context, size_t y) {
    const Image *image = context;
    Rgba *row = image_row(image, y);
    for (int x = 0; x < image->width; x++) {
        row[x] *= (Rgba){row[x][3], row[x][3], row[x][3], 1};
    }
}

static void upload_levels(const Target *target, Pyramid levels) {
    for (size_t i = 0; i < levels.count; i++) {
        const Image *level = &levels.items[i];
        gl.TextureSubImage2D(target->texture, (int)i, 0, 0, level->width, level->height, GL_RGBA,
                             GL_FLOAT, level->pixels);
    }
}

// The lit fragments are kept, so the picture itself need not be drawn again.
bool refraction_pass(const Drawing *drawing, Error *error) {
    Arena arena = {0};
    Frame *frame = arena_copy(&arena, drawing->frame, sizeof *frame);
    frame->backdrop.precise = frame->backdrop.linear = true;
    frame->backdrop.data.exposure = 1;
    frame->backdrop.data.dither = 0;
    Drawing opaque = *drawing;
    opaque.frame = frame;
    opaque.for_refraction = true;
    Device *device = &drawing->passes->device;
    Image picture = image_create(frame->view.width, frame->view.height, 4, SAMPLE_F32, &arena);
    device_set_block(device, BACKDROP_BINDING, &frame->backdrop.data, sizeof(BackdropData));
    bool good = surface_passes(&opaque, &picture, error);
    device_set_block(device, BACKDROP_BINDING, &drawing->frame->backdrop.data,
                     sizeof(BackdropData));
    const Image *behind = &drawing->passes->lit.pictures[0].behind_glass;
    if (good && behind->pixels) {
        Target *target = &drawing->passes->opaque_picture;
        if (frame->backdrop.data.alpha < 1) {
            parallel_for((size_t)picture.height, premultiply_row, &picture);
        }
        target_ensure_mipmapped(target, target_picture(GL_RGBA32F, picture.width, picture.height));
        upload_levels(target, pyramid_fill(&picture, behind, &arena));
        gl.BindTextureUnit(OPAQUE_PICTURE_UNIT, target->texture);
    }
    arena_free(&arena);
    return good;
}
