// POST /v1/batch.
#include "batch/stream.h"
#include "http/routes.h"
#include "http/submission.h"
#include "jobs/format.h"

enum { JSON_EXPANSION = 10 }; // memory for each byte of text, typically

static void leave_batches(void *count) {
    atomic_fetch_sub((atomic_int *)count, 1);
}

// Each batch keeps a job for every worker in the queue, so their number bounds a request's wait.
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

bool handle_batch(Request *request, Error *error) {
    Submission submission;
    if (!join_batches(request, error) || !submission_read(request, "batch", &submission, error)) {
        return false;
    }
    const Batch *batch = submission_batch(request, &submission, error);
    // A batch keeps its JSON for as long as it runs.
    if (!batch ||
        !request_hold(request, request->arena.bytes + JSON_EXPANSION * submission.text.size,
                      error)) {
        return false;
    }
    BatchJob job = {batch, request->service->pool, request->service->options.workers,
                    supplied_files(submission.files), client_socket(request->client)};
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
