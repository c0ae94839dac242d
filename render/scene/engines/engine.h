// Fog under a game engine's own parameter names, translated into Brume's layers.
#pragma once

#include "scene/tables.h"

enum { MAX_ENGINE_LAYERS = 2 };

// Reads a JSON object that has `engine`, and appends up to MAX_ENGINE_LAYERS to `layers`.
bool engine_read(Reader *reader, const json_t *json, FogLayer *layers, size_t *count);

// Appends a `$ref` for each engine to the list `forms`.
void engine_describe(json_t *forms, json_t *definitions);
