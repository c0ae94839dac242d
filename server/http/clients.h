// Keeps clients from holding the service: bounds their number, slowness and memory. Thread-safe.
//
// libmicrohttpd's own timeout counts only silence, so a byte now and then would defeat it. Here a
// client loses patience as time passes, except while it waits for us, and wins it back by moving
// bytes. One that runs out is cut off, and one that lags makes way when there is no room.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct ClientLimits {
    double timeout; // a client's full patience, in seconds
    int max_connections;
    size_t max_buffered;
} ClientLimits;

typedef enum ClientState {
    CLIENT_IDLE,    // between requests
    CLIENT_TALKING, // sending a request, or reading a reply
    CLIENT_WAITING  // for our work
} ClientState;

typedef struct Clients Clients;
typedef struct Client Client;

Clients *clients_create(const ClientLimits *limits);
void clients_destroy(Clients *clients);
int clients_count(Clients *clients);

// From now on, a connection is closed when it has been idle for a moment.
void clients_drain(Clients *clients);

// `socket` must stay open until client_leave.
Client *client_enter(Clients *clients, int socket);
void client_leave(Client *client);

const int *client_socket(const Client *client);

// True if there was no room for it. It gets just long enough to be told so.
bool client_is_surplus(const Client *client);

// CLIENT_IDLE also gives back what the client held, and restores its patience.
void client_set_state(Client *client, ClientState state);

// Tells of a body's progress, which the kernel counts for TCP and not for a Unix socket.
void client_count_bytes(Client *client, size_t bytes);

// Counts memory as held for the client. False if all of them together now hold too much.
bool client_hold(Client *client, size_t bytes);

// Discards what the client is still sending, until it stops or hangs up. Closing a socket with
// unread data resets it, and the client would lose the reply that it has not read yet.
void client_linger(Client *client);
