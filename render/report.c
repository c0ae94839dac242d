#include "report.h"

#include <stdlib.h>

#include "base/memory.h"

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

typedef struct Sighting {
    size_t pixels;
    double transmittance; // summed
    Bounds box;
} Sighting;

static void add_sighting(Sighting *sum, const Sighting *more) {
    if (more->pixels) {
        sum->box = sum->pixels ? bounds_join(sum->box, more->box) : more->box;
        sum->pixels += more->pixels;
        sum->transmittance += more->transmittance;
    }
}

static const Sighting *find_objects(const World *world, const Image *ids,
                                    const Image *transmittance, Arena *arena) {
    Sighting *sightings = ARENA_NEW(arena, Sighting, world->object_count + 1);
    size_t channels = (size_t)transmittance->channels, index = 0;
    for (int y = 0; y < ids->height; y++) {
        for (int x = 0; x < ids->width; x++, index++) {
            Sighting pixel = {.pixels = 1, .box = {{x, y, 0}, {x + 1, y + 1, 0}}};
            for (size_t channel = 0; channel < channels; channel++) {
                pixel.transmittance +=
                    image_sample(transmittance, index * channels + channel) / (double)channels;
            }
            add_sighting(&sightings[(size_t)image_sample(ids, index)], &pixel);
        }
    }
    return sightings;
}

static json_t *object_json(const NamedObject *object, const Sighting *sightings) {
    Sighting sum = {0};
    for (uint32_t id = object->id; id <= object->last_id; id++) {
        add_sighting(&sum, &sightings[id]);
    }
    Vec3 low = sum.box.min, high = sum.box.max;
    return json_pack(
        "{ss sI sI so? so?}", "name", object->name, "id", (json_int_t)object->id, "pixels",
        (json_int_t)sum.pixels, "box",
        sum.pixels ? json_pack("[iiii]", (int)low.x, (int)low.y, (int)high.x, (int)high.y) : NULL,
        "mean_transmittance",
        sum.pixels ? json_real(sum.transmittance / (double)sum.pixels) : NULL);
}

Bytes report_write(const FrameInputs *inputs, const Image *ids, const Image *transmittance,
                   const Warnings *warnings, Arena *arena) {
    const World *world = inputs->world;
    json_t *objects = json_array(), *notes = json_array();
    const Sighting *sightings =
        world->names.count ? find_objects(world, ids, transmittance, arena) : NULL;
    for (size_t i = 0; i < world->names.count; i++) {
        json_array_append_new(objects, object_json(&world->names.items[i], sightings));
    }
    for (size_t i = 0; i < warnings->count; i++) {
        json_array_append_new(notes, json_string(warnings->items[i]));
    }
    json_t *bounds = world->instances.count
                         ? json_pack("{so so}", "min", vector_json(world->bounds.min), "max",
                                     vector_json(world->bounds.max))
                         : NULL;
    json_t *report =
        json_pack("{si si so so? so so so}", "width", inputs->view->width, "height",
                  inputs->view->height, "camera", camera_json(inputs->view), "bounds", bounds,
                  "fog", fog_to_json(&inputs->fog), "objects", objects, "warnings", notes);
    char *text = memory_require(json_dumps(report, JSON_INDENT(2) | JSON_REAL_PRECISION(15)));
    json_decref(report);
    arena_defer(arena, free, text);
    return (Bytes){(const uint8_t *)text, strlen(text)};
}
