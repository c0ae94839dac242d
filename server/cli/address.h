// Where the service listens, for `brume serve` and `brume health`.
#pragma once

#include "cli/flags.h"

typedef struct Address {
    const char *host;
    int port;
    const char *socket_path; // a Unix socket, in place of both; or NULL
} Address;

#define ADDRESS_DEFAULT ((Address){.host = "127.0.0.1", .port = 8080})

FlagGroup address_flags(Address *address);

typedef struct Listener {
    int socket;
    bool is_loopback, is_unix;
    const char *url; // with the port that was really bound
} Listener;

// A Unix socket is open to its owner alone, and its file is removed when `arena` is freed.
bool address_listen(const Address *address, Arena *arena, Listener *listener, Error *error);

// A socket whose calls give up after `seconds`, or -1.
int address_connect(const Address *address, int seconds, Error *error);
