// What the daemon and a worker of the same build say to each other over a Unix socket.
//
//     daemon                     worker
//     SETUP                  →
//                            ←   RESULT, without a body: ready, or why not
//     RENDER: packed scene   →
//                            ←   OPEN: name, referrer    } any number
//     FILE, with descriptor  →                           } of times
//                            ←   RESULT
//
// If a descriptor comes with RENDER, the worker writes the result's body there instead.
//
// A worker reads hostile files, so the daemon believes nothing it says: see the wire_read
// functions.
#pragma once

#include <linux/limits.h>

#include "files/source.h"
#include "render.h"

#define WIRE_BUILD "brume " BRUME_VERSION

#define WIRE_TICK 0.25 // seconds

enum {
    WIRE_WORKER_SOCKET = 3, // the descriptor that a worker is started with
    WIRE_MAX_WARNINGS = 200
};

typedef enum WireType { WIRE_SETUP, WIRE_RENDER, WIRE_OPEN, WIRE_FILE, WIRE_RESULT } WireType;

typedef struct WorkerSetup {
    char build[32]; // WIRE_BUILD
    Backend backend;
    int threads;
    size_t cache_bytes, memory_bytes;
    Limits limits;
    bool warm;                       // draw the common programs before saying ready
    bool unconfined;                 // do not enter the sandbox
    char shader_cache_dir[PATH_MAX]; // empty: none
} WorkerSetup;

typedef struct WireFile {
    Error error; // ERROR_NONE if there is a descriptor
    uint64_t offset, size;
    Hash key;
    bool is_in_shared_memory;
    char name[PATH_MAX];
} WireFile;

// Optional: called a few times a second during a wait for the other side. False ends the wait, and
// the transfer fails.
typedef struct WireTick {
    bool (*call)(void *context);
    void *context;
} WireTick;

typedef struct Wire {
    int socket;
    double deadline; // on clock_seconds; INFINITY: none
    bool timed_out;  // set by the call that failed for that reason
    WireTick tick;
    double next_tick; // on clock_seconds
    bool cancelled;   // by the tick
} Wire;

typedef struct WireMessage {
    uint64_t type; // a WireType, if the sender is honest
    Bytes payload; // writable, and aligned for any type
} WireMessage;

// `descriptor` goes along unless it is -1.
bool wire_send(Wire *wire, WireType type, Bytes payload, int descriptor);

// Refuses a payload over `limit`. Accepts a descriptor only if `descriptor` is not NULL, and
// then sets it, to -1 if none came.
bool wire_receive(Wire *wire, size_t limit, Arena *arena, WireMessage *message, int *descriptor);

// The worker's two messages. `failure` is NULL for a success.
bool wire_send_open(Wire *wire, const char *name, const char *referrer);
bool wire_send_result(Wire *wire, const RenderResult *result, const Error *failure);

// These accept any bytes, and return false if they are malformed. What they give points into
// `payload` or `arena`. A render's own failure is in `failure`, whose kind is else ERROR_NONE.
bool wire_read_open(Bytes payload, const char **name, const char **referrer);
bool wire_read_result(Bytes payload, Arena *arena, RenderResult *result, Error *failure);
