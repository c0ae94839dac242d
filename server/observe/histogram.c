#include "observe/histogram.h"

#include <inttypes.h>

// The last bucket has no bound.
static const double bounds[HISTOGRAM_BUCKETS - 1] = {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005,
                                                     0.01,   0.025,   0.05,   0.1,   0.25,   0.5,
                                                     1,      2.5,     10,     30};

void histogram_add(Histogram *histogram, double seconds) {
    int bucket = 0;
    while (bucket < HISTOGRAM_BUCKETS - 1 && seconds > bounds[bucket]) {
        bucket++;
    }
    histogram->counts[bucket]++;
    histogram->sum += seconds;
}

void histogram_print(const Histogram *histogram, const char *name, const char *label,
                     const char *value, FILE *out) {
    uint64_t total = 0;
    for (int bucket = 0; bucket < HISTOGRAM_BUCKETS; bucket++) {
        char bound[16] = "+Inf";
        if (bucket < HISTOGRAM_BUCKETS - 1) {
            (void)snprintf(bound, sizeof bound, "%g", bounds[bucket]);
        }
        total += histogram->counts[bucket];
        (void)fprintf(out, "%s_bucket{%s=\"%s\",le=\"%s\"} %" PRIu64 "\n", name, label, value,
                      bound, total);
    }
    (void)fprintf(out, "%s_sum{%s=\"%s\"} %.9g\n%s_count{%s=\"%s\"} %" PRIu64 "\n", name, label,
                  value, histogram->sum, name, label, value, total);
}
