// What is in force in a scene: the values that follow from defaults, presets, other fields and an
// engine's many spellings. An editor shows these, and so need not know the rules.
#pragma once

#include <jansson.h>

#include "base/limits.h"

// A new reference: {"values", "aliases"}, as the API's `resolution` describes them. It never fails:
// a value that is refused is passed on as it was given, and the rest is still worked out. No file
// is opened. Thread-safe.
json_t *scene_resolve(const json_t *scene, const Limits *limits);
