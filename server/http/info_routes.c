// What the service says about itself, and the studio's files.
#include <microhttpd.h>

#include "assets/path.h"
#include "base/embedded.h"
#include "base/memory.h"
#include "http/metrics.h"
#include "http/routes.h"

extern const EmbeddedFile web_files[];

static bool reply_fixed(Request *request, const char *media_type, Bytes body) {
    if (!reply_is_cached(request, hash_fingerprint(body, &request->arena), "no-cache")) {
        reply_bytes(request, media_type, body);
    }
    return true;
}

bool handle_schema(Request *request, Error *error) {
    (void)error;
    return reply_fixed(request, "application/json", request->service->schema);
}

bool handle_openapi(Request *request, Error *error) {
    (void)error;
    return reply_fixed(request, "application/json", request->service->openapi);
}

bool handle_alive(Request *request, Error *error) {
    (void)error;
    reply_json(request, "application/json",
               json_pack("{ss ss}", "status", "ok", "version", BRUME_VERSION));
    return true;
}

bool handle_ready(Request *request, Error *error) {
    bool draining = atomic_load(&request->service->draining);
    if (!draining && pool_stats(request->service->pool).ready) {
        return handle_alive(request, error);
    }
    request->reply.status = MHD_HTTP_SERVICE_UNAVAILABLE;
    return FAIL(error, ERROR_BUSY, "%s",
                draining ? "the service is shutting down" : "the workers are starting");
}

bool handle_metrics(Request *request, Error *error) {
    (void)error;
    reply_bytes(request, "text/plain; version=0.0.4; charset=utf-8",
                metrics_text(request->service, &request->arena));
    return true;
}

static const EmbeddedFile *page_file(const char *path) {
    if (strcmp(path, "/") == 0 || strcmp(path, "/api") == 0) {
        return embedded_find(web_files, path[1] ? "api.html" : "index.html");
    }
    return path[0] == '/' ? embedded_find(web_files, path + 1) : NULL;
}

bool page_has(const char *path) {
    return page_file(path) != NULL;
}

static const char *media_type_of(const char *name) {
    static const char *const types[][2] = {{"html", "text/html; charset=utf-8"},
                                           {"js", "text/javascript; charset=utf-8"},
                                           {"css", "text/css; charset=utf-8"},
                                           {"json", "application/json"},
                                           {"svg", "image/svg+xml"},
                                           {"png", "image/png"},
                                           {"jpg", "image/jpeg"}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (path_has_extension(name, types[i][0])) {
            return types[i][1];
        }
    }
    return "application/octet-stream";
}

bool handle_page(Request *request, Error *error) {
    (void)error;
    const EmbeddedFile *file = page_file(request->path);
    reply_header(request, "Content-Security-Policy",
                 "default-src 'none'; script-src 'self'; style-src 'self'; "
                 "img-src 'self' blob: data:; connect-src 'self'; base-uri 'none'; "
                 "form-action 'none'; frame-ancestors 'none'");
    reply_header(request, "Referrer-Policy", "same-origin");
    return reply_fixed(request, media_type_of(file->name), file->bytes);
}
