// Fog under a game engine's own parameter names, translated into Brume's layers.
#pragma once

#include "scene/tables.h"

enum { MAX_ENGINE_LAYERS = 4 };

// Fields of Brume's own that go on top of any engine's translation. Ends with NULL.
extern const char *const ENGINE_OWN_FIELDS[];

// The table of the engine that `name` spells. NULL, with the reader's error set, if there is none.
const Table *engine_table(Reader *reader, const json_t *name);

// Reads a JSON object that has `engine`, and appends up to MAX_ENGINE_LAYERS to `layers`.
bool engine_read(Reader *reader, const json_t *json, FogLayer *layers, size_t *count);

// Appends a `$ref` for each engine to the list `forms`.
void engine_describe(json_t *forms, json_t *definitions);
