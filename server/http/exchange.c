#include "http/exchange.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "http/access.h"
#include "http/intake.h"
#include "http/metrics.h"
#include "http/problem.h"

enum {
    MAX_DRAINED_BYTES = 1 << 20,
    STREAM_BLOCK_BYTES = 64 << 10,
    MAX_ID_LENGTH = 64,
    STATUS_CLIENT_LEFT = 499 // nginx's, for logs and metrics alone
};

typedef struct Exchange {
    Request request;
    Intake intake;
    bool has_nul, replied_early;
    Error error; // once it is set, the rest of the body is discarded
    uint64_t sent;
} Exchange;

void *exchange_begin(void *service, const char *target, struct MHD_Connection *connection) {
    Client *client =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    client_set_state(client, CLIENT_TALKING);
    Exchange *exchange = memory_zeroed(1, sizeof *exchange);
    exchange->request = (Request){.service = service, .client = client, .opened = clock_seconds()};
    // Once decoded, it would silently cut the path or an argument short.
    exchange->has_nul = target && strstr(target, "%00");
    return exchange;
}

static enum MHD_Result collect(void *context, enum MHD_ValueKind kind, const char *name,
                               const char *value) {
    Request *request = context;
    Headers *list = kind == MHD_HEADER_KIND ? &request->headers : &request->arguments;
    *LIST_PUSH(&request->arena, list) = (Header){name, value ? value : ""};
    return MHD_YES;
}

static const char *printable(const char *text, Arena *arena) {
    char *copy = arena_printf(arena, "%.500s", text);
    text_make_printable(copy);
    return copy;
}

// A proxy's or client's id is kept, so that logs can be joined.
static const char *choose_id(Request *request) {
    const char *id = headers_find(&request->headers, "X-Request-Id");
    size_t length =
        id ? strspn(id, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.") : 0;
    if (length && length <= MAX_ID_LENGTH && !id[length]) {
        return arena_printf(&request->arena, "%s", id);
    }
    uint32_t random[2];
    arc4random_buf(random, sizeof random);
    return arena_printf(&request->arena, "%08x%08x", random[0], random[1]);
}

static ssize_t read_stream(void *context, uint64_t position, char *buffer, size_t capacity) {
    Exchange *exchange = context;
    Reply *reply = &exchange->request.reply;
    if (reply->body.size == 0) {
        client_set_state(exchange->request.client, CLIENT_WAITING);
        bool made = reply->stream.next(reply->stream.context, &reply->body, &exchange->error);
        client_set_state(exchange->request.client, CLIENT_TALKING);
        if (!made || reply->body.size == 0) {
            return made ? MHD_CONTENT_READER_END_OF_STREAM : MHD_CONTENT_READER_END_WITH_ERROR;
        }
    }
    size_t size = reply->body.size < capacity ? reply->body.size : capacity;
    memcpy(buffer, reply->body.data, size);
    reply->body = (Bytes){reply->body.data + size, reply->body.size - size};
    exchange->sent = position + size;
    client_count_bytes(exchange->request.client, size);
    return (ssize_t)size;
}

// A 304 may give no Content-Length but that of the 200, which is not known without the work.
static struct MHD_Response *create_not_modified(Exchange *exchange) {
#if MHD_VERSION >= 0x00097701
    (void)exchange;
    return MHD_create_response_empty(MHD_RF_HEAD_ONLY_RESPONSE);
#else
    // Older releases leave it out only for a stream that is not chunked, and then hang up.
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 1, read_stream, exchange, NULL);
    if (response) {
        MHD_set_response_options(response, MHD_RF_HTTP_1_0_COMPATIBLE_STRICT, MHD_RO_END);
    }
    return response;
#endif
}

static struct MHD_Response *create_response(Exchange *exchange) {
    const Reply *reply = &exchange->request.reply;
    if (reply->status == MHD_HTTP_NOT_MODIFIED) {
        return create_not_modified(exchange);
    }
    client_hold(exchange->request.client, reply->body.size);
    if (reply->stream.next) {
        return MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, STREAM_BLOCK_BYTES, read_stream,
                                                 exchange, NULL);
    }
    exchange->sent = reply->file ? reply->file->size : reply->body.size;
    if (reply->file) {
        return MHD_create_response_from_fd64(reply->file->size,
                                             fcntl(reply->file->descriptor, F_DUPFD_CLOEXEC, 0));
    }
    return MHD_create_response_from_buffer(reply->body.size, (void *)reply->body.data,
                                           MHD_RESPMEM_PERSISTENT);
}

static void complete_reply(Exchange *exchange) {
    Request *request = &exchange->request;
    Reply *reply = &request->reply;
    if (exchange->error.kind != ERROR_NONE) {
        problem_reply(request, &exchange->error);
    }
    reply->status = reply->status ? reply->status : MHD_HTTP_OK;
    reply_header(request, "X-Request-Id", request->id);
    reply_header(request, "X-Content-Type-Options", "nosniff");
    access_add_headers(request);
    if (atomic_load(&request->service->draining) || client_is_surplus(request->client) ||
        exchange->replied_early) {
        reply_header(request, "Connection", "close");
    }
}

static enum MHD_Result send_reply(Exchange *exchange, struct MHD_Connection *connection) {
    complete_reply(exchange);
    const Reply *reply = &exchange->request.reply;
    struct MHD_Response *response = create_response(exchange);
    if (!response) {
        return MHD_NO;
    }
    for (size_t i = 0; i < reply->headers.count; i++) {
        MHD_add_response_header(response, reply->headers.items[i].name,
                                reply->headers.items[i].value);
    }
    enum MHD_Result queued = MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return queued;
}

// A reply that is sent before the body has come ends the connection. So a refusal waits for a short
// body that is on its way anyway.
static enum MHD_Result take_headers(Exchange *exchange, struct MHD_Connection *connection,
                                    const char *method, const char *path) {
    Request *request = &exchange->request;
    MHD_get_connection_values(connection, MHD_HEADER_KIND, collect, request);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, collect, request);
    request->id = choose_id(request);
    request->method = printable(method, &request->arena);
    request->path = printable(path, &request->arena);
    const Intake *intake = &exchange->intake;
    if (exchange->has_nul) {
        error_set(&exchange->error, ERROR_SYNTAX, "a URL may not contain %%00");
    } else if (intake_begin(&exchange->intake, request, &exchange->error)) {
        return MHD_YES;
    }
    exchange->replied_early = exchange->has_nul || exchange->error.kind == ERROR_TOO_LARGE ||
                              intake->is_chunked || intake->declared > MAX_DRAINED_BYTES ||
                              headers_find(&request->headers, "Expect");
    return exchange->replied_early ? send_reply(exchange, connection) : MHD_YES;
}

// libmicrohttpd sends nothing until a body has ended, which this one may never do.
static void interrupt_body(Exchange *exchange) {
    exchange->replied_early = true;
    complete_reply(exchange);
    Arena *arena = &exchange->request.arena;
    const Reply *reply = &exchange->request.reply;
    const char *text = arena_printf(arena, "HTTP/1.1 %u %s", reply->status,
                                    MHD_get_reason_phrase_for(reply->status));
    for (size_t i = 0; i < reply->headers.count; i++) {
        const Header *header = &reply->headers.items[i];
        text = arena_printf(arena, "%s\r\n%s: %s", text, header->name, header->value);
    }
    text = arena_printf(arena, "%s\r\nContent-Length: %zu\r\n\r\n%.*s", text, reply->body.size,
                        (int)reply->body.size, reply->body.data);
    send(*client_socket(exchange->request.client), text, strlen(text), MSG_NOSIGNAL);
    exchange->sent = reply->body.size;
}

static enum MHD_Result take_body(Exchange *exchange, Bytes bytes) {
    if (exchange->error.kind != ERROR_NONE ||
        intake_add(&exchange->intake, &exchange->request, bytes, &exchange->error)) {
        return MHD_YES;
    }
    interrupt_body(exchange);
    return MHD_NO;
}

enum MHD_Result exchange_continue(void *service, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *data, size_t *size, void **context) {
    (void)service;
    Exchange *exchange = *context;
    Request *request = &exchange->request;
    if (!request->id) {
        request->is_http_1_0 = strcmp(version, MHD_HTTP_VERSION_1_0) == 0;
        return take_headers(exchange, connection, method, path);
    }
    if (*size) {
        Bytes bytes = {(const uint8_t *)data, *size};
        *size = 0;
        return take_body(exchange, bytes);
    }
    if (exchange->error.kind == ERROR_NONE && intake_end(&exchange->intake, &exchange->error)) {
        request->start = clock_seconds();
        client_set_state(request->client, CLIENT_WAITING);
        if (request->route->handle(request, &exchange->error)) {
            exchange->error.kind = ERROR_NONE;
        }
        client_set_state(request->client, CLIENT_TALKING);
    }
    return send_reply(exchange, connection);
}

// The query and the headers stay out of the log, because they may hold secrets.
static void record(const Exchange *exchange, bool delivered) {
    const Request *request = &exchange->request;
    const Error *error = &exchange->error;
    unsigned status = request->reply.status;
    if (!delivered) {
        bool our_fault = error->kind != ERROR_NONE && error->kind != ERROR_BUSY;
        status = our_fault ? problem_status(error->kind) : STATUS_CLIENT_LEFT;
    }
    double seconds = clock_seconds() - exchange->request.opened;
    metrics_add_request(request->service->metrics, request->route, status, seconds);
    if (request->route && request->route->is_probe &&
        (status == MHD_HTTP_OK || status == MHD_HTTP_SERVICE_UNAVAILABLE)) {
        return;
    }
    log_event(
        request->service->options.log,
        status >= MHD_HTTP_INTERNAL_SERVER_ERROR ? LOG_LEVEL_ERROR : LOG_LEVEL_INFO, "request",
        json_pack("{ss ss ss si sf sI sI ss*}", "request_id", request->id, "method",
                  request->method, "path", request->path, "status", (int)status, "ms",
                  round(seconds * 1e6) / 1e3, "bytes_in", (json_int_t)exchange->intake.received,
                  "bytes_out", (json_int_t)exchange->sent, "detail",
                  error->kind != ERROR_NONE ? error->detail : NULL));
}

void exchange_end(void *service, struct MHD_Connection *connection, void **context,
                  enum MHD_RequestTerminationCode reason) {
    (void)service;
    (void)connection;
    Exchange *exchange = *context;
    if (!exchange) {
        return;
    }
    *context = NULL;
    Client *client = exchange->request.client;
    if (exchange->request.id) {
        record(exchange, exchange->replied_early || reason == MHD_REQUEST_TERMINATED_COMPLETED_OK);
    }
    arena_free(&exchange->request.arena);
    if (exchange->replied_early) {
        client_linger(client);
    }
    client_set_state(client, CLIENT_IDLE);
    free(exchange);
}
