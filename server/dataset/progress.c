#include "dataset/progress.h"

#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"

enum { BAR_WIDTH = 20, SECONDS_BETWEEN_LINES = 10 };

Progress progress_begin(size_t total, bool quiet) {
    double now = clock_seconds();
    return (Progress){total, quiet, isatty(STDERR_FILENO), now, now};
}

void progress_show(Progress *progress, const Tally *tally) {
    double now = clock_seconds();
    if (progress->quiet || !progress->total ||
        (!progress->terminal && now - progress->last_shown < SECONDS_BETWEEN_LINES)) {
        return;
    }
    progress->last_shown = now;
    size_t left = tally->counts[OUTCOME_PENDING];
    size_t done = progress->total - left;
    char bar[BAR_WIDTH + 1] = {0};
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', done * BAR_WIDTH / progress->total);

    // Pairs that were kept took no time, and say nothing about the rest.
    char pace[64] = "";
    if (tally->counts[OUTCOME_MADE]) {
        double rate = (double)tally->counts[OUTCOME_MADE] / (now - progress->start);
        long seconds = (long)((double)left / rate);
        (void)snprintf(pace, sizeof pace, ", %.1f/s, %ld:%02ld:%02ld left", rate, seconds / 3600,
                       seconds / 60 % 60, seconds % 60);
    }
    (void)fprintf(stderr, "[%s] %zu/%zu, %zu failed%s%s", bar, done, progress->total,
                  tally->counts[OUTCOME_FAILED], pace, progress->terminal ? "\033[K\r" : "\n");
}

void progress_end(const Progress *progress) {
    if (!progress->quiet && progress->terminal) {
        (void)fputs("\n", stderr);
    }
}
