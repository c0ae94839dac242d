// What /metrics reports. Thread-safe.
#pragma once

#include "http/routes.h"

typedef struct Metrics Metrics;

extern const char *const stage_names[STAGE_COUNT];

// It lives in `arena`.
Metrics *metrics_create(Arena *arena);

// `route` is NULL for a request that has none.
void metrics_add_request(Metrics *metrics, const Route *route, unsigned status, double seconds);
void metrics_add_parse(Metrics *metrics, double seconds);

// In Prometheus's text format.
Bytes metrics_text(Service *service, Arena *arena);
