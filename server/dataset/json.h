// The few steps with JSON that the parts of `brume dataset` share.
#pragma once

#include <jansson.h>

#include "base/error.h"
#include "base/limits.h"
#include "json/owned.h"

// The result lives as long as `arena`.
json_t *json_read_file(const char *path, const Limits *limits, Arena *arena, Error *error);

// The member `key`, which is made an empty object if it is absent.
json_t *json_section(json_t *object, const char *key);

// A new string from a file name or a message, with '?' for what is not printable UTF-8.
json_t *json_printable(const char *text);

// On one line.
const char *json_line(const json_t *json, Arena *arena);
