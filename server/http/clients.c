#include "http/clients.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/vector.h"

enum { BYTES_PER_SECOND = 16 << 10, LINGER_PAUSE_MS = 2000 };

// In seconds.
#define TICK 0.25
#define TOLERATED_LAG 1.0
#define SURPLUS_PATIENCE 2.0
#define DRAINING_PATIENCE 0.75

struct Client {
    LIST_ENTRY(Client) link;
    Clients *clients;
    int socket;
    bool is_surplus;
    ClientState state;
    bool is_cut;
    double lag, checked;      // seconds behind the least rate, and when that was last worked out
    uint64_t moved;           // bytes both ways until then
    _Atomic uint64_t counted; // by client_count_bytes
    size_t held;
};

struct Clients {
    ClientLimits limits;
    pthread_t watcher;
    pthread_mutex_t mutex; // guards all below, and the clients
    pthread_cond_t stopped;
    LIST_HEAD(, Client) all;
    int count, seated; // the seated are neither surplus nor cut
    size_t held;
    bool draining, stopping;
};

// The connection's own thread then finds it closed, and cleans up.
static void cut(Client *client) {
    Clients *clients = client->clients;
    clients->seated -= !client->is_surplus && !client->is_cut;
    clients->held -= client->held;
    client->held = 0;
    client->is_cut = true;
    shutdown(client->socket, SHUT_RDWR);
}

// The kernel's count covers headers, bodies and replies alike.
static uint64_t bytes_moved(const Client *client) {
    struct tcp_info info = {0};
    if (getsockopt(client->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info}) != 0) {
        return client->counted;
    }
    return info.tcpi_bytes_acked + info.tcpi_bytes_received;
}

static void update_lag(Client *client, double now) {
    if (client->state != CLIENT_WAITING) {
        client->lag += now - client->checked;
    }
    client->checked = now;
}

static void check(Client *client, double now) {
    const Clients *clients = client->clients;
    update_lag(client, now);
    uint64_t moved = bytes_moved(client);
    client->lag = greater(0, client->lag - (double)(moved - client->moved) / BYTES_PER_SECOND);
    client->moved = moved;
    double patience = client->is_surplus ? SURPLUS_PATIENCE : clients->limits.timeout;
    if (clients->draining && client->state == CLIENT_IDLE) {
        patience = DRAINING_PATIENCE;
    }
    if (client->state != CLIENT_WAITING && client->lag > patience) {
        cut(client);
    }
}

static void *watch(void *argument) {
    Clients *clients = argument;
    pthread_mutex_lock(&clients->mutex);
    while (!clients->stopping) {
        double now = clock_seconds();
        Client *client = NULL;
        LIST_FOREACH(client, &clients->all, link) {
            check(client, now);
        }
        double next = now + TICK;
        struct timespec until = {(time_t)next, (long)(fmod(next, 1) * 1e9)};
        pthread_cond_timedwait(&clients->stopped, &clients->mutex, &until);
    }
    pthread_mutex_unlock(&clients->mutex);
    return NULL;
}

Clients *clients_create(const ClientLimits *limits) {
    Clients *clients = memory_zeroed(1, sizeof *clients);
    clients->limits = *limits;
    pthread_mutex_init(&clients->mutex, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&clients->stopped, &monotonic);
    pthread_condattr_destroy(&monotonic);
    if (pthread_create(&clients->watcher, NULL, watch, clients) != 0) {
        memory_require(NULL);
    }
    return clients;
}

void clients_destroy(Clients *clients) {
    pthread_mutex_lock(&clients->mutex);
    clients->stopping = true;
    pthread_cond_signal(&clients->stopped);
    pthread_mutex_unlock(&clients->mutex);
    pthread_join(clients->watcher, NULL);
    pthread_cond_destroy(&clients->stopped);
    pthread_mutex_destroy(&clients->mutex);
    free(clients);
}

int clients_count(Clients *clients) {
    pthread_mutex_lock(&clients->mutex);
    int count = clients->count;
    pthread_mutex_unlock(&clients->mutex);
    return count;
}

void clients_drain(Clients *clients) {
    pthread_mutex_lock(&clients->mutex);
    clients->draining = true;
    pthread_mutex_unlock(&clients->mutex);
}

// Cuts off the client furthest behind, of those that hold at least `held`. False if none lags.
static bool cut_slowest(Clients *clients, size_t held) {
    Client *slowest = NULL;
    Client *client = NULL;
    LIST_FOREACH(client, &clients->all, link) {
        if (!client->is_cut && !client->is_surplus && client->state != CLIENT_WAITING &&
            client->held >= held && client->lag > (slowest ? slowest->lag : TOLERATED_LAG)) {
            slowest = client;
        }
    }
    if (slowest) {
        cut(slowest);
    }
    return slowest != NULL;
}

Client *client_enter(Clients *clients, int socket) {
    Client *client = memory_zeroed(1, sizeof *client);
    pthread_mutex_lock(&clients->mutex);
    bool seated = clients->seated < clients->limits.max_connections || cut_slowest(clients, 0);
    *client = (Client){
        .clients = clients, .socket = socket, .is_surplus = !seated, .checked = clock_seconds()};
    LIST_INSERT_HEAD(&clients->all, client, link);
    clients->count++;
    clients->seated += seated;
    pthread_mutex_unlock(&clients->mutex);
    return client;
}

void client_leave(Client *client) {
    Clients *clients = client->clients;
    pthread_mutex_lock(&clients->mutex);
    LIST_REMOVE(client, link);
    clients->count--;
    clients->seated -= !client->is_surplus && !client->is_cut;
    clients->held -= client->held;
    pthread_mutex_unlock(&clients->mutex);
    free(client);
}

const int *client_socket(const Client *client) {
    return &client->socket;
}

bool client_is_surplus(const Client *client) {
    return client->is_surplus;
}

void client_set_state(Client *client, ClientState state) {
    Clients *clients = client->clients;
    pthread_mutex_lock(&clients->mutex);
    update_lag(client, clock_seconds());
    // Time spent idle is not held against the next request, nor a request against the idle time.
    if (state == CLIENT_IDLE || client->state == CLIENT_IDLE) {
        clients->held -= client->held;
        client->held = 0;
        client->lag = 0;
    }
    client->state = state;
    pthread_mutex_unlock(&clients->mutex);
}

void client_count_bytes(Client *client, size_t bytes) {
    client->counted += bytes;
}

bool client_hold(Client *client, size_t bytes) {
    Clients *clients = client->clients;
    pthread_mutex_lock(&clients->mutex);
    client->held += bytes;
    clients->held += bytes;
    while (clients->held > clients->limits.max_buffered && cut_slowest(clients, 1)) {
    }
    // Alone, a request is bounded by its own limits. Small ones always fit, so that a large one
    // cannot shut them out; together they add an eighth at most.
    const ClientLimits *limits = &clients->limits;
    bool fits = clients->held <= limits->max_buffered || clients->held == client->held ||
                client->held <= limits->max_buffered / 8 / (size_t)limits->max_connections;
    pthread_mutex_unlock(&clients->mutex);
    return fits;
}

void client_linger(Client *client) {
    double deadline = clock_seconds() + client->clients->limits.timeout;
    struct pollfd watched = {.fd = client->socket, .events = POLLIN};
    char discarded[16 << 10];
    shutdown(client->socket, SHUT_WR);
    while (clock_seconds() < deadline && poll(&watched, 1, LINGER_PAUSE_MS) > 0 &&
           recv(client->socket, discarded, sizeof discarded, 0) > 0) {
    }
}
