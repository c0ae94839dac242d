// A pair's record vouches for a file by a fingerprint of all that went into it. The record names
// the file, and stops vouching for it, before it is written, so a run may be killed at any moment.
//
// A file that this run does not ask for may stay only if it fits those that it does: its `basis`,
// which leaves out the channel, the format and the visibility, must be the same.
#include "dataset/task.h"

#include <stdio.h>
#include <sys/stat.h>

#include "dataset/json.h"
#include "dataset/versions.h"
#include "files/local.h"
#include "scene/random_fog.h"

#define INPUTS_KEY "inputs"
#define KEY_WILDCARD "/*."

// A file that has to be made.
typedef struct Order {
    const Product *product;
    const json_t *scene;
    const char *fingerprint;
} Order;

typedef struct Task {
    const TaskContext *context;
    const Pair *pair;
    Lane *lane;
    Arena *arena;
    json_t *record;
    bool record_changed;
    Calibration calibration;
    json_t *own;          // the scene's `photo` and `camera` for this pair
    json_t *objects;      // its labels, or NULL
    const char *basis[2]; // of files without fog, and with it
    json_t *wanted;       // the keys of this run's files
    LIST_OF(Order) orders;
} Task;

const char *product_file(const Product *product, const Pair *pair, Arena *arena) {
    return arena_printf(arena, "%s/%s.%s", product->folder,
                        path_without_extension(pair->photo->relative, arena), product->extension);
}

const char *product_key(const Product *product, Arena *arena) {
    return arena_printf(arena, "%s" KEY_WILDCARD "%s", product->folder, product->extension);
}

static const char *sequence_version(const Task *task) {
    Lane *lane = task->lane;
    const Sequence *sequence = task->pair->sequence;
    if (!sequence || !task->context->recipe->needs.airlight) {
        return "";
    }
    if (lane->sequence != sequence) {
        const char *all = "";
        for (size_t i = 0; i < sequence->airlight_count; i++) {
            all = arena_printf(task->arena, "%s %s", all,
                               version_of(sequence->airlight_photos[i], NULL, NULL, task->arena));
        }
        (void)snprintf(lane->sequence_version, sizeof lane->sequence_version, "%s",
                       fingerprint_of(all, task->arena));
        lane->sequence = sequence;
    }
    return lane->sequence_version;
}

static const char *input_versions(Task *task) {
    const json_t *known = json_object_get(task->record, INPUTS_KEY);
    json_t *noted = json_object();
    const char *all = "";
    for (const char *const *field = PAIR_FILE_FIELDS; *field; field++) {
        const Entry *entry = pair_file(task->pair, *field);
        all = entry ? arena_printf(task->arena, "%s %s", all,
                                   version_of(entry, known, noted, task->arena))
                    : all;
    }
    task->record_changed |= !json_equal(known, noted);
    json_object_set_new(task->record, INPUTS_KEY, noted);
    return all;
}

static const char *draw_name(const Pair *pair, Grouping grouping) {
    bool shared = pair->sequence && (grouping == GROUP_RIG || grouping == GROUP_SEQUENCE);
    return shared ? pair->sequence->name : pair->photo->relative;
}

static void work_out_basis(Task *task) {
    const Recipe *recipe = task->context->recipe;
    Arena *arena = task->arena;
    task->own = arena_json(arena, json_deep_copy(recipe->photo_settings));
    pair_fill_scene(task->pair, &task->calibration, recipe->needs, task->own);
    task->basis[false] =
        fingerprint_of(arena_printf(arena, "%s %s %s", task->context->renderer,
                                    json_line(task->own, arena), input_versions(task)),
                       arena);
    task->basis[true] = fingerprint_of(arena_printf(arena, "%s %s %s", task->basis[false],
                                                    recipe->fog_settings, sequence_version(task)),
                                       arena);
}

// The size tells a file that a power cut has left empty.
static bool is_current(const Task *task, const Order *order) {
    const char *name = product_file(order->product, task->pair, task->arena);
    const char *fingerprint = NULL;
    json_int_t size = 0;
    struct stat status;
    return json_unpack(task->record, "{s{sssI}}", product_key(order->product, task->arena),
                       "fingerprint", &fingerprint, "size", &size) == 0 &&
           strcmp(fingerprint, order->fingerprint) == 0 &&
           stat(results_path(task->context->results, name, task->arena), &status) == 0 &&
           status.st_size == size;
}

static void consider(Task *task, const Product *product) {
    const TaskContext *context = task->context;
    Arena *arena = task->arena;
    json_t *scene = arena_json(arena, json_copy((json_t *)product->scene));
    json_object_update(scene, task->own);
    if (fog_is_random(json_object_get(scene, "fog"))) {
        json_object_set_new(scene, "name",
                            json_printable(draw_name(task->pair, context->recipe->grouping)));
    }
    const char *labels = product->labels ? arena_printf(arena, "%a %s", context->labels->threshold,
                                                        json_line(task->objects, arena))
                                         : "";
    Order order = {product, scene,
                   fingerprint_of(arena_printf(arena, "%s %s %s", task->basis[product->has_fog],
                                               json_line(scene, arena), labels),
                                  arena)};
    const char *key = product_key(product, arena);
    json_object_set_new(task->wanted, key, json_true());
    if (!is_current(task, &order)) {
        *LIST_PUSH(arena, &task->orders) = order;
        results_retire(context->results, product_file(product, task->pair, arena));
        json_object_set_new(task->record, key, json_object());
        task->record_changed = true;
    }
}

static bool plan(Task *task, Error *error) {
    const TaskContext *context = task->context;
    const Pair *pair = task->pair;
    if (pair->problem) {
        return FAIL(error, ERROR_INVALID, "%s", pair->problem);
    }
    if (!calibration_read(context->listing, pair, context->recipe->needs.pose, task->arena,
                          &task->calibration, error) ||
        (context->labels &&
         !labels_read(context->labels, pair, task->arena, &task->objects, error))) {
        return false;
    }
    work_out_basis(task);
    for (size_t i = 0; i < context->recipe->products.count; i++) {
        const Product *product = &context->recipe->products.items[i];
        if (!product->labels || task->objects) {
            consider(task, product);
        }
    }
    return true;
}

static bool still_fits(const Task *task, const json_t *made) {
    const char *basis = json_string_value(json_object_get(made, "basis"));
    return basis && task->basis[0] &&
           (strcmp(basis, task->basis[0]) == 0 || strcmp(basis, task->basis[1]) == 0);
}

// For a pair that could not be planned, that is every file.
static void retire_leftovers(Task *task) {
    const char *name = path_without_extension(task->pair->photo->relative, task->arena);
    for (void *at = json_object_iter(task->record); at;) {
        const char *key = json_object_iter_key(at);
        const json_t *made = json_object_iter_value(at);
        const char *wildcard = strstr(key, KEY_WILDCARD);
        at = json_object_iter_next(task->record, at);
        if (wildcard && !json_object_get(task->wanted, key) && !still_fits(task, made)) {
            results_retire(task->context->results,
                           arena_printf(task->arena, "%.*s/%s.%s", (int)(wildcard - key), key, name,
                                        wildcard + strlen(KEY_WILDCARD)));
            json_object_del(task->record, key);
            task->record_changed = true;
        }
    }
}

static bool open_pair_file(const void *context, const char *name, const char *referrer,
                           Arena *arena, SharedFile *file, Error *error) {
    static const LocalFiles here = {0};
    const Entry *entry = referrer ? NULL : pair_file(context, name);
    if (!entry) {
        return FAIL(error, ERROR_NOT_FOUND, "a data set's scene can name no file of its own");
    }
    return local_files(&here).open(&here, entry->path, NULL, arena, file, error);
}

static json_t *list_warnings(const Task *task, const Warnings *rendered) {
    json_t *warnings = json_array();
    if (task->calibration.warning) {
        json_array_append_new(warnings, json_printable(task->calibration.warning));
    }
    for (size_t i = 0; i < rendered->count; i++) {
        json_array_append_new(warnings, json_printable(rendered->items[i]));
    }
    return warnings;
}

static Bytes write_labels(const Task *task, const Product *product, Bytes transmittance,
                          Arena *arena) {
    json_t *objects = arena_json(arena, json_deep_copy(task->objects));
    labels_measure(task->context->labels, objects, transmittance);
    return strcmp(product->extension, "txt") == 0 ? labels_as_kitti(objects, arena)
                                                  : arena_json_text(arena, objects);
}

static bool fulfil(const Task *task, const Order *order, Arena *arena, Error *error) {
    const TaskContext *context = task->context;
    const Product *product = order->product;
    const Scene *scene = scene_read(order->scene, context->limits, arena, error);
    JobResult job;
    if (!scene || !pool_render(context->pool,
                               &(Job){.scene = scene_pack(scene, arena),
                                      .files = {open_pair_file, task->pair},
                                      .lane = task->lane->number},
                               arena, &job, error)) {
        return false;
    }
    const RenderResult *result = &job.render;
    Bytes file = product->labels ? write_labels(task, product, result->body, arena) : result->body;
    if (!results_save(context->results, task->lane->number,
                      product_file(product, task->pair, arena), file, error)) {
        return false;
    }
    json_object_set_new(task->record, product_key(product, arena),
                        json_pack("{sssssIso*so*so}", "fingerprint", order->fingerprint, "basis",
                                  task->basis[product->has_fog], "size", (json_int_t)file.size,
                                  "scale", result->scale > 0 ? json_real(result->scale) : NULL,
                                  "fog", random_fog_drawn(order->scene), "warnings",
                                  list_warnings(task, &result->warnings)));
    return true;
}

static bool save_record(const Task *task, Error *error) {
    return results_save_record(task->context->results, task->lane->number, task->pair->photo,
                               task->record, error);
}

static Outcome work(Task *task, Error *error) {
    bool planned = plan(task, error);
    retire_leftovers(task);
    if (task->record_changed && !save_record(task, error)) {
        return OUTCOME_FAILED;
    }
    if (!planned) {
        return task->pair->skipped ? OUTCOME_SKIPPED : OUTCOME_FAILED;
    }
    size_t done = 0;
    for (bool ok = true; ok && done < task->orders.count; done += ok) {
        Arena arena = {0};
        ok = fulfil(task, &task->orders.items[done], &arena, error);
        arena_free(&arena);
    }
    if ((done && !save_record(task, error)) || done < task->orders.count) {
        return OUTCOME_FAILED;
    }
    return done ? OUTCOME_MADE : OUTCOME_KEPT;
}

Outcome task_run(const TaskContext *context, const Pair *pair, Lane *lane, Error *error) {
    Arena arena = {0};
    Task task = {.context = context,
                 .pair = pair,
                 .lane = lane,
                 .arena = &arena,
                 .record = results_load_record(context->results, pair->photo, &arena),
                 .wanted = arena_json(&arena, json_object())};
    Outcome outcome = work(&task, error);
    arena_free(&arena);
    return outcome;
}
