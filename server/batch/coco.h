// A batch's labels as one COCO file, gathered from each picture's report. One thread at a time.
#pragma once

#include "base/bytes.h"
#include "field/field.h"

typedef struct CocoOptions {
    const json_t *categories; // a list of names; NULL: every name, as they are met
    double min_transmittance;
    int min_pixels;
    bool masks;
} CocoOptions;

extern const Table COCO_TABLE;

typedef struct Coco Coco;

// It lives in `arena`, and `options` must too.
Coco *coco_create(const CocoOptions *options, Arena *arena);

// Adds the picture `file`. `report` comes from a worker, and may be anything.
bool coco_add(Coco *coco, const char *file, Bytes report, Error *error);

// Of the text so far.
size_t coco_bytes(const Coco *coco);

// The whole file, in the arena. Call it once, last.
Bytes coco_finish(Coco *coco);
