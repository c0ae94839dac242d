// What all requests share.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "http/clients.h"
#include "http/known_objects.h"
#include "jobs/pool.h"
#include "store/store.h"

typedef struct Access {
    const char *token;           // NULL: none is needed
    const char *origins, *hosts; // lists with commas between, or NULL
    bool checks_host;
} Access;

typedef struct ServiceOptions {
    Access access;
    ClientLimits clients;
    Limits limits;
    Store store;
    int shared_memory;    // a descriptor of the file that --shared-memory names; -1: none
    const char *renderer; // changes whenever the same scene might give another picture
    int workers, max_batches;
    size_t max_body, max_request_memory, max_variants;
    double render_timeout, request_timeout;
    const Log *log;
} ServiceOptions;

// Parsed JSON takes many times the memory of its text, so large texts take turns.
typedef struct ParseGate {
    pthread_mutex_t mutex;
    pthread_cond_t left;
    size_t bytes; // of the texts that are being parsed
} ParseGate;

typedef struct Service {
    ServiceOptions options;
    Pool *pool;
    Clients *clients;
    struct Metrics *metrics;
    Bytes schema, openapi;
    atomic_bool draining;
    atomic_int batches;
    ParseGate parsing;
    KnownObjects *known_objects;
} Service;
