// Decoding the parts of URIs. Brume never fetches one.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

bool uri_is_data(const char *name);

// The content of a data: URI (RFC 2397), in either base64 alphabet or percent-encoded.
bool uri_decode_data(const char *uri, Arena *arena, Bytes *content, Error *error);

// Takes either alphabet, with or without padding, and skips white space. `text` ends with a NUL.
bool uri_decode_base64(const char *text, size_t length, Arena *arena, Bytes *content);

// Turns each %XX into its byte, and leaves any other % as it is. `size` may be NULL.
char *uri_unescape(const char *text, Arena *arena, size_t *size);
