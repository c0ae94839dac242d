// The list of what a run made, and of what failed and why.
#pragma once

#include "dataset/runner.h"

// Written a pair at a time, so that memory does not grow with it. `warned` counts the pairs that
// have warnings.
bool manifest_write(const TaskContext *context, const Pairing *pairing, const Tally *tally,
                    size_t *warned, Error *error);
