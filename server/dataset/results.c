#include "dataset/results.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "dataset/json.h"
#include "files/disk.h"
#include "files/local.h"

#define RETIRED ".stale"

const char *results_path(const Results *results, const char *name, Arena *arena) {
    return arena_printf(arena, "%s/%s", results->folder, name);
}

static bool check_apart(const Results *results, const Words *sources, Arena *arena, Error *error) {
    const char *folder = real_folder(results->folder, arena);
    for (size_t i = 0; folder && i < sources->count; i++) {
        const char *source = real_folder(sources->items[i], arena);
        if (source && strncmp(source, folder, strlen(folder)) == 0) {
            return FAIL(error, ERROR_INVALID,
                        "the output folder %s holds the input %s, whose files could be "
                        "overwritten; choose a new folder",
                        results->folder, sources->items[i]);
        }
    }
    return true;
}

// The mark is looked for last, because another shard may be making the folder just now.
static bool check_ours(const Results *results, const char *name, Arena *arena, Error *error) {
    return access(results_path(results, name, arena), F_OK) != 0 ||
           access(results_path(results, RECORDS_FOLDER, arena), F_OK) == 0 ||
           FAIL(error, ERROR_INVALID,
                "%s/%s exists and is not from an earlier run; choose a new output folder",
                results->folder, name);
}

static bool lock_shard(const Results *results, Arena *arena, Error *error) {
    const char *path =
        arena_printf(arena, "%s/" RECORDS_FOLDER "/%s.lock", results->folder, results->manifest);
    int descriptor = disk_make_folders(path_folder(path, arena))
                         ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)
                         : -1;
    if (descriptor < 0) {
        return FAIL(error, ERROR_INVALID, "cannot write in %s: %s", results->folder,
                    strerror(errno));
    }
    disk_close_with(arena, descriptor);
    // Some cluster file systems have no locks; the run then goes ahead without.
    return flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           FAIL(error, ERROR_BUSY, "another run is writing to %s; use --shard to share the work",
                results->folder);
}

bool results_open(const Results *results, const Words *sources, const Recipe *recipe, Arena *arena,
                  Error *error) {
    bool ok = check_apart(results, sources, arena, error) &&
              check_ours(results, results->manifest, arena, error);
    for (size_t i = 0; ok && i < recipe->products.count; i++) {
        ok = check_ours(results, recipe->products.items[i].channel, arena, error);
    }
    return ok && lock_shard(results, arena, error);
}

static bool write_whole(const char *path, Bytes bytes) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool written = descriptor >= 0 && disk_write_all(descriptor, bytes);
    return descriptor >= 0 && close(descriptor) == 0 && written;
}

bool results_save(const Results *results, size_t lane, const char *name, Bytes bytes,
                  Error *error) {
    Arena arena = {0};
    const char *path = results_path(results, name, &arena);
    const char *partial = arena_printf(&arena, "%s/" RECORDS_FOLDER "/%s.partial-%zu",
                                       results->folder, results->manifest, lane);
    bool ok = write_whole(partial, bytes) && disk_make_folders(path_folder(path, &arena)) &&
              rename(partial, path) == 0;
    if (!ok) {
        error_set(error,
                  errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? ERROR_STORE_FULL
                                                                       : ERROR_INTERNAL,
                  "cannot write %s: %s", path, strerror(errno));
    }
    unlink(ok ? arena_printf(&arena, "%s" RETIRED, path) : partial);
    arena_free(&arena);
    return ok;
}

void results_retire(const Results *results, const char *name) {
    Arena arena = {0};
    const char *path = results_path(results, name, &arena);
    (void)rename(path, arena_printf(&arena, "%s" RETIRED, path));
    arena_free(&arena);
}

static bool ends_with_shard(const char *name, const char *shard, Arena *arena) {
    return fnmatch(arena_printf(arena, "*%s.json", shard), name, 0) == 0;
}

void results_withdraw_summaries(const Results *results) {
    Arena arena = {0};
    unlink(results_path(results, results->manifest, &arena));
    const char *number = results->shard[0] ? strstr(results->shard, "-of-") : NULL;
    DIR *folder = opendir(results->folder);
    for (const struct dirent *file = folder ? readdir(folder) : NULL; file;
         file = readdir(folder)) {
        const char *name = file->d_name;
        bool summary = strcmp(name, "manifest.json") == 0 ||
                       fnmatch("manifest-*-of-*.json", name, 0) == 0 ||
                       fnmatch(COCO_PREFIX "*.json", name, 0) == 0;
        bool siblings = number && ends_with_shard(name, number, &arena) &&
                        !ends_with_shard(name, results->shard, &arena);
        if (summary && !siblings) {
            results_retire(results, name);
        }
    }
    if (folder) {
        closedir(folder);
    }
    arena_free(&arena);
}

static const char *record_name(const Entry *photo, Arena *arena) {
    return arena_printf(arena, RECORDS_FOLDER "/records/%s.json",
                        path_without_extension(photo->relative, arena));
}

json_t *results_load_record(const Results *results, const Entry *photo, Arena *arena) {
    const char *path = results_path(results, record_name(photo, arena), arena);
    json_t *record = arena_json(arena, json_load_file(path, 0, NULL));
    return json_is_object(record) ? record : arena_json(arena, json_object());
}

bool results_save_record(const Results *results, size_t lane, const Entry *photo,
                         const json_t *record, Error *error) {
    Arena arena = {0};
    const char *text = json_line(record, &arena);
    bool ok = results_save(results, lane, record_name(photo, &arena),
                           (Bytes){(const uint8_t *)text, strlen(text)}, error);
    arena_free(&arena);
    return ok;
}
