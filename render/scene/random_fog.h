// Random fog. Any value in a scene's `fog`, up to the whole of it, may be
//     {"range": [low, high], "log": false}  or  {"choice": [a, b, ...], "weights": [1, 3, ...]}.
// What is drawn for a value depends only on the seed, the item's name and the value's place in the
// fog. It is the same on every machine, and must stay so between versions. All is thread-safe.
//
// scene_read draws by itself, with the scene's `seed` and `name`.
#pragma once

#include "field/field.h"

// Whether there is a range or a choice anywhere in `fog`, which may be NULL.
bool fog_is_random(const json_t *fog);

// A new reference: the scene's `fog` with every range and choice drawn, as scene_read has it. NULL
// if the scene has no random fog, or one that scene_read refuses.
json_t *random_fog_drawn(const json_t *scene);

// The same for scene_read. It first tries each end of every range and each option of every choice,
// so that a mistake shows whatever the seed. The error points into the scene.
json_t *random_fog_read(Reader *reader, const json_t *scene);

// The JSON Schema of a value that has a range or a choice in it, as a reference to `definitions`.
json_t *random_fog_describe(json_t *definitions);
