#include "files/store.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/disk.h"

#define ID_PREFIX "sha256:"
// The data folder may be one that holds other things too, which must not be taken for ours.
#define UPLOAD_PREFIX "brume-upload-"
#define USAGE_FILE "assets.usage"
enum { PREFIX_LENGTH = sizeof ID_PREFIX - 1, DIGEST_LENGTH = 2 * SHA256_DIGEST_SIZE };

struct Upload {
    const Store *store;
    const char *path; // in uploads/, locked for as long as this lives
    int descriptor;
    uint64_t size;
    struct sha256_ctx digest;
};

static bool store_failed(const char *action, Error *error) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
        return FAIL(error, ERROR_STORE_FULL, "the asset store's disk is full: delete some assets");
    }
    return FAIL(error, errno == EMFILE ? ERROR_BUSY : ERROR_INTERNAL,
                "the asset store cannot %s: %s", action, strerror(errno));
}

static const char *path_in(const Store *store, const char *name, Arena *arena) {
    return arena_printf(arena, "%s/%s", store->folder, name);
}

static bool is_digest(const char *text) {
    return strspn(text, "0123456789abcdef") == DIGEST_LENGTH && !text[DIGEST_LENGTH];
}

bool store_names_asset(const char *name) {
    return strncasecmp(name, ID_PREFIX, PREFIX_LENGTH) == 0;
}

static const char *asset_path(const Store *store, const char *id, Arena *arena, Error *error) {
    char *digest = arena_printf(arena, "%s", store_names_asset(id) ? id + PREFIX_LENGTH : "");
    for (char *digit = digest; *digit; digit++) {
        *digit = (char)tolower((unsigned char)*digit);
    }
    if (!is_digest(digest)) {
        error_set(error, ERROR_NOT_FOUND,
                  "\"%.100s\" is not an asset id, which is \"sha256:\" and 64 hex digits", id);
        return NULL;
    }
    return arena_printf(arena, "%s/assets/%s", store->folder, digest);
}

static bool asset_failed(const char *id, const char *action, Error *error) {
    return errno == ENOENT ? FAIL(error, ERROR_NOT_FOUND,
                                  "there is no asset %s: upload it with POST /v1/assets", id)
                           : store_failed(action, error);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const Asset *)a)->id, ((const Asset *)b)->id);
}

Assets store_list(const Store *store, Arena *arena) {
    Assets assets = {0};
    DIR *listing = opendir(path_in(store, "assets", arena));
    if (!listing) {
        return assets;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        struct stat status;
        if (is_digest(entry->d_name) && fstatat(dirfd(listing), entry->d_name, &status, 0) == 0) {
            Asset *asset = LIST_PUSH(arena, &assets);
            *asset = (Asset){ID_PREFIX, (uint64_t)status.st_size, status.st_mtime};
            memcpy(asset->id + PREFIX_LENGTH, entry->d_name, DIGEST_LENGTH);
        }
    }
    closedir(listing);
    if (assets.count) {
        qsort(assets.items, assets.count, sizeof(Asset), compare_ids);
    }
    return assets;
}

// The usage file is the store's lock, and holds the total size so that an upload need not list
// the folder. A crash can only leave it too high, and it is recounted before anything is refused.
typedef struct Usage {
    int descriptor;
    uint64_t bytes;
} Usage;

static void usage_write(Usage *usage, uint64_t bytes) {
    usage->bytes = bytes;
    char text[32];
    int length = snprintf(text, sizeof text, "%020" PRIu64 "\n", bytes);
    if (pwrite(usage->descriptor, text, (size_t)length, 0) != length) {
        // An empty file is recounted.
        (void)!ftruncate(usage->descriptor, 0);
    }
}

static void usage_recount(Usage *usage, const Store *store, Arena *arena) {
    Assets assets = store_list(store, arena);
    uint64_t bytes = 0;
    for (size_t i = 0; i < assets.count; i++) {
        bytes += assets.items[i].size;
    }
    usage_write(usage, bytes);
}

// The lock is held until `arena` is freed.
static bool usage_lock(const Store *store, Arena *arena, Usage *usage, Error *error) {
    usage->descriptor = open(path_in(store, USAGE_FILE, arena), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (usage->descriptor < 0) {
        return store_failed("be written", error);
    }
    disk_close_with(arena, usage->descriptor);
    if (flock(usage->descriptor, LOCK_EX) != 0) {
        return store_failed("be locked", error);
    }
    char text[32] = "";
    if (pread(usage->descriptor, text, sizeof text - 1, 0) > 0) {
        usage->bytes = strtoull(text, NULL, 10);
    } else {
        usage_recount(usage, store, arena);
    }
    return true;
}

static void remove_dead_uploads(const Store *store, Arena *arena) {
    DIR *listing = opendir(path_in(store, "uploads", arena));
    if (!listing) {
        return;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        bool is_ours = strncmp(entry->d_name, UPLOAD_PREFIX, strlen(UPLOAD_PREFIX)) == 0;
        int descriptor = is_ours ? openat(dirfd(listing), entry->d_name, O_RDWR | O_CLOEXEC) : -1;
        if (descriptor >= 0) {
            if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) {
                unlinkat(dirfd(listing), entry->d_name, 0);
            }
            close(descriptor);
        }
    }
    closedir(listing);
}

static bool sync_folder(const char *path, Arena *arena) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        disk_close_with(arena, descriptor);
    }
    return descriptor >= 0 && fsync(descriptor) == 0;
}

bool store_prepare(const Store *store, Error *error) {
    Arena arena = {0};
    bool made = disk_make_folders(path_in(store, "assets", &arena)) ||
                FAIL(error, ERROR_INTERNAL, "cannot make the data folder %s: %s; see --data-dir",
                     store->folder, strerror(errno));
    // A store that cannot be written still serves what it holds.
    Usage usage;
    if (made && disk_make_folders(path_in(store, "uploads", &arena)) &&
        usage_lock(store, &arena, &usage, &(Error){0})) {
        remove_dead_uploads(store, &arena);
        usage_recount(&usage, store, &arena);
        sync_folder(store->folder, &arena);
    }
    arena_free(&arena);
    return made;
}

bool store_open(const Store *store, const char *id, Arena *arena, SharedFile *file, Error *error) {
    const char *path = asset_path(store, id, arena, error);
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
    const char *digest = strrchr(path, '/') + 1;
    *file = (SharedFile){.name = arena_printf(arena, ID_PREFIX "%s", digest),
                         .descriptor = descriptor,
                         .size = (uint64_t)status.st_size,
                         .identity = file_identity(IDENTITY_ASSET_ID, digest, DIGEST_LENGTH)};
    return true;
}

static bool delete_asset(const Store *store, const char *id, Arena *arena, Error *error) {
    const char *path = asset_path(store, id, arena, error);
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
    return sync_folder(path_in(store, "assets", arena), arena) || store_failed("delete", error);
}

bool store_delete(const Store *store, const char *id, Error *error) {
    Arena arena = {0};
    bool deleted = delete_asset(store, id, &arena, error);
    arena_free(&arena);
    return deleted;
}

static void remove_upload(void *resource) {
    const Upload *upload = resource;
    unlink(upload->path);
    close(upload->descriptor);
}

Upload *upload_begin(const Store *store, Arena *arena, Error *error) {
    Upload *upload = ARENA_NEW(arena, Upload, 1);
    upload->store = store;
    upload->path = arena_printf(arena, "%s/uploads/" UPLOAD_PREFIX "%08x%08x", store->folder,
                                arc4random(), arc4random());
    sha256_init(&upload->digest);
    // The store's lock keeps a starting server from taking the file for dead before it is locked.
    Arena lock = {0};
    bool begun = usage_lock(store, &lock, &(Usage){0}, error);
    if (begun) {
        upload->descriptor = open(upload->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        begun = upload->descriptor >= 0 || store_failed("be written", error);
    }
    if (begun) {
        flock(upload->descriptor, LOCK_EX);
        arena_defer(arena, remove_upload, upload);
    }
    arena_free(&lock);
    return begun ? upload : NULL;
}

bool upload_write(Upload *upload, Bytes bytes, Error *error) {
    sha256_update(&upload->digest, bytes.size, bytes.data);
    upload->size += bytes.size;
    return disk_write_all(upload->descriptor, bytes) || store_failed("be written", error);
}

static bool publish(const Upload *upload, const char *path, bool *is_new, Arena *arena,
                    Error *error) {
    const Store *store = upload->store;
    Usage usage;
    if (fsync(upload->descriptor) != 0) {
        return store_failed("be written", error);
    }
    if (!usage_lock(store, arena, &usage, error)) {
        return false;
    }
    *is_new = access(path, F_OK) != 0;
    if (!*is_new) {
        return true;
    }
    if (usage.bytes + upload->size > store->capacity) {
        usage_recount(&usage, store, arena);
    }
    if (usage.bytes + upload->size > store->capacity) {
        return FAIL(error, ERROR_STORE_FULL,
                    "the asset store holds %" PRIu64 " of its %zu bytes, and has no room for "
                    "%" PRIu64 " more: delete some assets or raise --max-store",
                    usage.bytes, store->capacity, upload->size);
    }
    usage_write(&usage, usage.bytes + upload->size);
    return rename(upload->path, path) == 0 || store_failed("be written", error);
}

bool upload_commit(Upload *upload, Asset *asset, bool *is_new, Error *error) {
    if (upload->size == 0) {
        return FAIL(error, ERROR_INVALID, "the file is empty: with curl, use --data-binary @FILE");
    }
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_digest(&upload->digest, sizeof digest, digest);
    *asset = (Asset){.id = ID_PREFIX, .size = upload->size};
    base16_encode_update(asset->id + PREFIX_LENGTH, sizeof digest, digest);

    Arena arena = {0};
    const char *path = asset_path(upload->store, asset->id, &arena, error);
    *is_new = false;
    bool stored = path && (access(path, F_OK) == 0 || publish(upload, path, is_new, &arena, error));
    struct stat status;
    asset->created = stored && stat(path, &status) == 0 ? status.st_mtime : time(NULL);
    // Also when it was there already: its first uploader may not have got this far yet.
    stored = stored && (sync_folder(path_in(upload->store, "assets", &arena), &arena) ||
                        store_failed("be written", error));
    arena_free(&arena);
    return stored;
}
