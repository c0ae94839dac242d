// What sums up a run: the list of what it made, skipped and failed at, and its COCO files.
#pragma once

#include "dataset/runner.h"

// The photos that have warnings, and the first few different ones with a photo's name before each.
typedef struct WarningSummary {
    size_t photos;
    Words examples;
} WarningSummary;

// Written a pair at a time, so that memory does not grow with it. The examples live in `arena`.
bool manifest_write(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                    Arena *arena, WarningSummary *warned, Error *error);

// One COCO file for each visibility, from the labels of the photos that are finished.
bool coco_files_write(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                      Error *error);
