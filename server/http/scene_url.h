// A scene's JSON as the argument of a URL: base64url of its zlib stream.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

const char *scene_url_encode(Bytes text, Arena *arena);

// Refuses a text of more than `limit` bytes, without inflating the rest.
bool scene_url_decode(const char *argument, size_t limit, Arena *arena, Bytes *text, Error *error);
