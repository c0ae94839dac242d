// The work on one pair: every file of the recipe that is not there already.
#pragma once

#include "dataset/pairs.h"
#include "dataset/results.h"
#include "jobs/pool.h"

// What all of a run's threads share, and none changes.
typedef struct TaskContext {
    const Recipe *recipe;
    const Results *results;
    const Limits *limits;
    Pool *pool;
} TaskContext;

typedef enum Outcome { OUTCOME_PENDING, OUTCOME_MADE, OUTCOME_KEPT, OUTCOME_FAILED } Outcome;

// `lane`, from 1, is the calling thread's own.
Outcome task_run(const TaskContext *context, const Pair *pair, size_t lane, Error *error);

// A product's file for a pair, relative to the output folder.
const char *product_file(const Product *product, const Pair *pair, Arena *arena);

// Its key in the pair's record.
const char *product_key(const Product *product, Arena *arena);
