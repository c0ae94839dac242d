#include "dataset/versions.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "files/local.h"

const char *fingerprint_of(const char *text, Arena *arena) {
    return hash_fingerprint((Bytes){(const uint8_t *)text, strlen(text)}, arena);
}

// A file that cannot be read fails when it is rendered, with the cause.
static const char *hash_file(const char *path, Arena *arena) {
    Arena scratch = {0};
    Bytes content;
    Error error;
    const char *hash =
        local_read(path, &scratch, &content, &error) ? hash_fingerprint(content, arena) : "";
    arena_free(&scratch);
    return hash;
}

// Size and modification time can be restored, as cp -p and tar do; the inode and its change time
// cannot.
const char *version_of(const Entry *entry, const json_t *known, json_t *noted, Arena *arena) {
    struct stat status = {0};
    (void)stat(entry->path, &status);
    const char *stamp =
        arena_printf(arena, "%ju %jd %jd.%09ld", (uintmax_t)status.st_ino, (intmax_t)status.st_size,
                     (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    const char *hash = json_string_value(json_object_get(known, stamp));
    hash = hash ? hash : hash_file(entry->path, arena);
    json_object_set_new(noted, stamp, json_string(hash));
    return arena_printf(arena, "%s %jd.%09ld %s", entry->relative, (intmax_t)status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, hash);
}
