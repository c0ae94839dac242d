#include "report.h"

#include <stdlib.h>

#include "base/memory.h"
#include "labels.h"

static json_t *vector_json(Vec3 v) {
    return json_pack("[fff]", v.x + 0.0, v.y + 0.0, v.z + 0.0); // adding zero turns −0 into 0
}

static json_t *matrix_json(const Transform *t) {
    return json_pack("[[ffff][ffff][ffff][ffff]]", t->x.x, t->y.x, t->z.x, t->origin.x, t->x.y,
                     t->y.y, t->z.y, t->origin.y, t->x.z, t->y.z, t->z.z, t->origin.z, 0.0, 0.0,
                     0.0, 1.0);
}

static json_t *camera_json(const View *view) {
    const Intrinsics *lens = &view->lens;
    Transform to_world = view_to_world(view);
    Transform to_camera = transform_inverse(&to_world);
    double seen = view->height / lens->fy;
    return json_pack("{ss so so so sf s{sf sf sf sf} so so}", "projection",
                     view->orthographic ? "orthographic" : "perspective", "position",
                     vector_json(view->eye), "target", vector_json(view->target), "up",
                     vector_json(view->up), view->orthographic ? "height" : "fov",
                     view->orthographic ? seen : atan(seen / 2) * 360 / M_PI, "intrinsics", "fx",
                     lens->fx, "fy", lens->fy, "cx", lens->cx, "cy", lens->cy, "camera_to_world",
                     matrix_json(&to_world), "world_to_camera", matrix_json(&to_camera));
}

static unsigned level_of(double light) {
    return (unsigned)lround(255 * linear_to_srgb(light));
}

static json_t *fit_json(const FogFit *fit) {
    return json_pack("{ss sf so ss}", "mode", "exp", "visibility",
                     round(fit->visibility * 100) / 100, "color",
                     json_sprintf("#%02x%02x%02x", level_of(fit->color.r), level_of(fit->color.g),
                                  level_of(fit->color.b)),
                     "space", fit->space == FOG_SPACE_SRGB ? "srgb" : "linear");
}

Bytes report_write(const FrameInputs *inputs, const Image *numbers, const Image *transmittance,
                   const FogFit *fit, const Warnings *warnings, Arena *arena) {
    const World *world = inputs->world;
    json_t *notes = json_array();
    for (size_t i = 0; i < warnings->count; i++) {
        json_array_append_new(notes, json_string(warnings->items[i]));
    }
    json_t *bounds = world->instances.count
                         ? json_pack("{so so}", "min", vector_json(world->bounds.min), "max",
                                     vector_json(world->bounds.max))
                         : NULL;
    json_t *report = json_pack("{si si so so? so}", "width", inputs->view->width, "height",
                               inputs->view->height, "camera", camera_json(inputs->view), "bounds",
                               bounds, "fog", fog_to_json(&inputs->fog));
    ReportLabels labels = inputs->scene->output.labels;
    if (labels != LABELS_NONE) {
        json_object_update_new(
            report, labels_describe(world, numbers, transmittance, labels == LABELS_MASKS));
    }
    if (fit) {
        json_object_set_new(report, "fitted_fog", fit_json(fit));
    }
    json_object_set_new(report, "warnings", notes);
    char *text = memory_require(json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(15)));
    json_decref(report);
    arena_defer(arena, free, text);
    return (Bytes){(const uint8_t *)text, strlen(text)};
}
