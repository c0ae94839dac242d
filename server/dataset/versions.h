// Telling whether the inputs of a result have changed.
#pragma once

#include "dataset/listing.h"

// A fingerprint that is the same in every process and release: 32 hexadecimal digits.
const char *fingerprint_of(const char *text, Arena *arena);

// Changes when the file's name, time or content does. The content is read only if `known`, which an
// earlier call filled as `noted`, does not vouch for it. Both may be NULL.
const char *version_of(const Entry *entry, const json_t *known, json_t *noted, Arena *arena);
