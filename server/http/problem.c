#include "http/problem.h"

#include <microhttpd.h>

static const struct {
    unsigned status;
    const char *meaning;
} problems[ERROR_KIND_COUNT] = {
    [ERROR_SYNTAX] = {400, "The request is malformed, or its body is not JSON."},
    [ERROR_UNAUTHORIZED] = {401, "The token or signature is missing, wrong or expired."},
    [ERROR_FORBIDDEN] = {403, "The request has a foreign Origin or Host."},
    [ERROR_NOT_FOUND] = {404, "There is no such asset."},
    [ERROR_TOO_LARGE] = {413, "The request has too many bytes."},
    [ERROR_INVALID] = {422, "A field is bad, a file is damaged or missing, or a limit is passed."},
    [ERROR_BUSY] = {429, "The service is busy. Try again after Retry-After seconds."},
    [ERROR_INTERNAL] = {500, "The renderer or the disk failed."},
    [ERROR_DEADLINE] = {504, "The render or the whole request took too long."},
    [ERROR_STORE_FULL] = {507, "The asset store is full."},
};

unsigned problem_status(ErrorKind kind) {
    return problems[kind == ERROR_NONE ? ERROR_INTERNAL : kind].status;
}

const char *problem_meaning(ErrorKind kind) {
    return problems[kind].meaning;
}

void problem_reply(Request *request, const Error *error) {
    Reply *reply = &request->reply;
    if (reply->status < MHD_HTTP_BAD_REQUEST) {
        *reply = (Reply){.status = problem_status(error->kind)};
    }
    json_t *problem = json_pack("{ss ss si ss}", "type", "about:blank", "title",
                                MHD_get_reason_phrase_for(reply->status), "status",
                                (int)reply->status, "detail", error->detail);
    if (error->pointer[0]) {
        json_object_set_new(problem, "pointer", json_string(error->pointer));
    }
    if (error->line) {
        json_object_update_new(problem,
                               json_pack("{si si}", "line", error->line, "column", error->column));
    }
    json_object_set_new(problem, "request_id", json_string(request->id));
    reply_json(request, PROBLEM_MEDIA_TYPE, problem);
    reply_header(request, "Cache-Control", "no-store");
    if (error->kind == ERROR_BUSY) {
        reply_header(request, "Retry-After", "1");
    }
    if (error->kind == ERROR_UNAUTHORIZED) {
        reply_header(request, "WWW-Authenticate", "Bearer realm=\"brume\"");
    }
}
