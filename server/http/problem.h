// Errors as RFC 9457 problem replies.
#pragma once

#include "http/request.h"

#define PROBLEM_MEDIA_TYPE "application/problem+json"

unsigned problem_status(ErrorKind kind);

// What the status means for a client of this service.
const char *problem_meaning(ErrorKind kind);

// Makes the reply a problem. It keeps a status, and with it the headers, that a handler has set.
void problem_reply(Request *request, const Error *error);
