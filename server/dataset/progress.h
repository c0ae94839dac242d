// A progress bar on standard error: redrawn on a terminal, else a line now and then.
#pragma once

#include "dataset/runner.h"

typedef struct Progress {
    size_t total;
    bool quiet, terminal;
    double start, last_shown;
} Progress;

Progress progress_begin(size_t total, bool quiet);
void progress_show(Progress *progress, const Tally *tally);
void progress_end(const Progress *progress);
