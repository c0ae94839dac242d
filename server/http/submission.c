#include "http/submission.h"

#include "field/json_text.h"
#include "http/multipart.h"

enum { SMALL_JSON_BYTES = 16 << 10, GATE_BYTES = 4 << 20 };

static size_t count_named(const Parts *parts, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < parts->count; i++) {
        count += strcmp(parts->items[i].name, name) == 0;
    }
    return count;
}

static bool read_parts(const Parts *parts, const char *json_part, Submission *submission,
                       Error *error) {
    const char *name = count_named(parts, json_part) ? json_part : "scene";
    size_t count = count_named(parts, name);
    if (count != 1) {
        return FAIL(error, ERROR_SYNTAX,
                    "a multipart request needs one part named \"%s\", with the JSON, and has %zu",
                    json_part, count);
    }
    for (const Part *part = parts->items; part < parts->items + parts->count; part++) {
        if (strcmp(part->name, name) == 0) {
            submission->text = part->content;
        } else if (!supplied_add(submission->files, part->name, part->filename, part->content,
                                 error)) {
            return false;
        }
    }
    return true;
}

bool submission_read(Request *request, const char *json_part, Submission *submission,
                     Error *error) {
    *submission = (Submission){request->body,
                               supplied_create(&request->service->options.store, &request->arena)};
    const char *type = headers_find(&request->headers, "Content-Type");
    Parts parts;
    return !is_multipart(type) ||
           (multipart_parse(type, request->body, &request->arena, &parts, error) &&
            read_parts(&parts, json_part, submission, error));
}

static void enter_gate(ParseGate *gate, size_t bytes) {
    pthread_mutex_lock(&gate->mutex);
    while (bytes > SMALL_JSON_BYTES && gate->bytes > GATE_BYTES) {
        pthread_cond_wait(&gate->left, &gate->mutex);
    }
    gate->bytes += bytes;
    pthread_mutex_unlock(&gate->mutex);
}

static void leave_gate(ParseGate *gate, size_t bytes) {
    pthread_mutex_lock(&gate->mutex);
    gate->bytes -= bytes;
    pthread_cond_broadcast(&gate->left);
    pthread_mutex_unlock(&gate->mutex);
}

const void *submission_parse(Request *request, const Submission *submission,
                             const void *(*read)(Request *request, json_t *json,
                                                 SuppliedFiles *files, Error *error),
                             Error *error) {
    Service *service = request->service;
    enter_gate(&service->parsing, submission->text.size);
    json_t *json = json_text_parse(submission->text, &service->options.limits, error);
    const void *result = json ? read(request, json, submission->files, error) : NULL;
    json_decref(json);
    leave_gate(&service->parsing, submission->text.size);
    return result;
}
