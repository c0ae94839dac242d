// Forward scattering in a photo: down a pyramid of ever wider blurs, and up again to add them.
#include "passes/passes.h"

// One step of halo.frag.
typedef struct Step {
    const char *kind;
    const Target *fine, *coarse; // what it reads; either may be NULL
    Target *result;
    int level;
} Step;

static int side_of_level(int pixels, int level) {
    return howmany(pixels, HALO_CELL << level);
}

static void bind_level(const Target *level, GLuint unit) {
    if (level) {
        gl.BindImageTexture(unit, level->texture, 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA32UI);
    }
}

// The size in `data` is that of the coarse level, or else of the fine one, or else of the photo.
static void bind_step(const Drawing *drawing, const Step *step, HaloData data) {
    const Target *read = step->coarse ? step->coarse : step->fine;
    data.level = step->level;
    data.read_width = read ? read->shape.width : drawing->frame->view.width;
    data.read_height = read ? read->shape.height : drawing->frame->view.height;
    device_set_block(&drawing->passes->device, HALO_BINDING, &data, sizeof data);
    bind_level(step->fine, HALO_FINE_IMAGE);
    bind_level(step->coarse, HALO_COARSE_IMAGE);
}

static bool run(const Drawing *drawing, Step step, HaloData data, Error *error) {
    const View *view = &drawing->frame->view;
    Device *device = &drawing->passes->device;
    Defines defines = {0};
    if (!step.fine) {
        defines = fog_pass_defines(drawing->frame);
    }
    defines_add(&defines, "PHOTO %d",
                step.fine || drawing->photo->color.type == SAMPLE_U8 ? 8 : 16);
    defines_flag(&defines, step.kind, true);
    if (!programs_use(&device->programs, "screen.vert", "halo.frag", &defines, error)) {
        return false;
    }
    int width = side_of_level(view->width, step.level);
    int height = side_of_level(view->height, step.level);
    target_ensure(step.result, target_picture(GL_RGBA32UI, width, height));
    bind_step(drawing, &step, data);
    device_draw_all(device, step.result);
    return true;
}

bool halo_pass(const Drawing *drawing, Error *error) {
    enum { WIDEST = 12 }; // times the mean width; a wider blur has no share worth drawing
    const FogForward *forward = drawing->forward;
    Target *blurs = drawing->passes->halo_blurs, *sums = drawing->passes->halo_sums;
    HaloData data = {.share = (float)forward->share,
                     .width = (float)(drawing->frame->view.lens.fy * radians(forward->angle) / 2),
                     .lamps = (float)forward->lamps};
    int last = data.last_level =
        (int)clamp(ceilf(log2f(WIDEST * data.width / HALO_CELL)), 0, HALO_LEVELS - 1);
    bool good = run(drawing, (Step){"HALO_SOURCE", .result = blurs}, data, error);
    for (int level = 1; level <= last && good; level++) {
        good = run(drawing, (Step){"HALO_DOWN", &blurs[level - 1], NULL, &blurs[level], level},
                   data, error);
    }
    for (int level = last; level >= 0 && good; level--) {
        const Target *coarser = level < last ? &sums[level + 1] : NULL;
        good = run(drawing, (Step){"HALO_UP", &blurs[level], coarser, &sums[level], level}, data,
                   error);
    }
    bind_step(drawing, &(Step){.coarse = sums}, data);
    return good;
}
