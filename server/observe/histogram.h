// Durations counted in fixed buckets, as Prometheus wants them.
#pragma once

#include <stdint.h>
#include <stdio.h>

enum { HISTOGRAM_BUCKETS = 17 };

typedef struct Histogram {
    uint64_t counts[HISTOGRAM_BUCKETS]; // of each bucket alone
    double sum;
} Histogram;

void histogram_add(Histogram *histogram, double seconds);

// Prints the series of the metric `name` for one value of one label.
void histogram_print(const Histogram *histogram, const char *name, const char *label,
                     const char *value, FILE *out);
