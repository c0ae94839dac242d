// JSON values and texts that live as long as an arena.
#pragma once

#include <jansson.h>

#include "base/arena.h"
#include "base/bytes.h"

// Hands a reference, or NULL, to the arena.
json_t *arena_json(Arena *arena, json_t *json);

// Indented, and ending with a new line.
Bytes arena_json_text(Arena *arena, const json_t *json);
