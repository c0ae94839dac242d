#include "cli/address.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static const Flag flags[] = {
    {"host", FLAG_TEXT, offsetof(Address, host), "ADDRESS",
     .help = "The service's address; 0.0.0.0 or :: is every interface"},
    {"port", FLAG_INTEGER, offsetof(Address, port), "N", "The service's port; 0 picks a free one",
     .max = 65535},
    {"socket", FLAG_TEXT, offsetof(Address, socket_path), "FILE",
     .help = "A Unix socket that only its owner can use, in place of a host and port"},
    {0}};

FlagGroup address_flags(Address *address) {
    return (FlagGroup){flags, address, .has_twins = true};
}

static bool start_listening(int socket, const struct addrinfo *place, int seconds) {
    (void)seconds;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    // Accepted connections inherit this.
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return bind(socket, place->ai_addr, place->ai_addrlen) == 0 && listen(socket, SOMAXCONN) == 0;
}

static bool start_talking(int socket, const struct addrinfo *place, int seconds) {
    struct timeval timeout = {.tv_sec = seconds};
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    return connect(socket, place->ai_addr, place->ai_addrlen) == 0;
}

// The socket of the first of the host's addresses with which `start` succeeds, or -1.
static int open_socket(const Address *address, bool (*start)(int, const struct addrinfo *, int),
                       int seconds, Error *error) {
    Arena arena = {0};
    // "[::1]" is how an IPv6 address is written in a URL.
    const char *host = address->host + (address->host[0] == '[');
    struct addrinfo *places = NULL;
    int status = getaddrinfo(arena_printf(&arena, "%.*s", (int)strcspn(host, "]"), host),
                             arena_printf(&arena, "%d", address->port),
                             &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
    arena_free(&arena);
    if (status != 0) {
        error_set(error, ERROR_INVALID, "%s: %s", address->host, gai_strerror(status));
        return -1;
    }
    int opened = -1;
    for (const struct addrinfo *place = places; place && opened < 0; place = place->ai_next) {
        opened = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
        if (opened < 0 || !start(opened, place, seconds)) {
            error_set(error, ERROR_INVALID, "%s port %d: %s", address->host, address->port,
                      strerror(errno));
            close(opened);
            opened = -1;
        }
    }
    freeaddrinfo(places);
    return opened;
}

// As open_socket. A failure leaves its cause in errno too.
static int open_unix_socket(const char *path, bool (*start)(int, const struct addrinfo *, int),
                            int seconds, Error *error) {
    struct sockaddr_un name = {.sun_family = AF_UNIX};
    if (!path[0] || strlen(path) >= sizeof name.sun_path) {
        error_set(error, ERROR_INVALID, "%s: a socket's path has 1 to %zu bytes", path,
                  sizeof name.sun_path - 1);
        errno = ENAMETOOLONG;
        return -1;
    }
    memcpy(name.sun_path, path, strlen(path));
    struct addrinfo place = {.ai_addr = (struct sockaddr *)&name, .ai_addrlen = sizeof name};
    int opened = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // The file that bind makes takes this mode, so it is never open to others.
    if (opened >= 0 && fchmod(opened, S_IRUSR | S_IWUSR) == 0 && start(opened, &place, seconds)) {
        return opened;
    }
    int cause = errno;
    error_set(error, ERROR_INVALID, "%s: %s", path, strerror(cause));
    close(opened);
    errno = cause;
    return -1;
}

// A service that was killed leaves its socket's file behind.
static void remove_stale_socket(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISSOCK(status.st_mode)) {
        return;
    }
    int probe = open_unix_socket(path, start_talking, 1, &(Error){0});
    if (probe >= 0) {
        close(probe);
    } else if (errno == ECONNREFUSED) {
        unlink(path);
    }
}

static void remove_socket(void *path) {
    remove_stale_socket(path);
}

static bool listen_on_path(const char *path, Arena *arena, Listener *listener, Error *error) {
    remove_stale_socket(path);
    *listener = (Listener){.socket = open_unix_socket(path, start_listening, 0, error),
                           .is_loopback = true,
                           .is_unix = true,
                           .url = arena_printf(arena, "unix:%s", path)};
    if (listener->socket < 0) {
        return FAIL(error, ERROR_INVALID, "cannot listen on %s; see --socket", error->detail);
    }
    arena_defer(arena, remove_socket, (void *)path);
    return true;
}

bool address_listen(const Address *address, Arena *arena, Listener *listener, Error *error) {
    if (address->socket_path) {
        return listen_on_path(address->socket_path, arena, listener, error);
    }
    *listener = (Listener){.socket = open_socket(address, start_listening, 0, error)};
    if (listener->socket < 0) {
        return FAIL(error, ERROR_INVALID, "cannot listen on %s; see --host and --port",
                    error->detail);
    }
    struct sockaddr_storage bound = {0};
    socklen_t size = sizeof bound;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    getsockname(listener->socket, (struct sockaddr *)&bound, &size);
    getnameinfo((struct sockaddr *)&bound, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    listener->is_loopback = strncmp(host, "127.", strlen("127.")) == 0 || strcmp(host, "::1") == 0;
    listener->url = bound.ss_family == AF_INET6 ? arena_printf(arena, "http://[%s]:%s", host, port)
                                                : arena_printf(arena, "http://%s:%s", host, port);
    return true;
}

int address_connect(const Address *address, int seconds, Error *error) {
    return address->socket_path
               ? open_unix_socket(address->socket_path, start_talking, seconds, error)
               : open_socket(address, start_talking, seconds, error);
}
