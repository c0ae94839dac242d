#include "jobs/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/clock.h"
#include "base/memory.h"
#include "files/local.h"

// Where an installation keeps the worker, from the folder of `brume`.
#define INSTALLED_FOLDER "../libexec/brume"

enum {
    START_SECONDS = 300,
    SOCKET_BUFFER_BYTES = 4 << 20,
    MAX_BYTES_PER_PIXEL = 16,
    MAX_REPORT_BYTES = 256 << 20
};

// Beside this program, as in a build folder, or where it is installed.
static const char *find_program(Arena *arena, Error *error) {
    char self[PATH_MAX] = "";
    (void)!readlink("/proc/self/exe", self, sizeof self - 1);
    const char *folder = path_folder(self, arena);
    const char *const places[] = {".", INSTALLED_FOLDER};
    for (size_t i = 0; self[0] && i < COUNT_OF(places); i++) {
        const char *path = arena_printf(arena, "%s/%s/brume-worker", folder, places[i]);
        if (access(path, X_OK) == 0) {
            return path;
        }
    }
    error_set(error, ERROR_INTERNAL, "the program brume-worker is in neither %s nor %s/%s", folder,
              folder, INSTALLED_FOLDER);
    return NULL;
}

const char *process_fingerprint(const WorkerSetup *setup, Arena *arena) {
    Arena scratch = {0};
    Error error; // a missing program is reported when it is started
    Bytes program = {0};
    const char *path = find_program(&scratch, &error);
    unsigned long long hash = path && local_read(path, &scratch, &program, &error)
                                  ? XXH3_64bits(program.data, program.size)
                                  : 0;
    arena_free(&scratch);
    return arena_printf(arena, "%s %llx %d", setup->build, hash, setup->backend);
}

// Only what tunes the loader, the GL drivers and debugging tools: the rest may hold secrets.
static char **worker_environment(Arena *arena) {
    static const char *const prefixes[] = {
        "LD_",   "GLIBC_", "MALLOC_", "LP_",   "MESA_", "GALLIUM_", "GALLIVM_", "LIBGL_", "EGL_",
        "__EGL", "__GL",   "DRI_",    "ASAN_", "LSAN_", "TSAN_",    "UBSAN_",   "GCOV_",  "LLVM_"};
    LIST_OF(char *) kept = {0};
    for (char **entry = environ; *entry; entry++) {
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            if (strncmp(*entry, prefixes[i], strlen(prefixes[i])) == 0) {
                *LIST_PUSH(arena, &kept) = *entry;
            }
        }
    }
    *LIST_PUSH(arena, &kept) = NULL;
    return kept.items;
}

// Gives 0 or an errno value.
static int spawn(pid_t *pid, const char *program, int socket, Arena *arena) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, WIRE_WORKER_SOCKET);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, WIRE_WORKER_SOCKET + 1);
    // In a process group of its own, Ctrl-C does not end a render that the daemon would finish.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    char *const arguments[] = {"brume-worker", NULL};
    int failure =
        posix_spawn(pid, program, &actions, &attributes, arguments, worker_environment(arena));
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

bool process_spawn(Process *process, const WorkerSetup *setup, Error *error) {
    *process = (Process){.setup = setup};
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        return FAIL(error, ERROR_INTERNAL, "cannot start a worker: %s", strerror(errno));
    }
    for (int end = 0; end < 2; end++) {
        setsockopt(sockets[end], SOL_SOCKET, SO_SNDBUF, &(int){SOCKET_BUFFER_BYTES}, sizeof(int));
    }
    Arena arena = {0};
    const char *program = find_program(&arena, error);
    pid_t pid = 0;
    int failure = program ? spawn(&pid, program, sockets[1], &arena) : 0;
    if (failure) {
        error_set(error, ERROR_INTERNAL, "cannot start %s: %s", program, strerror(failure));
    }
    arena_free(&arena);
    close(sockets[1]);
    if (!program || failure) {
        close(sockets[0]);
        return false;
    }
    process->pid = pid;
    process->socket = sockets[0];
    return true;
}

void process_dismiss(const Process *process) {
    shutdown(process->socket, SHUT_WR);
}

void process_kill(const Process *process) {
    if (process->pid > 0) {
        kill(process->pid, SIGKILL);
    }
}

bool process_await_end(const Process *process, Error *cause) {
    siginfo_t end = {0};
    while (waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
    }
    if (end.si_code == CLD_KILLED || end.si_code == CLD_DUMPED) {
        // The kernel kills for want of memory, and Mesa crashes for want of it.
        error_set(cause, ERROR_INTERNAL,
                  "the renderer was stopped by signal %d (%s); a large scene may need more memory, "
                  "or a higher --worker-memory",
                  end.si_status, strsignal(end.si_status));
    } else if (end.si_status == EXIT_OUT_OF_MEMORY) {
        error_set(cause, ERROR_INVALID,
                  "the render needs more than the %zu MiB that a worker may use: make the picture "
                  "or the models smaller, or raise --worker-memory",
                  process->setup->memory_bytes >> 20);
    } else {
        error_set(cause, ERROR_INTERNAL, "the renderer exited with status %d", end.si_status);
        return false;
    }
    return true;
}

void process_reap(Process *process) {
    if (process->pid > 0) {
        close(process->socket);
        waitpid(process->pid, NULL, 0);
    }
    process->pid = 0;
}

static bool send_file(Wire *wire, const JobFiles *files, Bytes request) {
    const char *name = NULL;
    const char *referrer = NULL;
    if (!files || !wire_read_open(request, &name, &referrer)) {
        return false;
    }
    Arena arena = {0};
    SharedFile file;
    WireFile reply = {0};
    bool found = files->open(files->context, name, referrer, &arena, &file, &reply.error);
    if (found) {
        reply = (WireFile){.offset = file.offset,
                           .size = file.size,
                           .key = file.key,
                           .is_in_shared_memory = file.is_in_shared_memory};
        (void)snprintf(reply.name, sizeof reply.name, "%s", file.name);
    }
    bool sent = wire_send(wire, WIRE_FILE, (Bytes){(const uint8_t *)&reply, sizeof reply},
                          found ? file.descriptor : -1);
    arena_free(&arena);
    return sent;
}

static void free_arena(void *arena) {
    arena_free(arena);
}

// Serves the worker's calls for files until its result comes.
static bool receive_result(const Process *process, Wire *wire, const JobFiles *files, Arena *arena,
                           RenderResult *result, Error *error) {
    size_t limit = process->setup->limits.pixels * MAX_BYTES_PER_PIXEL + MAX_REPORT_BYTES;
    Arena *latest = ARENA_NEW(arena, Arena, 1);
    arena_defer(arena, free_arena, latest);
    for (WireMessage message; wire_receive(wire, limit, latest, &message, NULL);) {
        if (message.type == WIRE_RESULT) {
            return wire_read_result(message.payload, arena, result, error);
        }
        if (message.type != WIRE_OPEN || !send_file(wire, files, message.payload)) {
            break;
        }
        arena_free(latest);
    }
    return false;
}

// Ends a process that broke off the exchange, and says why it did.
static JobEnd explain_loss(const Process *process, const Wire *wire, double timeout, Error *error) {
    char byte = 0;
    ssize_t peeked = recv(process->socket, &byte, 1, MSG_PEEK | MSG_DONTWAIT);
    bool hung_up = peeked == 0 || (peeked < 0 && errno != EAGAIN);
    process_kill(process);
    bool crashed = process_await_end(process, error);
    if (wire->cancelled) {
        error_set(error, ERROR_BUSY, "the render was stopped because its client left");
    } else if (wire->timed_out) {
        error_set(error, ERROR_DEADLINE,
                  "the render did not finish within %g s: make the scene or the picture smaller, "
                  "or raise --timeout",
                  timeout);
    } else if (!hung_up) {
        error_set(error, ERROR_INTERNAL, "the renderer sent a malformed reply");
    } else if (crashed) {
        return JOB_CRASHED;
    }
    return JOB_LOST;
}

bool process_await_ready(const Process *process, RenderStats *stats, Error *error) {
    Wire wire = {.socket = process->socket, .deadline = clock_seconds() + START_SECONDS};
    Bytes setup = {(const uint8_t *)process->setup, sizeof *process->setup};
    Arena arena = {0};
    RenderResult result = {0};
    if (!wire_send(&wire, WIRE_SETUP, setup, -1) ||
        !receive_result(process, &wire, NULL, &arena, &result, error)) {
        explain_loss(process, &wire, START_SECONDS, error);
    }
    arena_free(&arena);
    *stats = result.stats;
    if (error->kind != ERROR_NONE) {
        return FAIL(error, ERROR_INTERNAL, "a worker could not start: %s", error->detail);
    }
    return true;
}

JobEnd process_run(const Process *process, const Job *job, double timeout, WireTick tick,
                   Arena *arena, RenderResult *result, Error *error) {
    double now = clock_seconds();
    Wire wire = {process->socket, now + timeout, .tick = tick, .next_tick = now + WIRE_TICK};
    const ReplyPlace *place = job->reply_place;
    bool placed = place && lseek(place->descriptor, place->offset, SEEK_SET) >= 0;
    errno = 0;
    bool sent = wire_send(&wire, WIRE_RENDER, job->scene, placed ? place->descriptor : -1);
    if (sent && receive_result(process, &wire, &job->files, arena, result, error)) {
        return JOB_ANSWERED;
    }
    // A reset means that the process died without reading the job.
    bool unread = !wire.timed_out && !wire.cancelled && (!sent || errno == ECONNRESET);
    *result = (RenderResult){0};
    JobEnd end = explain_loss(process, &wire, timeout, error);
    return unread ? JOB_NOT_BEGUN : end;
}
