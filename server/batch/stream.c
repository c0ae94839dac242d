#include "batch/stream.h"

#include <stdio.h>

#include "animation/animation.h"
#include "batch/zip.h"
#include "jobs/format.h"
#include "json/owned.h"

struct BatchStream {
    const Batch *batch;
    BatchJob job;
    BatchRun *run;
    size_t index;           // of the next variant
    Picture first, current; // `current` holds the last piece
    Error failure;
    Zip *zip;
    json_t *files; // the manifest's
    Coco *coco;
    Animation *animation;
};

static void release(void *resource) {
    BatchStream *stream = resource;
    arena_free(&stream->first.arena);
    arena_free(&stream->current.arena);
    if (stream->animation) {
        animation_destroy(stream->animation);
    }
}

BatchStream *batch_stream_start(const BatchJob *job, Arena *arena) {
    const Batch *batch = job->batch;
    BatchStream *stream = ARENA_NEW(arena, BatchStream, 1);
    stream->batch = batch;
    stream->job = *job;
    stream->run = batch_run_start(job, arena);
    if (batch->format == BATCH_ZIP) {
        stream->zip = zip_create(arena);
        stream->files = arena_json(arena, json_array());
        stream->coco = batch->coco ? coco_create(batch->coco, arena) : NULL;
    } else {
        stream->animation = animation_create(batch_frame_format(batch), batch->count, batch->fps);
    }
    arena_defer(arena, release, stream);
    return stream;
}

static json_t *describe(const BatchStream *stream, const char *name, const RenderResult *result) {
    json_t *warnings = json_array();
    for (size_t i = 0; i < result->warnings.count; i++) {
        json_array_append_new(warnings, json_string(result->warnings.items[i]));
    }
    return json_pack("{sI ss sO so* sI so* so}", "index", (json_int_t)stream->index, "file", name,
                     "variant", json_array_get(stream->batch->variants, stream->index), "fog",
                     batch_drawn_fog(stream->batch, stream->index), "size",
                     (json_int_t)result->body.size, "scale",
                     result->scale > 0 ? json_real(result->scale) : NULL, "warnings", warnings);
}

static void add_json(BatchStream *stream, const char *name, json_t *json) {
    Arena arena = {0};
    zip_add(stream->zip, name, arena_json_text(&arena, arena_json(&arena, json)));
    arena_free(&arena);
}

// Names of one length sort in the variants' order.
static const char *name_of(const BatchStream *stream, Picture *picture) {
    return arena_printf(&picture->arena, "%0*zu.%s",
                        snprintf(NULL, 0, "%04zu", stream->batch->count - 1), stream->index,
                        format_extension(picture->format));
}

static Bytes add_to_zip(BatchStream *stream, Picture *picture) {
    size_t count = stream->batch->count;
    const char *name = name_of(stream, picture);
    zip_add(stream->zip, name, picture->result.body);
    json_array_append_new(stream->files, describe(stream, name, &picture->result));
    if (stream->index + 1 == count) {
        if (stream->coco) {
            zip_add(stream->zip, "annotations.json", coco_finish(stream->coco));
        }
        add_json(stream, "manifest.json",
                 json_pack("{sI sO}", "count", (json_int_t)count, "files", stream->files));
        zip_finish(stream->zip);
    }
    return zip_take(stream->zip);
}

static Bytes report_failure(BatchStream *stream) {
    Error *failure = &stream->failure;
    batch_blame(stream->batch, stream->index, failure);
    if (!stream->zip || stream->index == 0) {
        return (Bytes){0};
    }
    add_json(stream, "error.json",
             json_pack("{sI ss}", "index", (json_int_t)stream->index, "detail", failure->detail));
    return zip_take(stream->zip);
}

// An animated WebP keeps its frames until the last has come.
static bool hold_frame(BatchStream *stream, const Picture *picture) {
    const BatchJob *job = &stream->job;
    return stream->batch->format != BATCH_WEBP || !job->hold ||
           job->hold(job->context, picture->result.body.size, &stream->failure);
}

// So do labels.
static bool add_labels(BatchStream *stream, Picture *picture) {
    const BatchJob *job = &stream->job;
    size_t before = coco_bytes(stream->coco);
    return coco_add(stream->coco, name_of(stream, picture), picture->report, &stream->failure) &&
           (!job->hold ||
            job->hold(job->context, coco_bytes(stream->coco) - before, &stream->failure));
}

static Bytes advance(BatchStream *stream) {
    arena_free(&stream->current.arena);
    Picture *picture = stream->index == 0 ? &stream->first : &stream->current;
    Bytes piece = {0};
    if (!batch_run_next(stream->run, picture, &stream->failure) || !hold_frame(stream, picture) ||
        (stream->coco && !add_labels(stream, picture)) ||
        (stream->animation && !animation_add(stream->animation, picture->result.body,
                                             &picture->arena, &piece, &stream->failure))) {
        return report_failure(stream);
    }
    if (stream->zip) {
        piece = add_to_zip(stream, picture);
    }
    stream->index++;
    return piece;
}

bool batch_stream_next(BatchStream *stream, Bytes *piece, Error *error) {
    *piece = (Bytes){0};
    while (piece->size == 0 && stream->index < stream->batch->count) {
        if (stream->failure.kind != ERROR_NONE) {
            *error = stream->failure;
            return false;
        }
        *piece = advance(stream);
    }
    return true;
}

const Warnings *batch_stream_warnings(const BatchStream *stream) {
    return &stream->first.result.warnings;
}
