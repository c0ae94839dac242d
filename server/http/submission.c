#include "http/submission.h"

#include "field/json_text.h"
#include "http/multipart.h"
#include "scene/resolve.h"
#include "json/member.h"

// Of memory for parsing: what never waits, and the total above which nothing else begins.
enum { SMALL_PARSE_BYTES = 512 << 10, GATE_BYTES = 64 << 20 };

static size_t count_named(const Parts *parts, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < parts->count; i++) {
        count += strcmp(parts->items[i].name, name) == 0;
    }
    return count;
}

static bool add_file(SuppliedFiles *files, const Part *part, int shared_memory, Error *error) {
    return part->shared ? supplied_add_shared(files, part->name, shared_memory, part->shared, error)
                        : supplied_add(files, part->name, part->filename, part->content, error);
}

static bool read_parts(const Parts *parts, const char *json_part, int shared_memory,
                       Submission *submission, Error *error) {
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
        } else if (!add_file(submission->files, part, shared_memory, error)) {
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
            read_parts(&parts, json_part, request->service->options.shared_memory, submission,
                       error));
}

// Waits for the text's turn. `bytes` is then what leave_gate must be given.
static bool enter_gate(Service *service, Bytes text, size_t *bytes, Error *error) {
    size_t limit = service->options.max_request_memory;
    *bytes = json_text_memory(text);
    if (*bytes > limit) {
        return FAIL(error, ERROR_TOO_LARGE,
                    "reading this JSON would take about %zu MiB, and --max-request-memory allows "
                    "%zu: send large meshes as model files",
                    *bytes >> 20, limit >> 20);
    }
    ParseGate *gate = &service->parsing;
    pthread_mutex_lock(&gate->mutex);
    while (*bytes > SMALL_PARSE_BYTES &&
           (gate->bytes > GATE_BYTES || gate->bytes + *bytes > limit)) {
        pthread_cond_wait(&gate->left, &gate->mutex);
    }
    gate->bytes += *bytes;
    pthread_mutex_unlock(&gate->mutex);
    return true;
}

static void leave_gate(ParseGate *gate, size_t bytes) {
    pthread_mutex_lock(&gate->mutex);
    gate->bytes -= bytes;
    pthread_cond_broadcast(&gate->left);
    pthread_mutex_unlock(&gate->mutex);
}

const Batch *submission_batch(Request *request, const Submission *submission, Error *error) {
    Service *service = request->service;
    BatchRules rules = {service->options.limits, service->options.max_variants, supplied_pin,
                        submission->files};
    size_t bytes = 0;
    if (!enter_gate(service, submission->text, &bytes, error)) {
        return NULL;
    }
    json_t *json = json_text_parse(submission->text, &rules.limits, error);
    const Batch *batch = json ? batch_read(json, &rules, &request->arena, error) : NULL;
    json_decref(json);
    leave_gate(&service->parsing, bytes);
    return batch;
}

static const Scene *parse_scene(Request *request, Bytes text, Error *error) {
    Service *service = request->service;
    size_t bytes = 0;
    if (!enter_gate(service, text, &bytes, error)) {
        return NULL;
    }
    const Scene *scene = scene_parse(text, &service->options.limits, &request->arena, error);
    leave_gate(&service->parsing, bytes);
    return scene;
}

// Reads the text with a stand-in for `listed`, if those objects are known. A fault gives NULL, so
// that it is reported from the whole text, with the right line.
static const Scene *read_around(Request *request, Bytes text, Bytes listed) {
    Service *service = request->service;
    Arena *arena = &request->arena;
    const Objects *objects = known_objects_find(service->known_objects, listed, arena);
    if (!objects || text.size > service->options.limits.json_bytes) {
        return NULL;
    }
    // Not empty, so that a field that cannot go with objects is still refused.
    static const char stand_in[] = "[{\"shape\": \"box\"}]";
    size_t head = (size_t)(listed.data - text.data);
    size_t tail = text.size - head - listed.size;
    size_t size = head + strlen(stand_in) + tail;
    uint8_t *joined = arena_alloc_raw(arena, size, 1);
    memcpy(joined, text.data, head);
    memcpy(joined + head, stand_in, sizeof stand_in - 1);
    memcpy(joined + size - tail, listed.data + listed.size, tail);
    const Scene *rest = parse_scene(request, (Bytes){joined, size}, &(Error){0});
    return rest ? scene_with_objects(rest, objects, &service->options.limits, arena, &(Error){0})
                : NULL;
}

const Scene *submission_scene(Request *request, const Submission *submission, Error *error) {
    Bytes listed = json_find_list(submission->text, "objects");
    const Scene *scene = read_around(request, submission->text, listed);
    if (!scene && (scene = parse_scene(request, submission->text, error))) {
        known_objects_add(request->service->known_objects, listed, scene);
    }
    return scene && scene_visit_files(scene, supplied_pin, submission->files, error) ? scene : NULL;
}

json_t *submission_resolve(Request *request, Error *error) {
    Service *service = request->service;
    const Limits *limits = &service->options.limits;
    size_t bytes = 0;
    if (!enter_gate(service, request->body, &bytes, error)) {
        return NULL;
    }
    json_t *json = json_text_parse(request->body, limits, error);
    json_t *resolution = json ? scene_resolve(json, limits) : NULL;
    Error fault = {0};
    if (json && !scene_read(json, limits, &request->arena, &fault)) {
        json_object_set_new(resolution, "problem",
                            json_pack("{ss ss}", "detail", fault.detail, "pointer", fault.pointer));
    }
    json_decref(json);
    leave_gate(&service->parsing, bytes);
    return resolution;
}
