#include "http/routes.h"

#include <microhttpd.h>

#include "base/memory.h"
#include "field/field.h"
#include "http/access.h"

#define BODY_ERRORS (BIT(ERROR_TOO_LARGE) | BIT(ERROR_INVALID) | BIT(ERROR_DEADLINE))
#define RENDER_ERRORS (BODY_ERRORS | BIT(ERROR_INTERNAL))
#define ASSET_ERRORS (BIT(ERROR_NOT_FOUND) | BIT(ERROR_INTERNAL))

// clang-format off
const Route routes[] = {
    {"POST", "/v1/render", handle_render_body, .body = BODY_SUBMISSION, .name = "render",
     .summary = "Render a scene",
     .description = "The body is the scene's JSON, whatever its Content-Type. As multipart, the "
                    "part `scene` is the JSON, and other parts are files that it names.",
     .body_name = "scene with files", .replies = {{200, "picture"}, {304, "unchanged"}},
     .errors = RENDER_ERRORS},
    {"GET", "/v1/render", handle_render_url, AUDIENCE_TOKEN_OR_SIGNATURE, .name = "renderUrl",
     .summary = "Render a scene given in the URL",
     .description = "For `<img>` tags. A signed URL needs no token.",
     .parameters = {"scene", "expires", "signature"},
     .replies = {{200, "picture"}, {304, "unchanged"}}, .errors = RENDER_ERRORS},
    {"POST", "/v1/sign", handle_sign, .body = BODY_JSON, .name = "sign",
     .summary = "Make the URL of a scene",
     .description = "On a service with a token, the URL is signed and expires.",
     .body_name = "scene", .parameters = {"ttl"}, .replies = {{200, "url"}},
     .errors = BODY_ERRORS},
    {"POST", "/v1/resolve", handle_resolve, .body = BODY_JSON, .name = "resolve",
     .summary = "Say which values are in force in a scene",
     .description = "Defaults, presets and engines' spellings are worked out, and the scene is "
                    "checked. Nothing is drawn, and no file is opened.",
     .body_name = "scene", .replies = {{200, "resolution"}}, .errors = BODY_ERRORS},
    {"POST", "/v1/pairs", handle_pairs, .body = BODY_JSON, .name = "pairs",
     .summary = "Find each photo's depth and camera among files",
     .description = "Files are paired by their names, as `brume dataset` does. Only calibration "
                    "files need their text.",
     .body_name = "file names", .replies = {{200, "pairing"}}, .errors = BODY_ERRORS},
    {"POST", "/v1/batch", handle_batch, .body = BODY_SUBMISSION, .name = "batch",
     .summary = "Render many variants of a scene",
     .description = "All variants are checked first, and the result is streamed. If one fails "
                    "part-way, the connection is cut and the file is left unfinished.",
     .body_name = "batch with files", .replies = {{200, "pictures"}}, .errors = RENDER_ERRORS},
    {"POST", "/v1/assets", handle_asset_upload, .body = BODY_ASSET, .name = "uploadAsset",
     .summary = "Store a file",
     .description = "A model, an image, a depth map, or a ZIP of a model with its files. A scene "
                    "names it by its id.",
     .body_name = "file", .replies = {{200, "known asset"}, {201, "new asset"}},
     .errors = BODY_ERRORS | BIT(ERROR_INTERNAL) | BIT(ERROR_STORE_FULL)},
    {"GET", "/v1/assets", handle_asset_list, .name = "listAssets",
     .summary = "List the stored files", .parameters = {"after", "limit"},
     .replies = {{200, "assets"}}, .errors = BIT(ERROR_INVALID)},
    {"GET", "/v1/assets/{id}", handle_asset_fetch, .name = "fetchAsset",
     .summary = "Fetch a stored file", .parameters = {"id"},
     .replies = {{200, "file"}, {304, "unchanged"}}, .errors = ASSET_ERRORS},
    {"DELETE", "/v1/assets/{id}", handle_asset_delete, .name = "deleteAsset",
     .summary = "Delete a stored file", .description = "Renders under way are not harmed.",
     .parameters = {"id"}, .replies = {{204, "deleted"}}, .errors = ASSET_ERRORS},
    {"GET", "/v1/schema", handle_schema, AUDIENCE_ANYONE, .name = "schema",
     .summary = "The JSON Schema of a scene", .replies = {{200, "document"}, {304, "unchanged"}}},
    {"GET", "/openapi.json", handle_openapi, AUDIENCE_ANYONE, .name = "openapi",
     .summary = "This description", .replies = {{200, "document"}, {304, "unchanged"}}},
    {"GET", "/healthz", handle_alive, AUDIENCE_ANYONE, .is_probe = true, .name = "alive",
     .summary = "Whether the service is alive", .replies = {{200, "status"}}},
    {"GET", "/readyz", handle_ready, AUDIENCE_ANYONE, .is_probe = true, .name = "ready",
     .summary = "Whether it can render now", .replies = {{200, "status"}, {503, "not ready"}}},
    {"GET", "/metrics", handle_metrics, .is_probe = true, .name = "metrics",
     .summary = "Metrics for Prometheus", .replies = {{200, "metrics"}}},
    {"GET", "/", handle_page, AUDIENCE_ANYONE, .name = "page", .summary = "The studio",
     .replies = {{200, "page"}, {304, "unchanged"}}},
    // Without a summary, a route is left out of the OpenAPI description.
    {"OPTIONS", "*", handle_preflight, AUDIENCE_ANYONE, .name = "preflight"},
    {0}};
// clang-format on

static bool has_path(const Route *route, const char *path) {
    size_t length = strcspn(route->path, "{");
    if (route->handle == handle_page) {
        return page_has(path);
    }
    if (strncmp(route->path, path, length) != 0) {
        return false;
    }
    const char *rest = path + length;
    return route->path[length] ? *rest != '\0' : !*rest || strcmp(rest, "/") == 0;
}

static bool takes_parameter(const Route *route, const char *name) {
    for (size_t i = 0; i < COUNT_OF(route->parameters) && route->parameters[i]; i++) {
        if (strcmp(route->parameters[i], name) == 0) {
            return true;
        }
    }
    return false;
}

// A GET may carry more, such as an argument that defeats a cache.
static bool check_arguments(const Request *request, Error *error) {
    for (size_t i = 0; request->route->body != BODY_NONE && i < request->arguments.count; i++) {
        const char *name = request->arguments.items[i].name;
        if (!takes_parameter(request->route, name)) {
            return FAIL(error, ERROR_INVALID,
                        "%s %s has no query argument \"%.60s\"; it goes by its body",
                        request->method, request->route->path, name);
        }
    }
    return true;
}

bool route_find(Request *request, Error *error) {
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    const char *allowed = NULL;
    for (const Route *route = routes; route->method; route++) {
        bool on_path = has_path(route, request->path);
        if (strcmp(route->method, method) == 0 && (on_path || strcmp(route->path, "*") == 0)) {
            request->route = route;
            return check_arguments(request, error);
        }
        if (on_path) {
            allowed = allowed ? arena_printf(&request->arena, "%s, %s", allowed, route->method)
                              : route->method;
        }
    }
    if (!allowed) {
        return FAIL(error, ERROR_NOT_FOUND, "there is nothing at %s; /api lists the routes",
                    request->path);
    }
    request->reply.status = MHD_HTTP_METHOD_NOT_ALLOWED;
    reply_header(request, "Allow", allowed);
    return FAIL(error, ERROR_SYNTAX, "%s takes %s, not %s", request->path, allowed, method);
}
