// One request and its reply, as the handlers see them. It stays on its connection's thread.
#pragma once

#include "http/service.h"
#include "store/upload.h"

typedef struct Header {
    const char *name, *value;
} Header;

typedef LIST_OF(Header) Headers;

// A body that is made while it is sent. An empty piece ends it; a failure cuts the connection.
typedef struct ReplyStream {
    bool (*next)(void *context, Bytes *piece, Error *error);
    void *context;
} ReplyStream;

// Everything in it must live as long as the request's arena.
typedef struct Reply {
    unsigned status; // 0: 200, or the status of the error
    Headers headers;
    Bytes body; // with a stream, its first piece
    ReplyStream stream;
    const SharedFile *file; // in place of a body
} Reply;

typedef struct Request {
    Arena arena; // freed once the reply has been sent
    Service *service;
    Client *client;
    const char *id, *method, *path;
    const char *host; // from the target or the Host header; NULL if HTTP/1.0 gave none
    bool is_http_1_0;
    Headers headers, arguments; // an argument with no "=" has an empty value
    const struct Route *route;  // NULL if there is none
    double opened, start;       // on clock_seconds: when its first line, and all of it, had arrived
    Bytes body;
    Upload *upload; // in place of the body, for a route that takes an asset
    Reply reply;
} Request;

// Fills in `request->reply`, or fails and leaves the reply to be a problem.
typedef bool Handler(Request *request, Error *error);

// The value of the first with this name, in any letter case, or NULL.
const char *headers_find(const Headers *headers, const char *name);
size_t headers_count(const Headers *headers, const char *name);

// Reads a query argument, and leaves `value` as it is if there is none.
bool request_integer(const Request *request, const char *name, long min, long max, long *value,
                     Error *error);

// When --request-timeout runs out, and whether that is still ahead.
double request_deadline(const Request *request);
bool request_is_in_time(const Request *request, Error *error);

// Counts memory against the budget that all requests share.
bool request_hold(Request *request, size_t bytes, Error *error);

void reply_header(Request *request, const char *name, const char *value);
void reply_bytes(Request *request, const char *media_type, Bytes body);

// Takes ownership of `json`.
void reply_json(Request *request, const char *media_type, json_t *json);

// Sets the ETag. True if the client has that version already, and the reply is then a 304.
bool reply_is_cached(Request *request, const char *tag, const char *cache_control);

// Adds a Brume-Warning header for each.
void reply_warnings(Request *request, const Warnings *warnings);
