#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assets/path.h"
#include "files/disk.h"
#include "store/layout.h"
#include "store/upload.h"
#include "store/usage.h"

static bool asset_failed(const char *id, const char *action, Error *error) {
    return errno == ENOENT ? FAIL(error, ERROR_NOT_FOUND,
                                  "there is no asset %s: upload it with POST /v1/assets", id)
                           : store_failed(action, error);
}

bool store_prepare(const Store *store, Error *error) {
    Arena arena = {0};
    bool made = disk_make_folders(store_path(store, "assets", &arena)) ||
                FAIL(error, ERROR_INTERNAL, "cannot make the data folder %s: %s; see --data-dir",
                     store->folder, strerror(errno));
    // A store that cannot be written still serves what it holds.
    Usage usage;
    if (made && disk_make_folders(store_path(store, "uploads", &arena)) &&
        usage_lock(store, &arena, &usage, &(Error){0})) {
        uploads_remove_dead(store, &arena);
        usage_recount(&usage, store, &arena);
        disk_sync_folder(store->folder, &arena);
    }
    arena_free(&arena);
    return made;
}

bool store_open(const Store *store, const char *id, Arena *arena, SharedFile *file, Error *error) {
    const char *path = store_asset_path(store, id, arena, error);
    if (!path) {
        return false;
    }
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return asset_failed(id, "be read", error);
    }
    disk_close_with(arena, descriptor);
    struct stat status;
    if (fstat(descriptor, &status) != 0) {
        return store_failed("be read", error);
    }
    const char *digest = path_name(path);
    *file = (SharedFile){.name = arena_printf(arena, ID_PREFIX "%s", digest),
                         .descriptor = descriptor,
                         .size = (uint64_t)status.st_size,
                         .key = file_key(FILE_KEY_ASSET_ID, digest, DIGEST_LENGTH)};
    return true;
}

static bool delete_asset(const Store *store, const char *id, Arena *arena, Error *error) {
    const char *path = store_asset_path(store, id, arena, error);
    Usage usage;
    if (!path || !usage_lock(store, arena, &usage, error)) {
        return false;
    }
    struct stat status;
    if (stat(path, &status) != 0 || unlink(path) != 0) {
        return asset_failed(id, "delete", error);
    }
    uint64_t size = (uint64_t)status.st_size;
    usage_write(&usage, usage.bytes > size ? usage.bytes - size : 0);
    return disk_sync_folder(store_path(store, "assets", arena), arena) ||
           store_failed("delete", error);
}

bool store_delete(const Store *store, const char *id, Error *error) {
    Arena arena = {0};
    bool deleted = delete_asset(store, id, &arena, error);
    arena_free(&arena);
    return deleted;
}
