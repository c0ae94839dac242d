#include "file/file.h"

#include "file/uri.h"

bool file_open(const FileSource *source, const char *name, const char *referrer, Arena *arena,
               File *file, Error *error) {
    if (uri_is_data(name)) {
        *file = (File){.name = "a data: URI", .identity = hash_bytes(name, strlen(name))};
        return uri_decode_data(name, arena, &file->bytes, error);
    }
    if (source->open(source->context, name, referrer, arena, file, error)) {
        return true;
    }
    if (error->kind != ERROR_NOT_FOUND) {
        return false;
    }
    // The source knows best where it looked, so its words stay if they name the file.
    error->kind = ERROR_INVALID;
    return !strstr(error->detail, name) &&
           FAIL(error, ERROR_INVALID, "the file \"%.300s\" is missing", name);
}
