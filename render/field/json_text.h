// JSON text as people save it.
#pragma once

#include <jansson.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/limits.h"

// A new reference to the value in `text`, which may start with a UTF-8 byte order mark. Size
// (ERROR_TOO_LARGE) and nesting (ERROR_INVALID) are bounded before parsing. Anything else is an
// ERROR_SYNTAX with its line and column, and names what was found: a duplicate key, UTF-16, a
// comment, a trailing comma and so on. Thread-safe.
json_t *json_text_parse(Bytes text, const Limits *limits, Error *error);

// The same for what a program exported, which is read as a browser would: a key may repeat, a name
// may end in \u0000 and an id may have any number of digits. Embedded data does not count towards
// the size.
json_t *json_text_parse_exported(Bytes text, const Limits *limits, Error *error);

// About the most memory that parsing `text` and reading a scene from it takes, in bytes.
size_t json_text_memory(Bytes text);
