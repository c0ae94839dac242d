// The work on one pair: every file of the recipe that is not there already.
#pragma once

#include "dataset/labels.h"
#include "dataset/results.h"
#include "jobs/pool.h"

// What all of a run's threads share, and none changes.
typedef struct TaskContext {
    const Listing *listing;
    const Recipe *recipe;
    const Labels *labels; // NULL unless they are asked for
    const Results *results;
    const Limits *limits;
    const char *renderer; // changes with the worker program
    Pool *pool;
} TaskContext;

// What one thread keeps between its tasks.
typedef struct Lane {
    size_t number;            // from 1
    const Sequence *sequence; // the last whose photos were looked at
    char sequence_version[33];
} Lane;

typedef enum Outcome {
    OUTCOME_PENDING,
    OUTCOME_MADE,
    OUTCOME_KEPT,
    OUTCOME_SKIPPED,
    OUTCOME_FAILED
} Outcome;

Outcome task_run(const TaskContext *context, const Pair *pair, Lane *lane, Error *error);

// A product's file for a pair, relative to the output folder.
const char *product_file(const Product *product, const Pair *pair, Arena *arena);

// Its key in the pair's record.
const char *product_key(const Product *product, Arena *arena);
