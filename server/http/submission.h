// The JSON and the files that a request brings.
#pragma once

#include "files/supplied.h"
#include "http/request.h"

typedef struct Submission {
    Bytes text;
    SuppliedFiles *files;
} Submission;

// Reads the body. In a multipart one, the JSON is the part `json_part`, or else "scene".
bool submission_read(Request *request, const char *json_part, Submission *submission, Error *error);

// Parses the text and gives it to `read`, whose result is passed on. The JSON is released after.
const void *submission_parse(Request *request, const Submission *submission,
                             const void *(*read)(Request *request, json_t *json,
                                                 SuppliedFiles *files, Error *error),
                             Error *error);

// The text as a scene, with its files pinned. It lives in the request's arena.
const Scene *submission_scene(Request *request, const Submission *submission, Error *error);
