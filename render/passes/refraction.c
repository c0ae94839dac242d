// The picture without its translucent surfaces, fogged and as linear light, with ever more blurred
// mipmap levels. Glass that is thick or rough shows this in place of what lies straight behind it.
#include "base/parallel.h"
#include "passes/passes.h"

typedef float Rgba __attribute__((vector_size(16), aligned(4)));

typedef struct Halving {
    const Image *from, *to;
} Halving;

static void premultiply_row(void *context, size_t y) {
    const Image *image = context;
    Rgba *row = image_row(image, y);
    for (int x = 0; x < image->width; x++) {
        row[x] *= (Rgba){row[x][3], row[x][3], row[x][3], 1};
    }
}

// The binomial filter 1 3 3 1, whose repeats tend to a Gaussian; a box would show its squares.
static void halve_row(void *context, size_t y) {
    const Halving *halving = context;
    const Image *from = halving->from;
    const Rgba *rows[4];
    for (int i = 0; i < 4; i++) {
        rows[i] = image_row(from, (size_t)MIN(MAX(2 * (int)y + i - 1, 0), from->height - 1));
    }
    Rgba *out = image_row(halving->to, y), columns[4] = {0};
    for (int x = -1; x < halving->to->width; x++) {
        for (int i = 0; i < 2; i++) {
            int at = MIN(MAX(2 * x + i + 1, 0), from->width - 1);
            columns[i] = columns[i + 2];
            columns[i + 2] = rows[0][at] + rows[3][at] + 3 * (rows[1][at] + rows[2][at]);
        }
        if (x >= 0) {
            out[x] = (columns[0] + columns[3] + 3 * (columns[1] + columns[2])) / 64;
        }
    }
}

static void upload_levels(const Target *target, Image level, Arena *arena) {
    for (int index = 0;; index++) {
        gl.TextureSubImage2D(target->texture, index, 0, 0, level.width, level.height, GL_RGBA,
                             GL_FLOAT, level.pixels);
        if (image_area(&level) == 1) {
            return;
        }
        Image half =
            image_create(MAX(level.width / 2, 1), MAX(level.height / 2, 1), 4, SAMPLE_F32, arena);
        parallel_for((size_t)half.height, halve_row, &(Halving){&level, &half});
        level = half;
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
    opaque.without_layers = true;
    Device *device = &drawing->passes->device;
    Image picture = image_create(frame->view.width, frame->view.height, 4, SAMPLE_F32, &arena);
    device_set_block(device, BACKDROP_BINDING, &frame->backdrop.data, sizeof(BackdropData));
    bool good = surface_passes(&opaque, &picture, error);
    device_set_block(device, BACKDROP_BINDING, &drawing->frame->backdrop.data,
                     sizeof(BackdropData));
    if (good) {
        Target *target = &drawing->passes->opaque_picture;
        if (frame->backdrop.data.alpha < 1) {
            parallel_for((size_t)picture.height, premultiply_row, &picture);
        }
        target_ensure_mipmapped(target, target_picture(GL_RGBA32F, picture.width, picture.height));
        upload_levels(target, picture, &arena);
        gl.BindTextureUnit(OPAQUE_PICTURE_UNIT, target->texture);
    }
    arena_free(&arena);
    return good;
}
