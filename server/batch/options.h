// The top level of a batch's JSON.
#pragma once

#include "batch/batch.h"

typedef struct BatchOptions {
    json_t *scene, *variants; // borrowed; `variants` is NULL when there are `frames`
    int frames;
    double fps, turn;
    BatchFormat format;
} BatchOptions;

bool batch_options_read(const json_t *json, const Limits *limits, BatchOptions *options,
                        Error *error);

// As table_schema. It refers to a scene's schema as the definition "scene".
json_t *batch_schema(json_t *definitions);
