// `brume health`: a probe for containers, which have no curl.
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/address.h"
#include "cli/commands.h"
#include "files/disk.h"

enum { TIMEOUT_SECONDS = 3 };

static bool is_ready(const Address *address, Error *error) {
    int socket = address_connect(address, TIMEOUT_SECONDS, error);
    if (socket < 0) {
        return false;
    }
    static const uint8_t request[] = "GET /readyz HTTP/1.0\r\nHost: localhost\r\n\r\n";
    char status[sizeof "HTTP/1.1 200"] = "";
    bool answered = disk_write_all(socket, (Bytes){request, sizeof request - 1}) &&
                    recv(socket, status, sizeof status - 1, MSG_WAITALL) == sizeof status - 1;
    close(socket);
    if (!answered) {
        return FAIL(error, ERROR_DEADLINE, "no answer within %d s", TIMEOUT_SECONDS);
    }
    const char *code = status + strlen("HTTP/1.1 ");
    return strcmp(code, "200") == 0 || FAIL(error, ERROR_BUSY, "/readyz answered %s", code);
}

int health_main(int argc, char **argv) {
    Address address = ADDRESS_DEFAULT;
    CommandLine line = {.usage = "health [flags]",
                        .description = "Exits with 0 if the service is ready to render, else 1.\n",
                        .groups = {address_flags(&address)}};
    Arena arena = {0};
    Operands operands;
    int status = EXIT_SUCCESS;
    if (flags_parse(&line, argc, argv, &arena, &operands, &status)) {
        Error error;
        if (is_ready(&address, &error)) {
            puts("ready");
        } else {
            status = command_fail("not ready", &error);
        }
    }
    arena_free(&arena);
    return status;
}
