// The variants that a batch's `frames`, `turn`, `path` and `draw` stand for.
#pragma once

#include "batch/options.h"

// A new reference: one merge patch for each frame. `scene` is `options->scene` as read.
json_t *frames_generate(const BatchOptions *options, const Scene *scene);

// A new reference: the variants, with its index as the `name` of each that has none.
json_t *frames_name_each(json_t *variants);
