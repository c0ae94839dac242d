#include "http/metrics.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"

enum { STATUS_LIMIT = 600 };

const char *const stage_names[STAGE_COUNT] = {[STAGE_LOAD] = "load",
                                              [STAGE_PLAN] = "plan",
                                              [STAGE_DRAW] = "draw",
                                              [STAGE_FOG] = "fog",
                                              [STAGE_ENCODE] = "encode"};

typedef struct RouteMetrics {
    uint64_t by_status[STATUS_LIMIT];
    Histogram seconds;
} RouteMetrics;

struct Metrics {
    pthread_mutex_t mutex;
    size_t count; // the routes, and then the requests that had none
    RouteMetrics *routes;
    Histogram parse_seconds;
};

Metrics *metrics_create(Arena *arena) {
    Metrics *metrics = ARENA_NEW(arena, Metrics, 1);
    *metrics = (Metrics){.mutex = PTHREAD_MUTEX_INITIALIZER};
    while (routes[metrics->count++].method) {
    }
    metrics->routes = ARENA_NEW(arena, RouteMetrics, metrics->count);
    return metrics;
}

void metrics_add_request(Metrics *metrics, const Route *route, unsigned status, double seconds) {
    RouteMetrics *counts = &metrics->routes[route ? (size_t)(route - routes) : metrics->count - 1];
    pthread_mutex_lock(&metrics->mutex);
    counts->by_status[status % STATUS_LIMIT]++;
    histogram_add(&counts->seconds, seconds);
    pthread_mutex_unlock(&metrics->mutex);
}

void metrics_add_parse(Metrics *metrics, double seconds) {
    pthread_mutex_lock(&metrics->mutex);
    histogram_add(&metrics->parse_seconds, seconds);
    pthread_mutex_unlock(&metrics->mutex);
}

static const char *introduce(FILE *out, const char *name, const char *type, const char *help) {
    (void)fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
    return name;
}

static void print_values(Service *service, const PoolStats *pool, FILE *out) {
    const struct {
        const char *name, *help;
        uint64_t value;
    } values[] = {
        {"brume_program_compiles_total", "Shader programs built.", pool->program_compiles},
        {"brume_program_cache_hits_total", "Shader programs reused.", pool->program_cache_hits},
        {"brume_surfaces_reused_total", "Renders that drew only fog.", pool->surfaces_reused},
        {"brume_worker_restarts_total", "Workers replaced.", pool->restarts},
        {"brume_jobs_dropped_total", "Renders whose client left.", pool->jobs_dropped},
        {"brume_jobs_retried_total", "Renders repeated on a new worker.", pool->jobs_retried},
        {"brume_workers_alive", "Workers that have started.", (uint64_t)pool->workers_alive},
        {"brume_workers_busy", "Workers that are rendering.", (uint64_t)pool->workers_busy},
        {"brume_queue_length", "Single renders waiting.", (uint64_t)pool->jobs_waiting},
        {"brume_batch_queue_length", "Batch pictures waiting.", (uint64_t)pool->lane_jobs_waiting},
        {"brume_batches_running", "Batches under way.", (uint64_t)atomic_load(&service->batches)},
        {"brume_connections", "Open connections.", (uint64_t)clients_count(service->clients)}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const char *name = values[i].name;
        introduce(out, name, strstr(name, "_total") ? "counter" : "gauge", values[i].help);
        (void)fprintf(out, "%s %" PRIu64 "\n", name, values[i].value);
    }
}

static const char *route_name(size_t index) {
    return routes[index].method ? routes[index].name : "none";
}

static void print_requests(const Metrics *metrics, FILE *out) {
    const char *name = introduce(out, "brume_requests_total", "counter", "Requests finished.");
    for (size_t i = 0; i < metrics->count; i++) {
        for (int status = 0; status < STATUS_LIMIT; status++) {
            uint64_t count = metrics->routes[i].by_status[status];
            if (count) {
                (void)fprintf(out, "%s{route=\"%s\",status=\"%d\"} %" PRIu64 "\n", name,
                              route_name(i), status, count);
            }
        }
    }
    name = introduce(out, "brume_request_duration_seconds", "histogram",
                     "From a request's first line to its reply's last byte.");
    for (size_t i = 0; i < metrics->count; i++) {
        if (metrics->routes[i].seconds.sum > 0) {
            histogram_print(&metrics->routes[i].seconds, name, "route", route_name(i), out);
        }
    }
}

static void print_stages(const Metrics *metrics, const PoolStats *pool, FILE *out) {
    const char *name =
        introduce(out, "brume_stage_duration_seconds", "histogram", "Each stage of a render.");
    histogram_print(&metrics->parse_seconds, name, "stage", "parse", out);
    histogram_print(&pool->queue_seconds, name, "stage", "queue", out);
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        histogram_print(&pool->stage_seconds[stage], name, "stage", stage_names[stage], out);
    }
}

Bytes metrics_text(Service *service, Arena *arena) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = memory_require(open_memstream(&text, &size));
    PoolStats pool = pool_stats(service->pool);
    print_values(service, &pool, out);
    pthread_mutex_lock(&service->metrics->mutex);
    print_requests(service->metrics, out);
    print_stages(service->metrics, &pool, out);
    pthread_mutex_unlock(&service->metrics->mutex);
    (void)fclose(out);
    arena_defer(arena, free, text);
    return (Bytes){(const uint8_t *)text, size};
}
