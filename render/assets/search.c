#include "assets/search.h"

#include "assets/path.h"
#include "assets/uri.h"

enum { LONGEST_NAME = 2048, MOST_KEPT_FOLDERS = 3 };

typedef struct Search {
    Arena scratch;
    LIST_OF(const char *) names;
} Search;

static void consider(Search *search, const char *folder, const char *name) {
    Arena *scratch = &search->scratch;
    const char *path = path_tidy(arena_printf(scratch, "%s%s", folder, name), scratch);
    // A colon marks a drive or a URL's scheme.
    if (!*path || *path == '/' || path[strcspn(path, ":/")] == ':') {
        return;
    }
    for (size_t i = 0; i < search->names.count; i++) {
        if (strcmp(search->names.items[i], path) == 0) {
            return;
        }
    }
    *LIST_PUSH(scratch, &search->names) = path;
}

// The path whole, then with ever fewer of its folders, then in the usual places for textures.
static void consider_places(Search *search, const char *folder, const char *name) {
    const char *path = path_tidy(name, &search->scratch);
    size_t folders = 0;
    for (const char *c = path; *c; c++) {
        folders += *c == '/';
    }
    for (const char *tail = path;; tail = strchr(tail, '/') + 1, folders--) {
        if (tail == path || folders <= MOST_KEPT_FOLDERS) {
            consider(search, folder, tail);
            consider(search, "", tail);
        }
        if (!folders) {
            break;
        }
    }
    consider(search, "textures/", path_name(path));
    consider(search, "../textures/", path_name(path));
}

bool file_search(const FileSource *source, Reference reference, Arena *arena, File *file,
                 Error *error) {
    const char *name = reference.name;
    if (uri_is_data(name)) {
        return file_from_data_uri(name, arena, file, error);
    }
    Search search = {0};
    if (strlen(name) <= LONGEST_NAME) {
        consider_places(&search, reference.folder, uri_unescape(name, &search.scratch, NULL));
        consider_places(&search, reference.folder, name);
    }
    bool found = FAIL(error, ERROR_NOT_FOUND, "there is no file \"%.200s\"", name);
    for (size_t i = 0; i < search.names.count && !found && error->kind == ERROR_NOT_FOUND; i++) {
        found = source->open(source->context, search.names.items[i], reference.referrer, arena,
                             file, error);
    }
    arena_free(&search.scratch);
    return found;
}
