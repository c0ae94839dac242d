#include "batch/run.h"

#include <pthread.h>

#include "base/memory.h"

enum { MAX_SHARE = 8 };

typedef struct Slot {
    bool done;
    Picture picture;
    Error error;
} Slot;

typedef struct Lane {
    BatchRun *run;
    pthread_t thread;
} Lane;

typedef struct Range {
    size_t first, end;
} Range;

struct BatchRun {
    BatchJob job;
    Lane *lanes;
    pthread_mutex_t mutex; // guards all below
    pthread_cond_t changed;
    Slot *slots; // a ring, from the variant `taken` on
    size_t slot_count, held_bytes;
    size_t claimed, taken;
    size_t end;  // no variant from here on is started
    Range group; // neighbours with the same surfaces, which `claimed` has reached
};

// A short group goes to one lane, so that its surfaces are drawn once. A long one is dealt out
// singly: each worker then draws them once, and none is left idle.
static Range claim(BatchRun *run) {
    const Batch *batch = run->job.batch;
    pthread_mutex_lock(&run->mutex);
    Range range = {run->claimed, run->claimed};
    if (run->claimed < run->end) {
        if (run->claimed == run->group.end) {
            run->group = (Range){run->claimed, run->claimed + 1};
            while (run->group.end < batch->count && batch_repeats_surfaces(batch, run->group.end)) {
                run->group.end++;
            }
        }
        bool is_short = run->group.end - run->group.first <= MAX_SHARE &&
                        run->group.end - run->group.first < batch->count;
        run->claimed = range.end = is_short ? run->group.end : run->claimed + 1;
    }
    pthread_mutex_unlock(&run->mutex);
    return range;
}

// The variant that the reader waits for always has room, so the run cannot stall.
static bool await_room(BatchRun *run, size_t index) {
    pthread_mutex_lock(&run->mutex);
    while (index < run->end && index != run->taken &&
           (index >= run->taken + run->slot_count || run->held_bytes > run->job.max_ahead)) {
        pthread_cond_wait(&run->changed, &run->mutex);
    }
    bool wanted = index < run->end;
    pthread_mutex_unlock(&run->mutex);
    return wanted;
}

static bool render_scene(const Lane *lane, const Scene *scene, Arena *arena, RenderResult *render,
                         Error *error) {
    const BatchJob *batch_job = &lane->run->job;
    Arena scratch = {0};
    JobResult result = {0};
    Job job = {scene_pack(scene, &scratch), batch_job->files, (uintptr_t)lane,
               .client = batch_job->client};
    bool rendered = pool_render(batch_job->pool, &job, arena, &result, error);
    *render = result.render;
    arena_free(&scratch);
    return rendered;
}

static bool render_report(const Lane *lane, Scene scene, Picture *picture, Error *error) {
    RenderResult report;
    scene.output.format = FORMAT_JSON;
    scene.output.labels = lane->run->job.batch->coco->masks ? LABELS_MASKS : LABELS_BOXES;
    bool rendered = render_scene(lane, &scene, &picture->arena, &report, error);
    picture->report = report.body;
    return rendered;
}

static size_t size_of(const Picture *picture) {
    return picture->result.body.size + picture->report.size;
}

static bool render_variant(const Lane *lane, size_t index, Picture *picture, Error *error) {
    const BatchJob *batch_job = &lane->run->job;
    if (job_client_has_left(batch_job->client)) {
        return FAIL(error, ERROR_BUSY, "the client left");
    }
    Arena scratch = {0};
    const Scene *scene = batch_scene(batch_job->batch, index, &scratch, error);
    bool rendered = false;
    if (scene) {
        picture->format = scene->output.format;
        rendered = render_scene(lane, scene, &picture->arena, &picture->result, error) &&
                   (!batch_job->batch->coco || render_report(lane, *scene, picture, error));
    }
    arena_free(&scratch);
    return rendered;
}

static void *run_lane(void *argument) {
    const Lane *lane = argument;
    BatchRun *run = lane->run;
    for (Range range = claim(run); range.first < range.end; range = claim(run)) {
        for (size_t index = range.first; index < range.end && await_room(run, index); index++) {
            Slot slot = {.done = true};
            bool rendered = render_variant(lane, index, &slot.picture, &slot.error);
            pthread_mutex_lock(&run->mutex);
            run->slots[index % run->slot_count] = slot;
            run->held_bytes += size_of(&slot.picture);
            if (!rendered && index < run->end) {
                run->end = index + 1;
            }
            pthread_cond_broadcast(&run->changed);
            pthread_mutex_unlock(&run->mutex);
        }
    }
    return NULL;
}

static void stop(void *resource) {
    BatchRun *run = resource;
    pthread_mutex_lock(&run->mutex);
    run->end = 0;
    pthread_cond_broadcast(&run->changed);
    pthread_mutex_unlock(&run->mutex);
    for (int i = 0; i < run->job.lanes; i++) {
        pthread_join(run->lanes[i].thread, NULL);
    }
    for (size_t i = 0; i < run->slot_count; i++) {
        arena_free(&run->slots[i].picture.arena);
    }
    pthread_cond_destroy(&run->changed);
    pthread_mutex_destroy(&run->mutex);
}

BatchRun *batch_run_start(const BatchJob *job, Arena *arena) {
    BatchRun *run = ARENA_NEW(arena, BatchRun, 1);
    *run = (BatchRun){.job = *job,
                      .lanes = ARENA_NEW(arena, Lane, (size_t)job->lanes),
                      .slot_count = ((size_t)job->lanes + 1) * MAX_SHARE,
                      .end = job->batch->count};
    run->slots = ARENA_NEW(arena, Slot, run->slot_count);
    pthread_mutex_init(&run->mutex, NULL);
    pthread_cond_init(&run->changed, NULL);
    for (int i = 0; i < job->lanes; i++) {
        run->lanes[i].run = run;
        if (pthread_create(&run->lanes[i].thread, NULL, run_lane, &run->lanes[i]) != 0) {
            memory_require(NULL);
        }
    }
    arena_defer(arena, stop, run);
    return run;
}

bool batch_run_next(BatchRun *run, Picture *picture, Error *error) {
    pthread_mutex_lock(&run->mutex);
    Slot *slot = &run->slots[run->taken % run->slot_count];
    while (!slot->done) {
        pthread_cond_wait(&run->changed, &run->mutex);
    }
    *picture = slot->picture;
    *error = slot->error;
    *slot = (Slot){0};
    run->held_bytes -= size_of(picture);
    run->taken++;
    pthread_cond_broadcast(&run->changed);
    pthread_mutex_unlock(&run->mutex);
    return error->kind == ERROR_NONE;
}
