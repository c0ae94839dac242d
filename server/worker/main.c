// brume-worker: renders for the `brume` that started it, and ends when that hangs up.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "assets/resolver.h"
#include "base/clock.h"
#include "base/memory.h"
#include "files/disk.h"
#include "worker/mappings.h"
#include "worker/sandbox.h"
#include "worker/wire.h"

enum {
    LARGEST_HEAP_BLOCK = 32 << 20,
    KEPT_FREE_BYTES = 64 << 20,
    IDLE_MS = 1000,
    WARM_UP_PAUSE_MS = 100
};

// How long the warm-up may put off being ready, besides the program that it is then compiling.
#define WARM_UP_SECONDS 1.2

static bool ask_for_file(void *context, const char *name, const char *referrer, Arena *arena,
                         File *file, Error *error) {
    Wire *wire = context;
    if (strlen(name) > PATH_MAX || (referrer && strlen(referrer) > PATH_MAX)) {
        return FAIL(error, ERROR_NOT_FOUND, "the file name \"%.60s...\" is too long", name);
    }
    WireMessage message;
    int descriptor = -1;
    if (!wire_send_open(wire, name, referrer) ||
        !wire_receive(wire, sizeof(WireFile), arena, &message, &descriptor)) {
        return FAIL(error, ERROR_INTERNAL, "the daemon has gone");
    }
    const WireFile *shared = (const WireFile *)message.payload.data;
    if (shared->error.kind != ERROR_NONE) {
        *error = shared->error;
        return false;
    }
    *file = (File){shared->name, mappings_open(descriptor, shared, arena),
                   hash_bytes(&shared->key, sizeof shared->key)};
    return true;
}

static void prepare_process(void) {
    // A draw cannot be interrupted, so it must not outlive the daemon.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // When memory runs out, the kernel should take a worker and leave the daemon.
    int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (score >= 0) {
        (void)!write(score, "1000", strlen("1000"));
        close(score);
    }
    // Otherwise each render maps its large buffers anew, and faults in every page of them.
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, KEPT_FREE_BYTES);
}

static bool stays_idle(const Wire *wire, int milliseconds) {
    return poll(&(struct pollfd){wire->socket, POLLIN, 0}, 1, milliseconds) == 0;
}

// With an empty shader cache, the warm-up goes on between jobs. False once it is over.
static bool warm_when_idle(Renderer *renderer, const Wire *wire, size_t *step) {
    for (int pause = WARM_UP_PAUSE_MS; stays_idle(wire, pause); pause = 0) {
        if (renderer_warm(renderer, (*step)++, &(RenderStats){0}, &(Error){0}) != WARMING_GOES_ON) {
            malloc_trim(0); // the compiler leaves much behind
            return false;
        }
    }
    return true;
}

static Renderer *start_renderer(const WorkerSetup *setup, size_t *warm_step, RenderStats *stats,
                                Error *error) {
    const char *cache = setup->shader_cache_dir[0] ? setup->shader_cache_dir : NULL;
    SandboxOptions sandbox = {setup->memory_bytes, cache, setup->backend == BACKEND_EGL};
    if (!setup->unconfined && !sandbox_enter(&sandbox, error)) {
        return NULL;
    }
    RendererOptions options = {setup->backend, setup->threads, setup->cache_bytes, cache,
                               setup->limits};
    double deadline = clock_seconds() + WARM_UP_SECONDS;
    Renderer *renderer = renderer_create(&options, error);
    Warming warming = setup->warm ? WARMING_GOES_ON : WARMING_DONE;
    while (renderer && warming == WARMING_GOES_ON && clock_seconds() < deadline) {
        warming = renderer_warm(renderer, (*warm_step)++, stats, error);
    }
    if (warming == WARMING_FAILED) {
        renderer_destroy(renderer);
        return NULL;
    }
    return renderer;
}

// A library that is refused memory often reports a damaged file. In a used worker the cause may be
// what earlier jobs left behind, so it ends, and the daemon repeats the job on a new one.
static void report_want_of_memory(bool is_first_job, Error *error) {
    if (!is_first_job) {
        memory_require(NULL);
    }
    error_explain(error, "the worker ran out of the memory that --worker-memory allows");
}

// free() returns only the top of the heap. The holes below it go back when no job is waiting.
static void trim_heap_when_idle(const Wire *wire, bool warming) {
    if (!warming && stays_idle(wire, IDLE_MS) && mallinfo2().fordblks > KEPT_FREE_BYTES) {
        malloc_trim(0);
    }
}

static bool serve_job(Renderer *renderer, Wire *wire, bool is_first) {
    Arena arena = {0};
    WireMessage message;
    int reply_file = -1;
    bool served = wire_receive(wire, SIZE_MAX, &arena, &message, &reply_file);
    if (served) {
        const Scene *scene = scene_unpack((void *)message.payload.data);
        FileSource files = resolver_create((FileSource){ask_for_file, wire}, &arena);
        RenderResult result = {0};
        Error error = {0};
        errno = 0;
        bool rendered = renderer_render(renderer, scene, &files, &arena, &result, &error);
        if (!rendered && errno == ENOMEM) {
            report_want_of_memory(is_first, &error);
        }
        if (reply_file >= 0) {
            result.body.size = disk_write_all(reply_file, result.body) ? 0 : result.body.size;
            close(reply_file);
        }
        served = wire_send_result(wire, &result, rendered ? NULL : &error);
    }
    arena_free(&arena);
    return served;
}

static bool serve(Wire *wire, Bytes setup_bytes) {
    const WorkerSetup *setup = (const WorkerSetup *)setup_bytes.data;
    RenderResult ready = {0};
    Error error = {ERROR_INTERNAL, .detail = "brume-worker is not of the same version as brume"};
    bool matches = setup_bytes.size == sizeof *setup && strcmp(setup->build, WIRE_BUILD) == 0;
    size_t warm_step = 0;
    Renderer *renderer = matches ? start_renderer(setup, &warm_step, &ready.stats, &error) : NULL;
    wire_send_result(wire, &ready, renderer ? NULL : &error);
    if (!renderer) {
        return false;
    }
    bool warming = setup->warm;
    for (bool is_first = true;; is_first = false) {
        warming = warming && warm_when_idle(renderer, wire, &warm_step);
        if (!serve_job(renderer, wire, is_first)) {
            break;
        }
        trim_heap_when_idle(wire, warming);
    }
    renderer_destroy(renderer);
    return true;
}

int main(void) {
    prepare_process();
    Wire wire = {.socket = WIRE_WORKER_SOCKET, .deadline = INFINITY};
    Arena arena = {0};
    WireMessage setup;
    bool started = wire_receive(&wire, 1 << 20, &arena, &setup, NULL);
    if (!started) {
        (void)fputs("brume-worker is started by brume; see 'brume --help'\n", stderr);
    }
    bool served = started && serve(&wire, setup.payload);
    arena_free(&arena);
    return served ? EXIT_SUCCESS : EXIT_FAILURE;
}
