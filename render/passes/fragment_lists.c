#include "passes/fragment_lists.h"

enum { LAYER_WIDTH = BATCH_WIDTH / FRAGMENT_LAYERS };

void fragment_list_ensure(Target *list, GLenum format, size_t capacity) {
    // An odd height is never a power of two, for which llvmpipe would compile its readers again.
    int height = MAX((int)(capacity / BATCH_WIDTH) + 1, list->shape.height);
    target_ensure(list,
                  (TargetShape){GL_TEXTURE_2D_ARRAY, format, LAYER_WIDTH, height, FRAGMENT_LAYERS});
}

void fragment_list_bind(const Target *list, GLuint image_unit) {
    gl.BindImageTexture(image_unit, list->texture, 0, GL_TRUE, 0, GL_READ_ONLY, list->shape.format);
}

static bool use(Device *device, ListProgram *program, Error *error) {
    defines_add(&program->defines, "AT_ONCE %d", program->is_short ? FRAGMENT_LAYERS : 1);
    return programs_use(&device->programs, "screen.vert", program->shader, &program->defines,
                        error);
}

// The middle of the target's first pixel must fall on the middle of the fragment `first`.
static DrawArea area_of(const Target *target, Rows rows, int first) {
    float step = (float)BATCH_WIDTH / (float)target->shape.width;
    return (DrawArea){target, rows.top, rows.count, .left = (float)first + 0.5F - step / 2,
                      .span = BATCH_WIDTH};
}

bool fragment_list_draw(Device *device, ListProgram *program, const Target *list,
                        const Rows rows[2], Error *error) {
    if (!use(device, program, error)) {
        return false;
    }
    int at_once = program->is_short ? FRAGMENT_LAYERS : 1;
    for (int layer = 0; layer < FRAGMENT_LAYERS; layer += at_once) {
        for (const Rows *run = rows; run < rows + 2; run++) {
            DrawArea area = area_of(list, *run, layer);
            area.first_layer = layer;
            area.layers = at_once;
            if (run->count) {
                device_draw(device, &area);
            }
        }
    }
    return true;
}

bool fragment_list_finish(Device *device, ListProgram *program, Target *target, const Rows rows[2],
                          bool floats, Error *error) {
    if (!use(device, program, error)) {
        return false;
    }
    bool in_fours = program->is_short;
    int width = in_fours ? LAYER_WIDTH : BATCH_WIDTH;
    target_ensure(target,
                  target_picture(floats     ? GL_RGBA32F
                                 : in_fours ? GL_RGBA32UI
                                            : GL_R32UI,
                                 width, MAX(rows[1].top + rows[1].count, target->shape.height)));
    for (const Rows *run = rows; run < rows + 2; run++) {
        DrawArea area = area_of(target, *run, 0);
        if (run->count) {
            device_draw(device, &area);
        }
    }
    gl.Flush();
    return true;
}

void fragment_list_read(const Target *target, const Rows rows[2], void *pixels) {
    GLenum format = target->shape.format;
    bool floats = format == GL_RGBA32F;
    GLenum layout = floats ? GL_RGBA : format == GL_RGBA32UI ? GL_RGBA_INTEGER : GL_RED_INTEGER;
    size_t row_bytes = BATCH_WIDTH * (floats ? 4 * sizeof(float) : 4);
    for (const Rows *run = rows; run < rows + 2; run++) {
        gl.ReadPixels(0, run->top, target->shape.width, run->count, layout,
                      floats ? GL_FLOAT : GL_UNSIGNED_INT,
                      (char *)pixels + (size_t)run->top * row_bytes);
    }
}
