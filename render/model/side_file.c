#include "model/side_file.h"

#include "file/uri.h"

enum { LONGEST_NAME = 2048, MOST_KEPT_FOLDERS = 3 };

typedef struct Search {
    Import *import;
    LIST_OF(const char *) names;
} Search;

const char *path_leaf(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_tidy(const char *name, Arena *arena) {
    static const char wrapping[] = " \t\r\n\"";
    char *rest = arena_printf(arena, "%s", name + strspn(name, wrapping));
    for (size_t end = strlen(rest); end && strchr(wrapping, rest[end - 1]); end--) {
        rest[end - 1] = '\0';
    }
    char *tidy = ARENA_NEW(arena, char, strlen(rest) + 2);
    char *end = stpcpy(tidy, *rest == '/' || *rest == '\\' ? "/" : "");
    char *start = end; // of the steps that ".." can undo
    for (const char *step = NULL; (step = strsep(&rest, "/\\"));) {
        bool up = strcmp(step, "..") == 0;
        if (up && end > start) {
            for (end--; end > start && end[-1] != '/';) {
                end--;
            }
        } else if (*step && strcmp(step, ".") != 0) {
            end = stpcpy(stpcpy(end, step), "/");
            start = up ? end : start;
        }
    }
    *(end > tidy ? end - 1 : end) = '\0';
    return tidy;
}

static void consider(Search *search, const char *folder, const char *name) {
    Arena *scratch = &search->import->scratch;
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
    const char *path = path_tidy(name, &search->import->scratch);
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
    consider(search, "textures/", path_leaf(path));
    consider(search, "../textures/", path_leaf(path));
}

bool side_file_open(Import *import, const char *name, const char *folder, Arena *arena,
                    File *file) {
    if (uri_is_data(name)) {
        return file_open(import->files, name, NULL, arena, file, import->error);
    }
    if (strlen(name) > LONGEST_NAME) {
        return false;
    }
    Search search = {.import = import};
    consider_places(&search, folder, uri_unescape(name, &import->scratch, NULL));
    consider_places(&search, folder, name);
    for (size_t i = 0; i < search.names.count; i++) {
        Error error;
        if (import->files->open(import->files->context, search.names.items[i], import->referrer,
                                arena, file, &error)) {
            return true;
        }
        if (error.kind != ERROR_NOT_FOUND) {
            *import->error = error;
            return false;
        }
    }
    return false;
}
