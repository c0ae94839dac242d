// POST /v1/batch.
#include "base/vector.h"
#include "batch/stream.h"
#include "field/json_text.h"
#include "http/routes.h"
#include "http/submission.h"
#include "jobs/format.h"

static void leave_batches(void *count) {
    atomic_fetch_sub((atomic_int *)count, 1);
}

// Each batch has a thread for every worker, and holds finished pictures for its reader.
static bool join_batches(Request *request, Error *error) {
    Service *service = request->service;
    if (atomic_fetch_add(&service->batches, 1) >= service->options.max_batches) {
        leave_batches(&service->batches);
        return FAIL(error, ERROR_BUSY, "%d batches are running already: try again later",
                    service->options.max_batches);
    }
    arena_defer(&request->arena, leave_batches, &service->batches);
    return true;
}

static bool next_piece(void *stream, Bytes *piece, Error *error) {
    return batch_stream_next(stream, piece, error);
}

static bool hold(void *request, size_t bytes, Error *error) {
    return request_hold(request, bytes, error);
}

// All batches together run ahead of their readers by a quarter of --max-buffered at most.
static size_t ahead_limit(const ServiceOptions *options) {
    double share = (double)options->clients.max_buffered / 4 / options->max_batches;
    return (size_t)lesser(share, BATCH_MAX_AHEAD);
}

bool handle_batch(Request *request, Error *error) {
    Submission submission;
    if (!join_batches(request, error) || !submission_read(request, "batch", &submission, error)) {
        return false;
    }
    const Batch *batch = submission_batch(request, &submission, error);
    // A batch keeps its JSON for as long as it runs.
    if (!batch ||
        !request_hold(request, request->arena.bytes + json_text_memory(submission.text), error)) {
        return false;
    }
    BatchJob job = {.batch = batch,
                    .pool = request->service->pool,
                    .lanes = request->service->options.workers,
                    .files = supplied_files(submission.files),
                    .client = client_socket(request->client),
                    .max_ahead = ahead_limit(&request->service->options),
                    .hold = hold,
                    .context = request};
    BatchStream *stream = batch_stream_start(&job, &request->arena);
    // Most failures show in the first picture, while there is still time for a status.
    Bytes first;
    if (!batch_stream_next(stream, &first, error)) {
        return false;
    }
    request->reply.stream = (ReplyStream){next_piece, stream};
    if (batch->format == BATCH_ZIP) {
        reply_bytes(request, "application/zip", first);
        reply_header(request, "Content-Disposition", "attachment; filename=\"batch.zip\"");
    } else {
        reply_bytes(request, format_media_type(batch_frame_format(batch)), first);
        reply_warnings(request, batch_stream_warnings(stream));
    }
    return true;
}
