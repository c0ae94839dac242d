// `brume serve`: the service, from its flags to its last request.
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <nettle/base16.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/vector.h"
#include "cli/address.h"
#include "cli/commands.h"
#include "cli/machine.h"
#include "cli/settings.h"
#include "files/disk.h"
#include "files/local.h"
#include "http/server.h"
#include "jobs/process.h"
#include "worker/sandbox.h"

enum { TOKEN_BYTES = 24, MALLOC_ARENAS = 2, LARGEST_HEAP_BLOCK = 8 << 20 };

typedef struct ServeSettings {
    ServiceOptions service;
    const char *token_file, *shared_path;
    bool skips_warm_up, no_token, exits_with_stdin;
    int queue_length;
    double queue_timeout, drain_timeout;
    Log log;
} ServeSettings;

#define AT(field) offsetof(ServeSettings, field)

static const Flag flags[] = {
    {"token", FLAG_TEXT, AT(service.access.token), "TEXT",
     .help = "Bearer token that clients must send; off loopback, one is made if none is given"},
    {"token-file", FLAG_TEXT, AT(token_file), "FILE", .help = "Read the token from a file"},
    {"no-token", FLAG_SWITCH, AT(no_token), .help = "Serve without a token, even off loopback"},
    {"allow-origin", FLAG_TEXT, AT(service.access.origins), "LIST",
     .help = "Other sites whose pages may call the service, such as https://a.example; * is all"},
    {"allow-host", FLAG_TEXT, AT(service.access.hosts), "LIST",
     .help = "Names besides localhost of a loopback service that has no token; * is all"},
    {"queue", FLAG_INTEGER, AT(queue_length), "N", "Renders that may wait for a worker",
     .max = 100000},
    {"queue-timeout", FLAG_NUMBER, AT(queue_timeout), "SECONDS", "Time that they may wait",
     .min = 0.001, .max = 1e6},
    {"request-timeout", FLAG_NUMBER, AT(service.request_timeout), "SECONDS",
     "Time from a request's first line until its reply is ready", .min = 0.1, .max = 1e6},
    {"client-timeout", FLAG_NUMBER, AT(service.clients.timeout), "SECONDS",
     "How far a client may fall behind 16 KiB/s, sending, reading or idle", .min = 0.1, .max = 1e6},
    {"drain-timeout", FLAG_NUMBER, AT(drain_timeout), "SECONDS",
     "Time that requests get to finish after SIGTERM", .max = 1e6},
    {"exit-with-stdin", FLAG_SWITCH, AT(exits_with_stdin),
     .help = "Stop at once when standard input closes, as it does when a parent program ends"},
    {"shared-memory", FLAG_TEXT, AT(shared_path), "FILE",
     .help = "With --socket: a file in which clients may put the parts of their requests"},
    {"no-warm-up", FLAG_SWITCH, AT(skips_warm_up),
     .help = "Be ready sooner, and prepare each program when it is first needed"},
    {"max-connections", FLAG_INTEGER, AT(service.clients.max_connections), "N",
     "Most connections at once", .min = 1, .max = 100000},
    {"max-body", FLAG_BYTES, AT(service.max_body), "SIZE", "Largest upload or multipart request",
     .min = 1},
    {"max-buffered", FLAG_BYTES, AT(service.clients.max_buffered), "SIZE",
     "Memory for all requests and replies in transit; by default an eighth of all, up to 1G",
     .min = 1},
    {"max-request-memory", FLAG_BYTES, AT(service.max_request_memory), "SIZE",
     "Memory for reading one request; by default an eighth of all, up to 2G", .min = 1},
    {"max-store", FLAG_BYTES, AT(service.store.capacity), "SIZE",
     .help = "Size of the asset store"},
    {"max-variants", FLAG_COUNT, AT(service.max_variants), "N", "Most pictures in a batch",
     .min = 1},
    {"max-batches", FLAG_INTEGER, AT(service.max_batches), "N", "Most batches at once", .min = 1},
    {"log-level", FLAG_CHOICE, AT(log.level), NULL, "The least that is logged",
     .choices = log_level_names},
    {0}};

static const ServeSettings defaults = {
    .service = {.clients = {.timeout = 30, .max_connections = 512},
                .store = {.capacity = 10ULL << 30},
                .request_timeout = 600,
                .max_body = 256 << 20,
                .max_variants = 10000,
                .max_batches = 8},
    .queue_length = 64,
    .queue_timeout = 60,
    .drain_timeout = 25};

static bool read_token_file(const char *path, Arena *arena, const char **token, Error *error) {
    Bytes content;
    if (!local_read(path, arena, &content, error)) {
        return false;
    }
    *token = (const char *)bytes_without_bom(content).data;
    return true;
}

// A secret that is read from a file or a Kubernetes Secret often ends with a new line.
static bool trim_token(const char **token, Arena *arena, Error *error) {
    const char *start = *token + strspn(*token, " \t\r\n");
    size_t length = strlen(start);
    while (length && strchr(" \t\r\n", start[length - 1])) {
        length--;
    }
    *token = arena_printf(arena, "%.*s", (int)length, start);
    return (length && !strpbrk(*token, "\r\n")) ||
           FAIL(error, ERROR_INVALID, "the token must be one line of text");
}

static const char *generate_token(Arena *arena) {
    uint8_t random[TOKEN_BYTES];
    arc4random_buf(random, sizeof random);
    char *token = ARENA_NEW(arena, char, BASE16_ENCODE_LENGTH(sizeof random) + 1);
    base16_encode_update(token, sizeof random, random);
    // On standard output, away from the log.
    printf("Clients must send \"Authorization: Bearer\" with this token. Set it to keep it.\n"
           "BRUME_TOKEN=%s\n",
           token);
    (void)fflush(stdout);
    return token;
}

static bool settle_access(ServeSettings *settings, const Listener *listener, Arena *arena,
                          Error *error) {
    Access *access = &settings->service.access;
    if ((access->token != NULL) + (settings->token_file != NULL) + settings->no_token > 1) {
        return FAIL(error, ERROR_INVALID,
                    "give only one of --token, --token-file and --no-token, or of their twins");
    }
    if ((settings->token_file &&
         !read_token_file(settings->token_file, arena, &access->token, error)) ||
        (access->token && !trim_token(&access->token, arena, error))) {
        return false;
    }
    if (!access->token && !listener->is_loopback && !settings->no_token) {
        access->token = generate_token(arena);
    }
    // No web page can reach a Unix socket, whatever name it uses.
    access->checks_host = listener->is_loopback && !listener->is_unix && !access->token;
    return true;
}

// Any client could have the file's content drawn, so only the service's own user may be one.
static bool open_shared_memory(ServeSettings *settings, const Listener *listener, Arena *arena,
                               Error *error) {
    const char *path = settings->shared_path;
    settings->service.shared_memory = -1;
    if (!path) {
        return true;
    }
    if (!listener->is_unix) {
        return FAIL(error, ERROR_INVALID, "--shared-memory needs --socket");
    }
    settings->service.shared_memory = open(path, O_RDONLY | O_CLOEXEC);
    if (settings->service.shared_memory < 0) {
        return FAIL(error, ERROR_INVALID, "%s: %s; see --shared-memory", path, strerror(errno));
    }
    disk_close_with(arena, settings->service.shared_memory);
    return true;
}

static void prepare_process(sigset_t *stop_signals) {
    // A thread for each connection would otherwise spread freed memory over many heaps.
    mallopt(M_ARENA_MAX, MALLOC_ARENAS);
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_HEAP_BLOCK);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
    sigemptyset(stop_signals);
    sigaddset(stop_signals, SIGTERM);
    sigaddset(stop_signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, stop_signals, NULL);
}

// The server's own quarter of the memory; settings.c shares out the workers' part.
static void share_memory(ServiceOptions *service, const Machine *machine) {
    double eighth = machine->memory_bytes / 8;
    if (!service->clients.max_buffered) {
        service->clients.max_buffered = (size_t)lesser(eighth, 1 << 30);
    }
    if (!service->max_request_memory) {
        service->max_request_memory = (size_t)lesser(eighth, 2U << 30);
    }
}

static void warn_of_overcommit(const ServiceOptions *service, const WorkerSetup *setup,
                               const Machine *machine) {
    double allowed = (double)setup->memory_bytes * service->workers +
                     (double)service->clients.max_buffered + (double)service->max_request_memory;
    if (machine->is_confined && allowed > machine->memory_bytes) {
        log_event(service->log, LOG_LEVEL_WARNING, "memory is overcommitted",
                  json_pack("{so}", "detail",
                            json_sprintf("the settings allow %.0f MiB, and the control group %.0f: "
                                         "lower --workers or --worker-memory",
                                         allowed / (1 << 20), machine->memory_bytes / (1 << 20))));
    }
}

static void announce(const Listener *listener, const ServiceOptions *service,
                     const WorkerSetup *setup) {
    // Whatever the log's level, because with --port 0 this is the only way to find the service.
    log_event(&(Log){LOG_LEVEL_INFO}, LOG_LEVEL_INFO, "listening",
              json_pack("{ss ss si si sI sI sI sb so*}", "url", listener->url, "version",
                        BRUME_VERSION, "workers", service->workers, "threads", setup->threads,
                        "worker_memory", (json_int_t)setup->memory_bytes, "max_buffered",
                        (json_int_t)service->clients.max_buffered, "max_request_memory",
                        (json_int_t)service->max_request_memory, "needs_token",
                        service->access.token != NULL, "data_dir",
                        json_string(service->store.folder)));
    if (setup->unconfined || !sandbox_hides_files()) {
        log_event(
            service->log, LOG_LEVEL_WARNING, "workers can read files",
            json_pack("{ss}", "detail",
                      setup->unconfined ? "the sandbox is off" : "this kernel has no Landlock"));
    }
}

typedef enum Stop { STOP_NOT_YET, STOP_SIGNAL, STOP_END_OF_INPUT, STOP_FAILURE } Stop;

static Stop await_stop(const sigset_t *stop_signals, bool watches_input, Pool *pool, Error *error) {
    enum { POOL_CHECK_MS = 200 };
    struct pollfd watched[] = {{.fd = signalfd(-1, stop_signals, SFD_CLOEXEC), .events = POLLIN},
                               {.fd = watches_input ? STDIN_FILENO : -1, .events = POLLIN}};
    Stop stop = STOP_NOT_YET;
    while (stop == STOP_NOT_YET) {
        char ignored[256];
        poll(watched, COUNT_OF(watched), POOL_CHECK_MS);
        if (sigtimedwait(stop_signals, NULL, &(struct timespec){0}) >= 0) {
            stop = STOP_SIGNAL;
        } else if (watched[1].revents && read(STDIN_FILENO, ignored, sizeof ignored) <= 0) {
            stop = STOP_END_OF_INPUT;
        } else if (!pool_is_sound(pool, error)) {
            stop = STOP_FAILURE;
        }
    }
    close(watched[0].fd);
    return stop;
}

static bool serve(ServeSettings *settings, const Address *address, RenderSettings *render,
                  Arena *arena, Error *error) {
    sigset_t stop_signals;
    prepare_process(&stop_signals);
    bool needs_store = render->data_dir != NULL;
    PoolOptions pool_options = render_settings_resolve(render, arena);
    pool_options.queue_length = settings->queue_length;
    pool_options.queue_timeout = settings->queue_timeout;
    pool_options.setup.warm = !settings->skips_warm_up;
    pool_options.log = &settings->log;
    ServiceOptions *service = &settings->service;
    service->store.folder = render->data_dir;
    service->limits = render->limits;
    service->renderer = process_fingerprint(&pool_options.setup, arena);
    service->workers = render->workers;
    service->log = &settings->log;
    service->render_timeout = pool_options.timeout;
    service->clients.timeout = lesser(service->clients.timeout, service->request_timeout);
    Machine machine = machine_measure();
    share_memory(service, &machine);

    Listener listener;
    if (!address_listen(address, arena, &listener, error) ||
        !settle_access(settings, &listener, arena, error) ||
        !open_shared_memory(settings, &listener, arena, error)) {
        return false;
    }
    // Without a home that can be written, everything but uploads still works.
    bool has_store = store_prepare(&service->store, error);
    if (needs_store && !has_store) {
        return false;
    }
    announce(&listener, service, &pool_options.setup);
    warn_of_overcommit(service, &pool_options.setup, &machine);
    if (!has_store) {
        log_event(service->log, LOG_LEVEL_WARNING, "assets cannot be stored",
                  json_pack("{ss}", "detail", error->detail));
    }
    Pool *pool = pool_create(&pool_options);
    Server *server = server_start(service, pool, listener.socket, error);
    Stop stop =
        server ? await_stop(&stop_signals, settings->exits_with_stdin, pool, error) : STOP_FAILURE;
    if (server) {
        // A second signal ends the process at once.
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
        server_stop(server, stop == STOP_END_OF_INPUT ? 0 : settings->drain_timeout);
    }
    pool_destroy(pool);
    return stop != STOP_FAILURE;
}

int serve_main(int argc, char **argv) {
    ServeSettings settings = defaults;
    Address address = ADDRESS_DEFAULT;
    RenderSettings render = RENDER_SETTINGS_DEFAULT;
    render.timeout = 60;
    render.is_service = true;
    CommandLine line = {.usage = "serve [flags]",
                        .description = "Serves the API and the studio until SIGTERM.\n"
                                       "Each flag may also be given as the variable in brackets.\n",
                        .groups = {address_flags(&address),
                                   {flags, &settings, .has_twins = true},
                                   render_settings_flags(&render)}};
    Arena arena = {0};
    Operands operands;
    int status = EXIT_SUCCESS;
    Error error;
    if (flags_parse(&line, argc, argv, &arena, &operands, &status) &&
        !serve(&settings, &address, &render, &arena, &error)) {
        status = command_fail(NULL, &error);
    }
    arena_free(&arena);
    return status;
}
