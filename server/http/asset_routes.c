// /v1/assets.
#include "http/routes.h"

enum { STATUS_CREATED = 201, STATUS_NO_CONTENT = 204, DEFAULT_PAGE = 10000, MAX_PAGE = 100000 };

static json_t *describe(const Asset *asset) {
    char created[32];
    struct tm utc;
    (void)strftime(created, sizeof created, "%FT%TZ", gmtime_r(&asset->created, &utc));
    return json_pack("{ss sI ss}", "id", asset->id, "size", (json_int_t)asset->size, "created",
                     created);
}

static const char *id_in_path(const Request *request) {
    return request->path + strcspn(request->route->path, "{");
}

bool handle_asset_upload(Request *request, Error *error) {
    Asset asset;
    bool is_new = false;
    if (!upload_commit(request->upload, &asset, &is_new, error)) {
        return false;
    }
    request->reply.status = is_new ? STATUS_CREATED : 0;
    reply_header(request, "Location", arena_printf(&request->arena, "/v1/assets/%s", asset.id));
    reply_json(request, "application/json", describe(&asset));
    return true;
}

bool handle_asset_list(Request *request, Error *error) {
    const Store *store = &request->service->options.store;
    const char *after = headers_find(&request->arguments, "after");
    long limit = DEFAULT_PAGE;
    if (!request_integer(request, "limit", 1, MAX_PAGE, &limit, error)) {
        return false;
    }
    Assets assets = store_list(store, &request->arena);
    json_t *page = json_array();
    const char *next = NULL;
    uint64_t bytes = 0;
    for (size_t i = 0; i < assets.count; i++) {
        const Asset *asset = &assets.items[i];
        bytes += asset->size;
        if (next || (after && strcmp(asset->id, after) <= 0)) {
            continue;
        }
        json_array_append_new(page, describe(asset));
        next = json_array_size(page) == (size_t)limit && i + 1 < assets.count ? asset->id : NULL;
    }
    reply_json(request, "application/json",
               json_pack("{so ss? sI sI}", "assets", page, "next", next, "bytes", (json_int_t)bytes,
                         "capacity", (json_int_t)store->capacity));
    return true;
}

bool handle_asset_fetch(Request *request, Error *error) {
    SharedFile *file = ARENA_NEW(&request->arena, SharedFile, 1);
    if (!store_open(&request->service->options.store, id_in_path(request), &request->arena, file,
                    error)) {
        return false;
    }
    if (!reply_is_cached(request, file->name, "private, no-cache")) {
        // Whatever the bytes are, a browser must not show them as a page of this site.
        reply_header(request, "Content-Type", "application/octet-stream");
        reply_header(request, "Content-Disposition", "attachment");
        request->reply.file = file;
    }
    return true;
}

bool handle_asset_delete(Request *request, Error *error) {
    request->reply.status = STATUS_NO_CONTENT;
    return store_delete(&request->service->options.store, id_in_path(request), error);
}
