// The HTTP server, with a thread for each connection.
#pragma once

#include "http/service.h"

typedef struct Server Server;

// Takes over `listener`, a listening socket. The pool and what `options` points to must outlive it.
Server *server_start(const ServiceOptions *options, Pool *pool, int listener, Error *error);

// Takes no more connections, lets requests finish for `drain_timeout` seconds, and frees the
// server.
void server_stop(Server *server, double drain_timeout);
