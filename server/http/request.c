#include "http/request.h"

#include <stdlib.h>
#include <strings.h>

#include "base/clock.h"
#include "json/owned.h"

// Proxies commonly allow 4 KiB for all of a reply's headers.
enum { MAX_WARNING_BYTES = 2400, HEADER_OVERHEAD = 20, STATUS_NOT_MODIFIED = 304 };

const char *headers_find(const Headers *headers, const char *name) {
    for (size_t i = 0; i < headers->count; i++) {
        if (strcasecmp(headers->items[i].name, name) == 0) {
            return headers->items[i].value;
        }
    }
    return NULL;
}

size_t headers_count(const Headers *headers, const char *name) {
    size_t count = 0;
    for (size_t i = 0; i < headers->count; i++) {
        count += strcasecmp(headers->items[i].name, name) == 0;
    }
    return count;
}

bool request_integer(const Request *request, const char *name, long min, long max, long *value,
                     Error *error) {
    const char *text = headers_find(&request->arguments, name);
    if (!text) {
        return true;
    }
    char *end = NULL;
    *value = strtol(text, &end, 10);
    return (end != text && !*end && *value >= min && *value <= max) ||
           FAIL(error, ERROR_INVALID, "\"%s\" must be a whole number from %ld to %ld", name, min,
                max);
}

void reply_header(Request *request, const char *name, const char *value) {
    *LIST_PUSH(&request->arena, &request->reply.headers) = (Header){name, value};
}

void reply_bytes(Request *request, const char *media_type, Bytes body) {
    reply_header(request, "Content-Type", media_type);
    request->reply.body = body;
}

void reply_json(Request *request, const char *media_type, json_t *json) {
    reply_bytes(request, media_type, arena_json_text(&request->arena, json));
    json_decref(json);
}

// "*" asks whether the target has a representation at all, and that of a POST has none.
static bool matches_tag(const Request *request, const char *condition, const char *quoted) {
    bool is_any = condition[0] == '*' && condition[1 + strspn(condition + 1, " \t")] == '\0';
    return is_any ? strcmp(request->method, "POST") != 0 : strstr(condition, quoted) != NULL;
}

bool reply_is_cached(Request *request, const char *tag, const char *cache_control) {
    const char *quoted = arena_printf(&request->arena, "\"%s\"", tag);
    reply_header(request, "ETag", quoted);
    reply_header(request, "Cache-Control", cache_control);
    bool cached = false;
    for (size_t i = 0; i < request->headers.count; i++) {
        const Header *header = &request->headers.items[i];
        cached |= strcasecmp(header->name, "If-None-Match") == 0 &&
                  matches_tag(request, header->value, quoted);
    }
    request->reply.status = cached ? STATUS_NOT_MODIFIED : 0;
    return cached;
}

// Headers are ASCII, and clients join repeated ones with commas.
static const char *percent_encode(const char *text, Arena *arena) {
    char *encoded = ARENA_NEW(arena, char, 3 * strlen(text) + 1);
    for (char *end = encoded; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        bool plain = byte >= ' ' && byte <= '~' && byte != '%' && byte != ',';
        end += snprintf(end, sizeof "%00", plain ? "%c" : "%%%02X", byte);
    }
    return encoded;
}

void reply_warnings(Request *request, const Warnings *warnings) {
    size_t size = 0;
    for (size_t i = 0; i < warnings->count && size <= MAX_WARNING_BYTES; i++) {
        const char *value = percent_encode(warnings->items[i], &request->arena);
        size += strlen(value) + HEADER_OVERHEAD;
        if (size > MAX_WARNING_BYTES) {
            value = arena_printf(&request->arena, "and %zu more; the format \"json\" lists them",
                                 warnings->count - i);
        }
        reply_header(request, "Brume-Warning", value);
    }
}

double request_deadline(const Request *request) {
    return request->opened + request->service->options.request_timeout;
}

bool request_is_in_time(const Request *request, Error *error) {
    return clock_seconds() < request_deadline(request) ||
           FAIL(error, ERROR_DEADLINE,
                "the request took more than the %g s that --request-timeout allows",
                request->service->options.request_timeout);
}

bool request_hold(Request *request, size_t bytes, Error *error) {
    return client_hold(request->client, bytes) ||
           FAIL(error, ERROR_BUSY,
                "other requests fill the memory that --max-buffered allows: try again shortly");
}
