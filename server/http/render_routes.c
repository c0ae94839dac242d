// One picture: POST and GET /v1/render, and POST /v1/sign.
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/clock.h"
#include "files/disk.h"
#include "http/access.h"
#include "http/metrics.h"
#include "http/routes.h"
#include "http/scene_url.h"
#include "http/submission.h"
#include "jobs/format.h"

enum {
    MAX_URL_BYTES = 100000,
    MAX_URL_JSON_BYTES = 4 << 20,
    DEFAULT_TTL = 3600,
    MAX_TTL = 10 * 366 * 24 * 3600
};

// The same scene and files give the same bytes, so the tag is known before any work is done.
static const char *tag_of(Request *request, Bytes packed, const SuppliedFiles *files) {
    Hash added = supplied_fingerprint(files);
    const char *all = arena_printf(
        &request->arena, "%s %s %" PRIx64 " %" PRIx64, request->service->options.renderer,
        hash_fingerprint(packed, &request->arena), added.low, added.high);
    return hash_fingerprint((Bytes){(const uint8_t *)all, strlen(all)}, &request->arena);
}

static void add_timing(Request *request, double parse_seconds, const JobResult *result) {
    Arena *arena = &request->arena;
    const RenderStats *stats = &result->render.stats;
    const char *timing = arena_printf(arena, "parse;dur=%.3f, queue;dur=%.3f", parse_seconds * 1e3,
                                      result->queue_seconds * 1e3);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        timing =
            arena_printf(arena, "%s, %s;dur=%.3f%s", timing, stage_names[stage],
                         stats->stage_seconds[stage] * 1e3,
                         stage == STAGE_DRAW && stats->surfaces_reused ? ";desc=\"reused\"" : "");
    }
    reply_header(request, "Server-Timing",
                 arena_printf(arena, "%s, total;dur=%.3f", timing,
                              (clock_seconds() - request->start) * 1e3));
}

// A client that shares memory with the service may ask for the body there.
static bool open_reply_place(Request *request, Job *job, Error *error) {
    int memory = request->service->options.shared_memory;
    const char *text = headers_find(&request->headers, "Brume-Shared-Offset");
    if (memory < 0 || !text) {
        return true;
    }
    char *end = NULL;
    off_t offset = strtoll(text, &end, 10);
    if (end == text || *end || offset < 0) {
        return FAIL(error, ERROR_SYNTAX, "Brume-Shared-Offset must be a number of bytes");
    }
    Arena *arena = &request->arena;
    ReplyPlace place = {open(arena_printf(arena, "/proc/self/fd/%d", memory), O_WRONLY | O_CLOEXEC),
                        offset};
    if (place.descriptor >= 0) {
        disk_close_with(arena, place.descriptor);
        job->reply_place = arena_copy(arena, &place, sizeof place);
    }
    return true;
}

static bool render(Request *request, const Submission *submission, Error *error) {
    Service *service = request->service;
    const Scene *scene = submission_scene(request, submission, error);
    if (!scene) {
        return false;
    }
    Job job = {scene_pack(scene, &request->arena), supplied_files(submission->files),
               .client = client_socket(request->client), .deadline = request_deadline(request)};
    double parse_seconds = clock_seconds() - request->start;
    metrics_add_parse(service->metrics, parse_seconds);
    if (reply_is_cached(request, tag_of(request, job.scene, submission->files),
                        "private, no-cache")) {
        return true;
    }
    // A short text can make a large scene, which then waits in the queue.
    JobResult result;
    if (!request_is_in_time(request, error) || !open_reply_place(request, &job, error) ||
        !request_hold(request, request->arena.bytes, error) ||
        !pool_render(service->pool, &job, &request->arena, &result, error)) {
        // If its time has run out, that is the cause.
        request_is_in_time(request, error);
        return false;
    }
    reply_bytes(request, format_media_type(scene->output.format), result.render.body);
    if (job.reply_place && !result.render.body.size) {
        off_t size = lseek(job.reply_place->descriptor, 0, SEEK_CUR) - job.reply_place->offset;
        reply_header(request, "Brume-Shared-Size",
                     arena_printf(&request->arena, "%jd", (intmax_t)size));
    }
    if (result.render.scale > 0) {
        reply_header(request, "Brume-Scale",
                     arena_printf(&request->arena, "%.15g", result.render.scale));
    }
    reply_warnings(request, &result.render.warnings);
    add_timing(request, parse_seconds, &result);
    return true;
}

// Both look at the queue first, so that under overload a refusal costs no parsing.
bool handle_render_body(Request *request, Error *error) {
    Submission submission;
    return pool_has_room(request->service->pool, error) &&
           submission_read(request, "scene", &submission, error) &&
           render(request, &submission, error);
}

static size_t url_json_limit(const Request *request) {
    size_t limit = request->service->options.limits.json_bytes;
    return limit < MAX_URL_JSON_BYTES ? limit : MAX_URL_JSON_BYTES;
}

bool handle_render_url(Request *request, Error *error) {
    const char *argument = headers_find(&request->arguments, "scene");
    if (!argument) {
        return FAIL(error, ERROR_SYNTAX, "give the scene as ?scene=..., or POST its JSON");
    }
    Submission submission = {
        .files = supplied_create(&request->service->options.store, &request->arena)};
    return pool_has_room(request->service->pool, error) &&
           scene_url_decode(argument, url_json_limit(request), &request->arena, &submission.text,
                            error) &&
           render(request, &submission, error);
}

bool handle_sign(Request *request, Error *error) {
    Arena *arena = &request->arena;
    const ServiceOptions *options = &request->service->options;
    long ttl = DEFAULT_TTL;
    Submission submission = {request->body, supplied_create(&options->store, arena)};
    if (!request_integer(request, "ttl", 1, MAX_TTL, &ttl, error) ||
        !submission_scene(request, &submission, error)) {
        return false;
    }
    const char *scene = request->body.size <= url_json_limit(request)
                            ? scene_url_encode(request->body, arena)
                            : NULL;
    if (!scene || strlen(scene) > MAX_URL_BYTES) {
        return FAIL(error, ERROR_TOO_LARGE,
                    "the scene is too large for a URL: upload its files and meshes as assets");
    }
    const char *url = arena_printf(arena, "/v1/render?scene=%s", scene);
    json_t *expiry = json_null();
    if (options->access.token) {
        expiry = json_integer(time(NULL) + ttl);
        const char *expires = arena_printf(arena, "%lld", json_integer_value(expiry));
        url = arena_printf(arena, "%s&expires=%s&signature=%s", url, expires,
                           access_sign(options->access.token, expires, scene, arena));
    }
    reply_json(request, "application/json", json_pack("{ss so}", "url", url, "expires", expiry));
    return true;
}
