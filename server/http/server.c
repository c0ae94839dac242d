#include "http/server.h"

#include <fcntl.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "http/exchange.h"
#include "http/metrics.h"
#include "http/openapi.h"
#include "json/owned.h"

enum {
    CONNECTION_BYTES = 128 << 10, // holds the URL and headers, and then each piece of a body
    STACK_BYTES = 2 << 20,        // reading JSON recurses, as deep as --max-json-depth
    SPARE_CONNECTIONS = 256       // past the limit, which are told so
};

// In seconds: how long the failures of aborted renders get to reach their clients.
#define ABORT_GRACE 1.0

struct Server {
    Arena arena;
    Service service;
    struct MHD_Daemon *daemon;
};

static void track_connection(void *clients, struct MHD_Connection *connection, void **context,
                             enum MHD_ConnectionNotificationCode event) {
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *context = client_enter(
            clients,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    } else {
        client_leave(*context);
    }
}

static void destroy(Server *server) {
    clients_destroy(server->service.clients);
    arena_free(&server->arena);
    free(server);
}

Server *server_start(const ServiceOptions *options, Pool *pool, int listener, Error *error) {
    Server *server = memory_zeroed(1, sizeof *server);
    Arena *arena = &server->arena;
    Service *service = &server->service;
    *service =
        (Service){.options = *options,
                  .pool = pool,
                  .clients = clients_create(&options->clients),
                  .metrics = metrics_create(arena),
                  .known_objects = known_objects_create(arena),
                  .schema = arena_json_text(arena, arena_json(arena, scene_schema())),
                  .openapi = arena_json_text(arena, arena_json(arena, openapi_describe(options))),
                  .parsing = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0}};
    fcntl(listener, F_SETFL, O_NONBLOCK);
    unsigned connections = 2 * (unsigned)options->clients.max_connections + SPARE_CONNECTIONS;
    // clang-format off
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        exchange_continue, service,
        MHD_OPTION_URI_LOG_CALLBACK, exchange_begin, service,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_end, service,
        MHD_OPTION_NOTIFY_CONNECTION, track_connection, service->clients,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, connections,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
        MHD_OPTION_END);
    // clang-format on
    if (!server->daemon) {
        error_set(error, ERROR_INTERNAL, "libmicrohttpd could not start");
        destroy(server);
        return NULL;
    }
    return server;
}

// Clients in the listener's backlog believe that they are connected, so they are served too.
static void stop_listening(struct MHD_Daemon *daemon, int listener) {
    struct sockaddr_storage address;
    for (;;) {
        socklen_t size = sizeof address;
        int socket = accept4(listener, (struct sockaddr *)&address, &size, SOCK_CLOEXEC);
        if (socket < 0) {
            break;
        }
        MHD_add_connection(daemon, socket, (struct sockaddr *)&address, size);
    }
    shutdown(listener, SHUT_RDWR);
}

static bool await_clients(Clients *clients, double seconds) {
    double deadline = clock_seconds() + seconds;
    do {
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    } while (clients_count(clients) > 0 && clock_seconds() < deadline);
    return clients_count(clients) == 0;
}

void server_stop(Server *server, double drain_timeout) {
    Service *service = &server->service;
    log_event(service->options.log, LOG_LEVEL_INFO, "draining", NULL);
    atomic_store(&service->draining, true);
    int listener = MHD_quiesce_daemon(server->daemon);
    stop_listening(server->daemon, listener);
    clients_drain(service->clients);
    if (!await_clients(service->clients, drain_timeout)) {
        pool_abort(service->pool);
        await_clients(service->clients, ABORT_GRACE);
    }
    MHD_stop_daemon(server->daemon);
    close(listener);
    log_event(service->options.log, LOG_LEVEL_INFO, "stopped", NULL);
    destroy(server);
}
