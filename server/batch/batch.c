#include "batch/batch.h"

#include "batch/frames.h"
#include "jobs/format.h"
#include "scene/random_fog.h"
#include "json/merge_patch.h"
#include "json/owned.h"

static const Scene *read_patched(const Batch *batch, json_t *base, json_t *patch, Arena *arena,
                                 Error *error) {
    json_t *merged = merge_patch(base, patch);
    const Scene *scene = scene_read(merged, &batch->limits, arena, error);
    json_decref(merged);
    return scene;
}

static bool keeps_objects(const Batch *batch, const json_t *patch) {
    return json_object_get(batch->scene, "objects") && !json_object_get(patch, "objects") &&
           !json_object_get(patch, "photo");
}

// NULL if the variant has objects of its own, or makes no sense without the shared ones.
static const Scene *read_without_objects(const Batch *batch, json_t *patch, Arena *arena) {
    return keeps_objects(batch, patch)
               ? read_patched(batch, batch->scene_without_objects, patch, arena, &(Error){0})
               : NULL;
}

const Scene *batch_scene(const Batch *batch, size_t index, Arena *arena, Error *error) {
    json_t *patch = json_array_get(batch->variants, index);
    const Scene *rest = read_without_objects(batch, patch, arena);
    if (!rest) {
        return read_patched(batch, batch->scene, patch, arena, error);
    }
    return scene_with_objects(rest, &batch->shared_objects, &batch->limits, arena, error);
}

json_t *batch_drawn_fog(const Batch *batch, size_t index) {
    json_t *merged =
        merge_patch(batch->scene_without_objects, json_array_get(batch->variants, index));
    json_t *drawn = random_fog_drawn(merged);
    json_decref(merged);
    return drawn;
}

static json_t *surface_changes(const Batch *batch, size_t index) {
    json_t *changes = json_copy(json_array_get(batch->variants, index));
    json_object_del(changes, "fog");
    json_object_del(changes, "output");
    json_object_del(changes, "name");
    json_object_del(changes, "seed");
    return changes;
}

bool batch_repeats_surfaces(const Batch *batch, size_t index) {
    json_t *before = surface_changes(batch, index - 1);
    json_t *after = surface_changes(batch, index);
    bool same = json_equal(before, after);
    json_decref(before);
    json_decref(after);
    return same;
}

static bool check_frame(const Batch *batch, const Output *frame, const Output *first,
                        Error *error) {
    if (frame->format != batch_frame_format(batch)) {
        error_set(error, ERROR_INVALID, "this animation's frames must have the format \"%s\"",
                  format_keyword(batch_frame_format(batch)));
        error_locate(error, "/output/format");
    } else if (frame->width != first->width || frame->height != first->height) {
        error_set(error, ERROR_INVALID, "every frame must have the first one's size, %d x %d",
                  first->width, first->height);
        error_locate(error, "/output");
    } else {
        return true;
    }
    return false;
}

typedef struct Check {
    Batch *batch;
    const BatchRules *rules;
    Arena *arena; // the batch's
    bool has_objects;
    Output first;
} Check;

static bool check_variant(Check *check, size_t index, Arena *scratch, Error *error) {
    Batch *batch = check->batch;
    json_t *patch = json_array_get(batch->variants, index);
    if (!json_is_object(patch)) {
        return FAIL(
            error, ERROR_INVALID,
            "a variant must be an object of changes, such as {\"fog\": {\"density\": 0.1}}");
    }
    bool gives_objects = !check->has_objects && keeps_objects(batch, patch);
    const Scene *scene = gives_objects ? NULL : read_without_objects(batch, patch, scratch);
    if (!scene) {
        scene =
            read_patched(batch, batch->scene, patch, gives_objects ? check->arena : scratch, error);
    }
    const BatchRules *rules = check->rules;
    if (!scene || (rules->check_file &&
                   !scene_visit_files(scene, rules->check_file, rules->context, error))) {
        return false;
    }
    if (batch->coco && scene->photo) {
        error_set(error, ERROR_INVALID,
                  "a photo has no objects for \"coco\"; brume dataset carries a photo's labels");
        error_locate(error, "/photo");
        return false;
    }
    if (gives_objects) {
        batch->shared_objects = scene->objects;
        check->has_objects = true;
    }
    if (index == 0) {
        check->first = scene->output;
    }
    return batch->format == BATCH_ZIP || check_frame(batch, &scene->output, &check->first, error);
}

static const json_t *follow_pointer(const json_t *json, const char *pointer) {
    while (*pointer == '/') {
        size_t length = strcspn(++pointer, "/");
        json = json_is_array(json) ? json_array_get(json, strtoul(pointer, NULL, 10))
                                   : json_object_getn(json, pointer, length);
        pointer += length;
    }
    return json;
}

void batch_blame(const Batch *batch, size_t index, Error *error) {
    const json_t *patch = json_array_get(batch->variants, index);
    const char *field = error->pointer;
    if (batch->has_path && strncmp(field, "/camera/", strlen("/camera/")) == 0) {
        error->pointer[0] = '\0';
        error_locate(error, "/path");
    } else if (batch->has_frames || (!follow_pointer(patch, error->pointer) &&
                                     follow_pointer(batch->scene, error->pointer))) {
        error_locate(error, "/scene");
    } else {
        error_locate(error, "/variants/%zu", index);
    }
    error_explain(error, "%s %zu", batch->has_frames ? "frame" : "variant", index);
}

static bool list_variants(Batch *batch, const BatchOptions *options, size_t max, Arena *arena,
                          Error *error) {
    batch->count = options->variants ? json_array_size(options->variants) : (size_t)options->frames;
    if (batch->count > max) {
        error_set(error, ERROR_INVALID,
                  "a batch may have %zu pictures, not %zu: split it, or raise --max-variants", max,
                  batch->count);
        error_locate(error, options->variants     ? "/variants"
                            : options->path.count ? "/path"
                                                  : "/frames");
        return false;
    }
    if (options->variants) {
        batch->variants = arena_json(arena, json_incref(options->variants));
        return true;
    }
    const Scene *scene = scene_read(batch->scene, &batch->limits, arena, error);
    if (!scene) {
        error_locate(error, "/scene");
        return false;
    }
    batch->variants = arena_json(arena, frames_generate(options, scene));
    return true;
}

const Batch *batch_read(json_t *json, const BatchRules *rules, Arena *arena, Error *error) {
    BatchOptions options;
    if (!batch_options_read(json, &rules->limits, arena, &options, error)) {
        return NULL;
    }
    Batch *batch = ARENA_NEW(arena, Batch, 1);
    *batch = (Batch){.has_frames = !options.variants,
                     .has_path = options.path.count > 0,
                     .format = options.format,
                     .fps = options.fps,
                     .coco = options.coco,
                     .limits = rules->limits};
    batch->scene =
        arena_json(arena, options.format == BATCH_ZIP
                              ? json_incref(options.scene)
                              : format_as_default(options.scene, batch_frame_format(batch)));
    batch->scene_without_objects = arena_json(arena, json_copy(batch->scene));
    json_object_del(batch->scene_without_objects, "objects");
    if (!list_variants(batch, &options, rules->max_variants, arena, error)) {
        return NULL;
    }
    if (options.draw == DRAW_EACH) {
        batch->variants = arena_json(arena, frames_name_each(batch->variants));
    }
    Check check = {.batch = batch, .rules = rules, .arena = arena};
    for (size_t i = 0; i < batch->count; i++) {
        Arena scratch = {0};
        bool sound = check_variant(&check, i, &scratch, error);
        arena_free(&scratch);
        if (!sound) {
            batch_blame(batch, i, error);
            return NULL;
        }
    }
    return batch;
}
