// multipart/form-data (RFC 7578). libmicrohttpd's reader is not used: it gives parts without names,
// loses all of them after "boundary=x; charset=y", and does not tell of a truncated body in time.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

enum { MULTIPART_MAX_PARTS = 1000 };

typedef struct Part {
    const char *name;
    const char *filename; // NULL if it has none
    const char *shared;   // where the content is in place of the body, as "OFFSET+SIZE"; or NULL
    Bytes content;        // within the body
} Part;

typedef LIST_OF(Part) Parts;

// `content_type` is the header's value, or NULL.
bool is_multipart(const char *content_type);

bool multipart_parse(const char *content_type, Bytes body, Arena *arena, Parts *parts,
                     Error *error);
