// The top level of a batch's JSON.
#pragma once

#include "batch/batch.h"
#include "batch/path.h"

typedef enum Draw { DRAW_ONCE, DRAW_EACH } Draw;

typedef struct BatchOptions {
    json_t *scene, *variants; // borrowed; `variants` is NULL when there are `frames`
    int frames;               // given, or as many as reach the end of the path
    KeyFrames path;
    Interpolation interpolation;
    Draw draw;
    const CocoOptions *coco;
    double fps, turn;
    BatchFormat format;
} BatchOptions;

// The options live in `arena`.
bool batch_options_read(const json_t *json, const Limits *limits, Arena *arena,
                        BatchOptions *options, Error *error);

// As table_schema. It refers to a scene's schema as the definition "scene".
json_t *batch_schema(json_t *definitions);
