// The JSON and the files that a request brings.
#pragma once

#include "batch/batch.h"
#include "files/supplied.h"
#include "http/request.h"

typedef struct Submission {
    Bytes text;
    SuppliedFiles *files;
} Submission;

// Reads the body. In a multipart one, the JSON is the part `json_part`, or else "scene".
bool submission_read(Request *request, const char *json_part, Submission *submission, Error *error);

// The text as a batch, with all its files pinned. It lives in the request's arena.
const Batch *submission_batch(Request *request, const Submission *submission, Error *error);

// The text as a scene, with its files pinned. It lives in the request's arena.
const Scene *submission_scene(Request *request, const Submission *submission, Error *error);

// A new reference: what is in force in the scene that is the request's body, and its first fault.
// NULL only if the body is not JSON.
json_t *submission_resolve(Request *request, Error *error);
