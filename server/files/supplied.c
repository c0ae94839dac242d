#include "files/supplied.h"

#include <errno.h>
#include <fcntl.h>
#include <strings.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

#include "files/disk.h"
#include "files/path.h"
#include "json/owned.h"

enum { MAX_PINNED_ASSETS = 4096 };

typedef struct Added {
    const char *names[2]; // its own and its file name, which may be NULL
    SharedFile file;
} Added;

struct SuppliedFiles {
    const Store *store;
    Arena *arena;
    LIST_OF(Added) added;
    int memory; // holds the added files, each from the start of a page; -1 until there is one
    uint64_t memory_size;
    Hash fingerprint;
    LIST_OF(SharedFile) pinned;
    json_t *pinned_by_name; // indices
};

SuppliedFiles *supplied_create(const Store *store, Arena *arena) {
    SuppliedFiles *files = ARENA_NEW(arena, SuppliedFiles, 1);
    *files = (SuppliedFiles){.store = store,
                             .arena = arena,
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
    Added *added = LIST_PUSH(files->arena, &files->added);
    *added = (Added){{name, filename},
                     {name, files->memory, offset, content.size,
                      file_identity(IDENTITY_CONTENT, content.data, content.size)}};
    for (int i = 0; i < 2 && added->names[i]; i++) {
        fingerprint_more(files, added->names[i], strlen(added->names[i]));
    }
    fingerprint_more(files, content.data, content.size);
    return true;
}

Hash supplied_fingerprint(const SuppliedFiles *files) {
    return files->fingerprint;
}

static int compare_base_names(const char *a, const char *b) {
    return strcasecmp(path_name(a), path_name(b));
}

// Finds the one file whose own name, or else whose file name, compares equal. Gives how many do.
static size_t match(const SuppliedFiles *files, const char *name,
                    int (*compare)(const char *, const char *), SharedFile *file) {
    size_t matches = 0;
    for (int which = 0; which < 2 && matches == 0; which++) {
        for (size_t i = 0; i < files->added.count; i++) {
            const Added *added = &files->added.items[i];
            if (added->names[which] && compare(added->names[which], name) == 0) {
                *file = added->file;
                file->name = added->names[which];
                matches++;
            }
        }
    }
    return matches;
}

static bool check_matches(size_t matches, const char *name, Error *error) {
    if (matches > 1) {
        return FAIL(error, ERROR_INVALID,
                    "%zu parts of the request could be \"%.200s\": give each its own name", matches,
                    name);
    }
    return matches == 1 || FAIL(error, ERROR_NOT_FOUND, "no part is named \"%.200s\"", name);
}

static const char *without_dot(const char *name) {
    return strncmp(name, "./", 2) == 0 ? name + 2 : name;
}

static bool find_for_scene(SuppliedFiles *files, const char *name, SharedFile *file, Error *error) {
    if (files->store && store_names_asset(name)) {
        return store_open(files->store, name, files->arena, file, error);
    }
    // A file dialog and `curl -F` both leave the folders out of a file's name.
    size_t matches = match(files, name, strcmp, file);
    matches = matches ? matches : match(files, without_dot(name), strcmp, file);
    matches =
        matches || strstr(name, "://") ? matches : match(files, path_name(name), strcmp, file);
    return matches ? check_matches(matches, name, error)
                   : FAIL(error, ERROR_NOT_FOUND,
                          "there is no file \"%.200s\": the service opens no path or URL, so send "
                          "the file as a multipart part of that name, or give an asset id or a "
                          "data: URI",
                          name);
}

bool supplied_pin(void *context, const char *name, Error *error) {
    SuppliedFiles *files = context;
    if (strncasecmp(name, "data:", strlen("data:")) == 0 ||
        json_object_get(files->pinned_by_name, name)) {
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

// A model's files are looked for beside it, then under their own path, then under any path.
static bool find_for_model(const SuppliedFiles *files, const char *name, const char *referrer,
                           Arena *arena, SharedFile *file, Error *error) {
    const char *beside =
        arena_printf(arena, "%s/%s", path_folder(referrer, arena), without_dot(name));
    size_t matches = match(files, without_dot(beside), strcmp, file);
    matches = matches ? matches : match(files, beside, strcasecmp, file);
    matches = matches ? matches : match(files, name, strcasecmp, file);
    matches = matches ? matches : match(files, name, compare_base_names, file);
    return check_matches(matches, name, error);
}

static bool open_supplied(const void *context, const char *name, const char *referrer, Arena *arena,
                          SharedFile *file, Error *error) {
    const SuppliedFiles *files = context;
    if (referrer) {
        return find_for_model(files, name, referrer, arena, file, error);
    }
    const json_t *index = json_object_get(files->pinned_by_name, name);
    if (index) {
        *file = files->pinned.items[json_integer_value(index)];
    }
    return check_matches(index ? 1 : 0, name, error);
}

JobFiles supplied_files(const SuppliedFiles *files) {
    if (files->memory >= 0) {
        fcntl(files->memory, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK);
    }
    return (JobFiles){open_supplied, files};
}
