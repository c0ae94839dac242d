#include "store/upload.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "files/disk.h"
#include "store/layout.h"
#include "store/usage.h"

// The data folder may be one that holds other things too, which must not be taken for ours.
#define UPLOAD_PREFIX "brume-upload-"

struct Upload {
    const Store *store;
    const char *path; // in uploads/, locked for as long as this lives
    int descriptor;
    uint64_t size;
    struct sha256_ctx digest;
};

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
    const char *path = store_asset_path(upload->store, asset->id, &arena, error);
    *is_new = false;
    bool stored = path && (access(path, F_OK) == 0 || publish(upload, path, is_new, &arena, error));
    struct stat status;
    asset->created = stored && stat(path, &status) == 0 ? status.st_mtime : time(NULL);
    // Also when it was there already: its first uploader may not have got this far yet.
    stored = stored && (disk_sync_folder(store_path(upload->store, "assets", &arena), &arena) ||
                        store_failed("be written", error));
    arena_free(&arena);
    return stored;
}

void uploads_remove_dead(const Store *store, Arena *arena) {
    DIR *listing = opendir(store_path(store, "uploads", arena));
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
