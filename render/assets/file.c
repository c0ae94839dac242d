#include "assets/file.h"

#include "assets/uri.h"

bool file_from_data_uri(const char *uri, Arena *arena, File *file, Error *error) {
    *file = (File){.name = "a data: URI", .key = hash_bytes(uri, strlen(uri))};
    return uri_decode_data(uri, arena, &file->bytes, error);
}

bool file_open(const FileSource *source, const char *name, const char *referrer, Arena *arena,
               File *file, Error *error) {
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
