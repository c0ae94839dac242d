#include "files/supplied.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "assets/file_set.h"
#include "assets/uri.h"
#include "files/disk.h"
#include "json/owned.h"

enum { MAX_PINNED_ASSETS = 4096 };

struct SuppliedFiles {
    const Store *store;
    Arena *arena;
    LIST_OF(SharedFile) added;
    FileSet names; // of those
    int memory;    // holds the added files, each from the start of a page; -1 until there is one
    uint64_t memory_size;
    Hash fingerprint;
    LIST_OF(SharedFile) pinned;
    json_t *pinned_by_name; // indices
};

SuppliedFiles *supplied_create(const Store *store, Arena *arena) {
    SuppliedFiles *files = ARENA_NEW(arena, SuppliedFiles, 1);
    *files = (SuppliedFiles){.store = store,
                             .arena = arena,
                             .names = {.title = "the request"},
                             .memory = -1,
                             .pinned_by_name = arena_json(arena, json_object())};
    return files;
}

static void fingerprint_more(SuppliedFiles *files, const void *data, size_t size) {
    const XXH128_hash_t pair[] = {{files->fingerprint.low, files->fingerprint.high},
                                  XXH3_128bits(data, size)};
    XXH128_hash_t joined = XXH3_128bits(pair, sizeof pair);
    files->fingerprint = (Hash){joined.low64, joined.high64};
}

bool supplied_add(SuppliedFiles *files, const char *name, const char *filename, Bytes content,
                  Error *error) {
    if (files->memory < 0) {
        files->memory = memfd_create("brume-request", MFD_CLOEXEC | MFD_ALLOW_SEALING);
        disk_close_with(files->arena, files->memory);
    }
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t offset = (files->memory_size + page - 1) / page * page;
    if (files->memory < 0 || lseek(files->memory, (off_t)offset, SEEK_SET) < 0 ||
        !disk_write_all(files->memory, content)) {
        return FAIL(error, ERROR_BUSY, "the request's files cannot be held: %s", strerror(errno));
    }
    files->memory_size = offset + content.size;
    Hash key = file_key(FILE_KEY_CONTENT, content.data, content.size);
    const char *const names[] = {name, filename};
    for (int i = 0; i < 2 && names[i]; i++) {
        FileSetEntry entry = {names[i], .key = key, .index = files->added.count, .is_alias = i > 0};
        file_set_add(&files->names, entry, files->arena);
        fingerprint_more(files, names[i], strlen(names[i]));
    }
    *LIST_PUSH(files->arena, &files->added) =
        (SharedFile){name, files->memory, offset, content.size, .key = key};
    fingerprint_more(files, content.data, content.size);
    return true;
}

static bool read_place(const char *place, SharedFile *file) {
    char *end = NULL;
    struct stat status;
    file->offset = strtoull(place, &end, 10);
    if (*end != '+') {
        return false;
    }
    file->size = strtoull(end + 1, &end, 10);
    return !*end && fstat(file->descriptor, &status) == 0 &&
           file->offset % (uint64_t)sysconf(_SC_PAGESIZE) == 0 &&
           file->offset <= (uint64_t)status.st_size &&
           file->size <= (uint64_t)status.st_size - file->offset;
}

bool supplied_add_shared(SuppliedFiles *files, const char *name, int memory, const char *place,
                         Error *error) {
    static atomic_uint_fast64_t serial;
    if (memory < 0) {
        return FAIL(error, ERROR_INVALID,
                    "the part \"%.200s\" is \"shared\", but the service has no --shared-memory",
                    name);
    }
    uint64_t number = atomic_fetch_add(&serial, 1);
    SharedFile file = {name, memory, .key = file_key(FILE_KEY_SERIAL, &number, sizeof number),
                       .is_in_shared_memory = true};
    if (!read_place(place, &file)) {
        return FAIL(error, ERROR_INVALID,
                    "the part \"%.200s\" must be shared as OFFSET+SIZE, from the start of a page "
                    "and inside the shared memory, not as \"%.60s\"",
                    name, place);
    }
    FileSetEntry entry = {name, .key = file.key, .index = files->added.count};
    file_set_add(&files->names, entry, files->arena);
    *LIST_PUSH(files->arena, &files->added) = file;
    fingerprint_more(files, &file.key, sizeof file.key);
    return true;
}

Hash supplied_fingerprint(const SuppliedFiles *files) {
    return files->fingerprint;
}

static bool find_added(const SuppliedFiles *files, const char *name, const char *referrer,
                       Arena *arena, SharedFile *file, Error *error) {
    const FileSetEntry *found = file_set_find(&files->names, name, referrer, arena, error);
    if (found) {
        *file = files->added.items[found->index];
        file->name = found->name;
    }
    return found != NULL;
}

static bool find_for_scene(SuppliedFiles *files, const char *name, SharedFile *file, Error *error) {
    if (files->store && store_names_asset(name)) {
        return store_open(files->store, name, files->arena, file, error);
    }
    // A file dialog and `curl -F` both leave the folders out of a file's name, which the search
    // allows for. The end of a URL is not taken for a part, unless the part has that very name.
    bool found = find_added(files, name, NULL, files->arena, file, error);
    if (found ? !strstr(name, "://") || strcmp(file->name, name) == 0
              : error->kind != ERROR_NOT_FOUND) {
        return found;
    }
    return FAIL(
        error, ERROR_NOT_FOUND,
        "there is no file \"%.200s\": the service opens no path or URL, so send the file as "
        "a multipart part of that name, or give an asset id or a data: URI",
        name);
}

bool supplied_pin(void *context, const char *name, Error *error) {
    SuppliedFiles *files = context;
    if (uri_is_data(name) || json_object_get(files->pinned_by_name, name)) {
        return true;
    }
    if (files->pinned.count == MAX_PINNED_ASSETS) {
        return FAIL(error, ERROR_INVALID, "one request may name %d different files: split it",
                    MAX_PINNED_ASSETS);
    }
    SharedFile file;
    if (!find_for_scene(files, name, &file, error)) {
        error->kind = error->kind == ERROR_NOT_FOUND ? ERROR_INVALID : error->kind;
        return false;
    }
    json_object_set_new_nocheck(files->pinned_by_name, name,
                                json_integer((json_int_t)files->pinned.count));
    *LIST_PUSH(files->arena, &files->pinned) = file;
    return true;
}

static bool open_supplied(const void *context, const char *name, const char *referrer, Arena *arena,
                          SharedFile *file, Error *error) {
    const SuppliedFiles *files = context;
    if (referrer) {
        return find_added(files, name, referrer, arena, file, error);
    }
    const json_t *index = json_object_get(files->pinned_by_name, name);
    if (index) {
        *file = files->pinned.items[json_integer_value(index)];
    }
    return index || FAIL(error, ERROR_NOT_FOUND, "no part is named \"%.200s\"", name);
}

JobFiles supplied_files(const SuppliedFiles *files) {
    if (files->memory >= 0) {
        fcntl(files->memory, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
    }
    return (JobFiles){open_supplied, files};
}
