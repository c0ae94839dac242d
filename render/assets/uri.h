// The two things that the renderer knows of URIs. It never fetches one.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

bool uri_is_data(const char *name);

// The content of a data: URI (RFC 2397), in either base64 alphabet or percent-encoded.
bool uri_decode_data(const char *uri, Arena *arena, Bytes *content, Error *error);

// Turns each %XX into its byte, and leaves any other % as it is. `size` may be NULL.
char *uri_unescape(const char *text, Arena *arena, size_t *size);
