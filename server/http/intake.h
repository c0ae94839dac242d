// Decides from its headers whether a request is let in, and then takes in its body.
#pragma once

#include "http/inflater.h"
#include "http/request.h"

typedef struct Intake {
    uint64_t declared, received; // bytes; none are declared for a chunked body
    bool is_chunked;
    Inflater *inflater; // NULL unless the body is compressed
    uint64_t size;      // of the body so far, decompressed
    uint8_t *buffer;
    size_t capacity;
} Intake;

// Finds the route too. `intake` must live as long as the request's arena.
bool intake_begin(Intake *intake, Request *request, Error *error);
bool intake_add(Intake *intake, Request *request, Bytes bytes, Error *error);
bool intake_end(const Intake *intake, Error *error);
