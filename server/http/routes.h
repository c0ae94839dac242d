// The API. One row gives a route's dispatch, its access, its metrics and its OpenAPI entry.
#pragma once

#include "http/request.h"

typedef enum Audience { AUDIENCE_TOKEN, AUDIENCE_TOKEN_OR_SIGNATURE, AUDIENCE_ANYONE } Audience;

typedef enum BodyKind {
    BODY_NONE,
    BODY_JSON,       // in memory
    BODY_SUBMISSION, // in memory: JSON, or multipart with the JSON and its files
    BODY_ASSET       // written to the store as it arrives
} BodyKind;

typedef struct RouteReply {
    int status;
    const char *name;
} RouteReply;

// Names of bodies, parameters and replies are those of their descriptions in api.json.
typedef struct Route {
    const char *method, *path; // a path may end with "{id}"
    Handler *handle;
    Audience audience;
    BodyKind body;
    bool is_probe; // logged only when it fails, and answered even when connections run out
    const char *name, *summary, *description;
    const char *body_name;
    const char *parameters[4];
    RouteReply replies[3];
    unsigned errors; // a bit for each ErrorKind, besides those that any request can meet
} Route;

// Ends with a NULL method.
extern const Route routes[];

// Sets `request->route`, or fails with a 404 or 405.
bool route_find(Request *request, Error *error);

Handler handle_render_body, handle_render_url, handle_sign, handle_resolve, handle_batch;
Handler handle_pairs, handle_asset_upload, handle_asset_list, handle_asset_fetch,
    handle_asset_delete;
Handler handle_schema, handle_openapi, handle_alive, handle_ready, handle_metrics, handle_page;

// Whether the path is one of the studio's files.
bool page_has(const char *path);
