#include "worker/wire.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/vector.h"

enum { MAX_PARTS = 3, MAX_WARNING_LENGTH = 1000 };

typedef struct Header {
    uint64_t type, size;
} Header;

// Starts a RESULT. The warnings follow, each ending with a NUL, and then the body.
typedef struct Outcome {
    double scale, stage_seconds[STAGE_COUNT];
    uint64_t program_compiles, program_cache_hits;
    uint32_t surfaces_reused, warning_count;
    Error error;
} Outcome;

typedef union Control {
    char bytes[CMSG_SPACE(sizeof(int))];
    struct cmsghdr header;
} Control;

static bool may_continue(Wire *wire) {
    double now = clock_seconds();
    wire->timed_out = now >= wire->deadline;
    if (wire->tick.call && now >= wire->next_tick) {
        wire->next_tick = now + WIRE_TICK;
        wire->cancelled = !wire->tick.call(wire->tick.context);
    }
    return !wire->timed_out && !wire->cancelled;
}

static bool await(Wire *wire, short events) {
    struct pollfd watched = {.fd = wire->socket, .events = events};
    double milliseconds = ceil(1000 * clamp(wire->deadline - clock_seconds(), 0, WIRE_TICK));
    return may_continue(wire) && (poll(&watched, 1, (int)milliseconds) >= 0 || errno == EINTR);
}

// Drops `count` bytes from the front of the message, and any empty parts there.
static void advance(struct msghdr *message, size_t count) {
    while (message->msg_iovlen && count >= message->msg_iov->iov_len) {
        count -= message->msg_iov->iov_len;
        message->msg_iov++;
        message->msg_iovlen--;
    }
    if (message->msg_iovlen) {
        message->msg_iov->iov_base = (char *)message->msg_iov->iov_base + count;
        message->msg_iov->iov_len -= count;
    }
}

static bool transfer(Wire *wire, struct msghdr message, bool sending) {
    int flags = MSG_NOSIGNAL | (isinf(wire->deadline) && !wire->tick.call ? 0 : MSG_DONTWAIT);
    for (advance(&message, 0); message.msg_iovlen;) {
        ssize_t count = sending ? sendmsg(wire->socket, &message, flags)
                                : recvmsg(wire->socket, &message, flags);
        if (count > 0) {
            advance(&message, (size_t)count);
            // A descriptor travels with the first byte.
            message.msg_control = NULL;
            message.msg_controllen = 0;
        } else if (count == 0 || (errno != EAGAIN && errno != EINTR) ||
                   !await(wire, sending ? POLLOUT : POLLIN)) {
            return false;
        }
    }
    return true;
}

static bool send_parts(Wire *wire, WireType type, const Bytes *parts, size_t count,
                       int descriptor) {
    Header header = {.type = type};
    struct iovec vectors[1 + MAX_PARTS] = {{&header, sizeof header}};
    for (size_t i = 0; i < count; i++) {
        vectors[1 + i] = (struct iovec){(void *)parts[i].data, parts[i].size};
        header.size += parts[i].size;
    }
    struct msghdr message = {.msg_iov = vectors, .msg_iovlen = 1 + count};
    Control control = {0};
    if (descriptor >= 0) {
        control.header.cmsg_len = CMSG_LEN(sizeof descriptor);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(control.bytes + CMSG_LEN(0), &descriptor, sizeof descriptor);
        message.msg_control = &control;
        message.msg_controllen = sizeof control;
    }
    return transfer(wire, message, true);
}

bool wire_send(Wire *wire, WireType type, Bytes payload, int descriptor) {
    return send_parts(wire, type, &payload, 1, descriptor);
}

static bool receive(Wire *wire, void *data, size_t size, Control *control) {
    struct iovec vector = {data, size};
    struct msghdr message = {.msg_iov = &vector,
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = control ? sizeof *control : 0};
    return transfer(wire, message, false);
}

bool wire_receive(Wire *wire, size_t limit, Arena *arena, WireMessage *message, int *descriptor) {
    Header header = {0};
    Control control = {0};
    // Checked here too, because a sender that never pauses is never awaited.
    if (!may_continue(wire) ||
        !receive(wire, &header, sizeof header, descriptor ? &control : NULL) ||
        header.size > limit) {
        return false;
    }
    if (descriptor) {
        *descriptor = -1;
        if (control.header.cmsg_type == SCM_RIGHTS) {
            memcpy(descriptor, control.bytes + CMSG_LEN(0), sizeof *descriptor);
        }
    }
    uint8_t *payload = arena_alloc_raw(arena, header.size, 1);
    *message = (WireMessage){header.type, {payload, header.size}};
    return receive(wire, payload, header.size, NULL);
}

static Bytes text_bytes(const char *text) {
    return (Bytes){(const uint8_t *)text, text ? strlen(text) + 1 : 0};
}

// Takes a text that ends with a NUL from the front of `bytes`. NULL if there is none that short.
static const char *take_text(Bytes *bytes, size_t max_length) {
    const char *text = (const char *)bytes->data;
    size_t length = bytes->size ? strnlen(text, bytes->size) : 0;
    if (length == bytes->size || length > max_length) {
        return NULL;
    }
    *bytes = (Bytes){bytes->data + length + 1, bytes->size - length - 1};
    return text;
}

bool wire_send_open(Wire *wire, const char *name, const char *referrer) {
    const Bytes parts[] = {text_bytes(name), text_bytes(referrer)};
    return send_parts(wire, WIRE_OPEN, parts, COUNT_OF(parts), -1);
}

bool wire_read_open(Bytes payload, const char **name, const char **referrer) {
    *name = take_text(&payload, PATH_MAX);
    *referrer = take_text(&payload, PATH_MAX);
    return *name && payload.size == 0;
}

// Cuts the warnings down to what the daemon accepts.
static Bytes join_warnings(const Warnings *warnings, size_t count, Arena *arena) {
    char *joined = arena_alloc_raw(arena, count, MAX_WARNING_LENGTH + 1);
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const char *text = i + 1 == count && count < warnings->count
                               ? arena_printf(arena, "and %zu more", warnings->count - i)
                               : warnings->items[i];
        size_t length = strnlen(text, MAX_WARNING_LENGTH);
        memcpy(joined + size, text, length);
        joined[size + length] = '\0';
        size += length + 1;
    }
    return (Bytes){(const uint8_t *)joined, size};
}

bool wire_send_result(Wire *wire, const RenderResult *result, const Error *failure) {
    Outcome outcome = {.program_compiles = result->stats.program_compiles,
                       .program_cache_hits = result->stats.program_cache_hits,
                       .surfaces_reused = result->stats.surfaces_reused};
    memcpy(outcome.stage_seconds, result->stats.stage_seconds, sizeof outcome.stage_seconds);
    Arena arena = {0};
    Bytes parts[MAX_PARTS] = {{(const uint8_t *)&outcome, sizeof outcome}};
    if (failure) {
        outcome.error = *failure;
        outcome.error.kind = failure->kind == ERROR_NONE ? ERROR_INTERNAL : failure->kind;
    } else {
        size_t count = result->warnings.count;
        outcome.scale = result->scale;
        outcome.warning_count = count < WIRE_MAX_WARNINGS ? (uint32_t)count : WIRE_MAX_WARNINGS;
        parts[1] = join_warnings(&result->warnings, outcome.warning_count, &arena);
        parts[2] = result->body;
    }
    bool sent = send_parts(wire, WIRE_RESULT, parts, MAX_PARTS, -1);
    arena_free(&arena);
    return sent;
}

// A worker can find fault with the scene or with itself, and with nothing else.
static Error read_failure(Error claimed) {
    Error failure = {0};
    if (claimed.kind != ERROR_NONE) {
        error_set(&failure, claimed.kind == ERROR_INTERNAL ? ERROR_INTERNAL : ERROR_INVALID, "%.*s",
                  (int)sizeof claimed.detail, claimed.detail);
        error_locate(&failure, "%.*s", (int)sizeof claimed.pointer, claimed.pointer);
    }
    return failure;
}

static bool is_plausible(const Outcome *outcome) {
    bool plausible = isfinite(outcome->scale) && outcome->scale >= 0 &&
                     (unsigned)outcome->error.kind < ERROR_KIND_COUNT &&
                     outcome->warning_count <= WIRE_MAX_WARNINGS &&
                     outcome->program_compiles <= UINT32_MAX &&
                     outcome->program_cache_hits <= UINT32_MAX;
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        plausible &= outcome->stage_seconds[stage] >= 0 && outcome->stage_seconds[stage] < 1e6;
    }
    return plausible;
}

bool wire_read_result(Bytes payload, Arena *arena, RenderResult *result, Error *failure) {
    Outcome outcome;
    if (payload.size < sizeof outcome) {
        return false;
    }
    memcpy(&outcome, payload.data, sizeof outcome);
    if (!is_plausible(&outcome)) {
        return false;
    }
    *failure = read_failure(outcome.error);
    *result = (RenderResult){.body = {payload.data + sizeof outcome, payload.size - sizeof outcome},
                             .scale = outcome.scale,
                             .stats = {.program_compiles = outcome.program_compiles,
                                       .program_cache_hits = outcome.program_cache_hits,
                                       .surfaces_reused = outcome.surfaces_reused != 0}};
    memcpy(result->stats.stage_seconds, outcome.stage_seconds, sizeof outcome.stage_seconds);
    for (uint32_t i = 0; i < outcome.warning_count; i++) {
        const char *text = take_text(&result->body, MAX_WARNING_LENGTH);
        if (!text) {
            return false;
        }
        char *warning = arena_printf(arena, "%s", text);
        text_make_printable(warning);
        *LIST_PUSH(arena, &result->warnings) = warning;
    }
    return true;
}
