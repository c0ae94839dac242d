// A pair's record vouches for a file by a fingerprint of all that went into it. The record stops
// doing so before the file is replaced, so a run may be killed at any moment.
#include "dataset/task.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "dataset/calibration.h"
#include "dataset/json.h"
#include "files/local.h"

// A file that has to be made.
typedef struct Order {
    const Product *product;
    const json_t *scene;
    const char *fingerprint;
} Order;

typedef struct Task {
    const TaskContext *context;
    const Pair *pair;
    size_t lane;
    Arena *arena;
    json_t *record;
    Calibration calibration;
    LIST_OF(Order) orders;
} Task;

const char *product_file(const Product *product, const Pair *pair, Arena *arena) {
    return arena_printf(arena, "%s/%s.%s", product->folder,
                        path_without_extension(pair->photo->relative, arena), product->extension);
}

const char *product_key(const Product *product, Arena *arena) {
    return arena_printf(arena, "%s/*.%s", product->folder, product->extension);
}

// Changes when the file does.
static const char *version_of(const Entry *entry, Arena *arena) {
    struct stat status = {0};
    (void)stat(entry->path, &status);
    return arena_printf(arena, "%s %jd %jd.%09ld", entry->relative, (intmax_t)status.st_size,
                        (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

static const char *fingerprint_of(const json_t *scene, const char *versions, Arena *arena) {
    const char *text =
        arena_printf(arena, BRUME_VERSION " %s %s", json_line(scene, arena), versions);
    XXH128_hash_t hash = XXH3_128bits(text, strlen(text));
    return arena_printf(arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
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

static void place_orders(Task *task) {
    const Recipe *recipe = task->context->recipe;
    Arena *arena = task->arena;
    const char *versions = arena_printf(arena, "%s %s", version_of(task->pair->photo, arena),
                                        version_of(task->pair->depth, arena));
    for (size_t i = 0; i < recipe->products.count; i++) {
        const Product *product = &recipe->products.items[i];
        json_t *scene = arena_json(arena, json_deep_copy(product->scene));
        calibration_apply(&task->calibration, recipe->disparity, scene);
        Order order = {product, scene, fingerprint_of(scene, versions, arena)};
        if (!is_current(task, &order)) {
            *LIST_PUSH(arena, &task->orders) = order;
        }
    }
}

// For a pair that cannot even be planned, nothing made earlier can be vouched for.
static void order_everything(Task *task) {
    const Recipe *recipe = task->context->recipe;
    for (size_t i = 0; i < recipe->products.count; i++) {
        *LIST_PUSH(task->arena, &task->orders) = (Order){.product = &recipe->products.items[i]};
    }
}

static bool withdraw_old_files(const Task *task, Error *error) {
    const Results *results = task->context->results;
    bool changed = false;
    for (size_t i = 0; i < task->orders.count; i++) {
        const Product *product = task->orders.items[i].product;
        changed |= json_object_del(task->record, product_key(product, task->arena)) == 0;
        results_retire(results, product_file(product, task->pair, task->arena));
    }
    return !changed ||
           results_save_record(results, task->lane, task->pair->photo, task->record, error);
}

static bool open_pair_file(const void *context, const char *name, const char *referrer,
                           Arena *arena, SharedFile *file, Error *error) {
    static const LocalFiles here = {0};
    const Pair *pair = context;
    const Entry *entry = strcmp(name, PHOTO_NAME) == 0 ? pair->photo : pair->depth;
    if (referrer || (entry == pair->depth && strcmp(name, DEPTH_NAME) != 0)) {
        return FAIL(error, ERROR_NOT_FOUND, "a data set's scene can name no file of its own");
    }
    return local_files(&here).open(&here, entry->path, NULL, arena, file, error);
}

static json_t *describe(const Task *task, const Order *order, const RenderResult *result) {
    json_t *warnings = json_array();
    if (task->calibration.warning) {
        json_array_append_new(warnings, json_printable(task->calibration.warning));
    }
    for (size_t i = 0; i < result->warnings.count; i++) {
        json_array_append_new(warnings, json_printable(result->warnings.items[i]));
    }
    return json_pack("{sssIso*so}", "fingerprint", order->fingerprint, "size",
                     (json_int_t)result->body.size, "scale",
                     result->scale > 0 ? json_real(result->scale) : NULL, "warnings", warnings);
}

static bool fulfil(const Task *task, const Order *order, Error *error) {
    const TaskContext *context = task->context;
    Arena arena = {0};
    const Scene *scene = scene_read(order->scene, context->limits, &arena, error);
    JobResult result;
    bool ok =
        scene &&
        pool_render(context->pool,
                    &(Job){.scene = scene_pack(scene, &arena),
                           .files = {open_pair_file, task->pair},
                           .lane = task->lane},
                    &arena, &result, error) &&
        results_save(context->results, task->lane, product_file(order->product, task->pair, &arena),
                     result.render.body, error);
    if (ok) {
        json_object_set_new(task->record, product_key(order->product, &arena),
                            describe(task, order, &result.render));
    }
    arena_free(&arena);
    return ok;
}

static bool work(Task *task, Error *error) {
    const Pair *pair = task->pair;
    bool planned = pair->depth ? calibration_read(pair, task->context->limits, task->arena,
                                                  &task->calibration, error)
                               : FAIL(error, ERROR_INVALID, "%s", pair->problem);
    if (planned) {
        place_orders(task);
    } else {
        order_everything(task);
    }
    if (!withdraw_old_files(task, error) || !planned) {
        return false;
    }
    size_t done = 0;
    while (done < task->orders.count && fulfil(task, &task->orders.items[done], error)) {
        done++;
    }
    return (!done || results_save_record(task->context->results, task->lane, pair->photo,
                                         task->record, error)) &&
           done == task->orders.count;
}

Outcome task_run(const TaskContext *context, const Pair *pair, size_t lane, Error *error) {
    Arena arena = {0};
    Task task = {.context = context,
                 .pair = pair,
                 .lane = lane,
                 .arena = &arena,
                 .record = results_load_record(context->results, pair->photo, &arena)};
    bool ok = work(&task, error);
    arena_free(&arena);
    if (!ok) {
        return OUTCOME_FAILED;
    }
    return task.orders.count ? OUTCOME_MADE : OUTCOME_KEPT;
}
