#include "http/intake.h"

#include <microhttpd.h>
#include <stdlib.h>
#include <strings.h>

#include "base/memory.h"
#include "http/access.h"
#include "http/multipart.h"
#include "http/routes.h"

// A proxy in front might settle an ambiguous length the other way, and see other requests.
static bool check_framing(Intake *intake, const Headers *headers, Error *error) {
    const char *length = headers_find(headers, "Content-Length");
    const char *coding = headers_find(headers, "Transfer-Encoding");
    intake->declared = length ? strtoull(length, NULL, 10) : 0;
    intake->is_chunked = coding != NULL;
    if (headers_count(headers, "Content-Length") + headers_count(headers, "Transfer-Encoding") >
            1 ||
        (coding && strcasecmp(coding, "chunked") != 0)) {
        // Whatever follows on this connection must not be read as a request.
        intake->is_chunked = true;
        return FAIL(error, ERROR_SYNTAX,
                    "a request may have one Content-Length, or else Transfer-Encoding: chunked");
    }
    return true;
}

// A target such as "http://host/path", as clients send to a proxy, overrides Host (RFC 9112, 3.2).
static bool check_target(Request *request, Error *error) {
    size_t hosts = headers_count(&request->headers, "Host");
    if (hosts > 1 || (hosts == 0 && !request->is_http_1_0)) {
        return FAIL(error, ERROR_SYNTAX, "a request must have one Host header");
    }
    const char *path = request->path;
    if (strncasecmp(path, "http://", strlen("http://")) != 0 &&
        strncasecmp(path, "https://", strlen("https://")) != 0) {
        return true;
    }
    const char *authority = strchr(path, '/') + 2;
    size_t length = strcspn(authority, "/@");
    if (length == 0 || authority[length] == '@') {
        return FAIL(error, ERROR_SYNTAX, "the request's URL must name a host, and no user");
    }
    request->host = arena_printf(&request->arena, "%.*s", (int)length, authority);
    request->path = authority[length] ? authority + length : "/";
    return true;
}

static bool check_size(const Request *request, uint64_t size, Error *error) {
    const ServiceOptions *options = &request->service->options;
    BodyKind kind = request->route->body;
    bool has_files =
        kind == BODY_ASSET ||
        (kind == BODY_SUBMISSION && is_multipart(headers_find(&request->headers, "Content-Type")));
    bool by_json = !has_files && options->limits.json_bytes < options->max_body;
    size_t limit = by_json ? options->limits.json_bytes : options->max_body;
    // The parts of a form are copied once, for the worker. An asset goes straight to the disk.
    if (kind != BODY_ASSET && size <= limit && size > options->max_request_memory / 2) {
        return FAIL(error, ERROR_TOO_LARGE,
                    "the body has more than %zu bytes, half of --max-request-memory: upload large "
                    "files as assets",
                    options->max_request_memory / 2);
    }
    return size <= limit ||
           FAIL(error, ERROR_TOO_LARGE, "the body has more than the %zu bytes that %s", limit,
                by_json ? "--max-json allows: send large files as assets or multipart parts"
                        : "--max-body allows");
}

static bool check_encoding(Intake *intake, Request *request, Error *error) {
    const char *encoding = headers_find(&request->headers, "Content-Encoding");
    if (!encoding || strcasecmp(encoding, "identity") == 0) {
        return true;
    }
    if (strcasecmp(encoding, "gzip") != 0 && strcasecmp(encoding, "x-gzip") != 0 &&
        strcasecmp(encoding, "deflate") != 0) {
        request->reply.status = MHD_HTTP_UNSUPPORTED_MEDIA_TYPE;
        reply_header(request, "Accept-Encoding", "gzip, deflate");
        return FAIL(error, ERROR_SYNTAX,
                    "the Content-Encoding \"%.40s\" is not supported: use gzip, deflate or none",
                    encoding);
    }
    intake->inflater = inflater_create(&request->arena);
    return true;
}

static bool check_type(const Request *request, Error *error) {
    if (request->route->body != BODY_SUBMISSION &&
        is_multipart(headers_find(&request->headers, "Content-Type"))) {
        return FAIL(error, ERROR_SYNTAX,
                    "%s takes the file itself as the body, not a form: with curl, use "
                    "--data-binary @FILE in place of -F",
                    request->route->path);
    }
    return true;
}

static bool check_seat(const Request *request, Error *error) {
    return !client_is_surplus(request->client) || request->route->is_probe ||
           FAIL(error, ERROR_BUSY, "the service has its %d connections: try again shortly",
                request->service->options.clients.max_connections);
}

static void release_buffer(void *intake) {
    free(((Intake *)intake)->buffer);
}

bool intake_begin(Intake *intake, Request *request, Error *error) {
    arena_defer(&request->arena, release_buffer, intake);
    request->body = (Bytes){(const uint8_t *)"", 0};
    request->host = headers_find(&request->headers, "Host");
    if (!check_framing(intake, &request->headers, error) || !check_target(request, error) ||
        !access_check_site(request, error) || !route_find(request, error) ||
        !access_check_token(request, error) || !check_seat(request, error) ||
        !check_size(request, intake->declared, error) ||
        (request->route->body != BODY_NONE &&
         (!check_encoding(intake, request, error) || !check_type(request, error)))) {
        return false;
    }
    if (request->route->body == BODY_ASSET) {
        request->upload = upload_begin(&request->service->options.store, &request->arena, error);
        return request->upload != NULL;
    }
    return true;
}

static bool keep(Intake *intake, Request *request, Bytes bytes, Error *error) {
    size_t start = intake->size;
    intake->size += bytes.size;
    if (!check_size(request, intake->size, error)) {
        return false;
    }
    if (request->route->body == BODY_NONE) {
        return true;
    }
    if (request->upload) {
        return upload_write(request->upload, bytes, error);
    }
    // Memory follows what has arrived, not what was promised.
    if (!request_hold(request, bytes.size, error)) {
        return false;
    }
    if (intake->size > intake->capacity) {
        intake->capacity = 2 * intake->size;
        if (intake->size <= intake->declared && intake->capacity > intake->declared) {
            intake->capacity = intake->declared;
        }
        intake->buffer = memory_resize(intake->buffer, intake->capacity, 1);
    }
    memcpy(intake->buffer + start, bytes.data, bytes.size);
    request->body = (Bytes){intake->buffer, intake->size};
    return true;
}

bool intake_add(Intake *intake, Request *request, Bytes bytes, Error *error) {
    intake->received += bytes.size;
    client_count_bytes(request->client, bytes.size);
    if (!request_is_in_time(request, error) || !check_size(request, intake->received, error)) {
        return false;
    }
    if (!intake->inflater) {
        return keep(intake, request, bytes, error);
    }
    for (Bytes piece; inflater_next(intake->inflater, &bytes, &piece, error);) {
        if (piece.size == 0) {
            return true;
        }
        if (!keep(intake, request, piece, error)) {
            break;
        }
    }
    return false;
}

bool intake_end(const Intake *intake, Error *error) {
    return !intake->inflater || inflater_finish(intake->inflater, error);
}
