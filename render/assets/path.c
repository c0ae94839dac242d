#include "assets/path.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unicase.h>

#include "base/memory.h"

const char *path_folder(const char *path, Arena *arena) {
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return ".";
    }
    return slash == path ? "/" : arena_printf(arena, "%.*s", (int)(slash - path), path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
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

char *path_fold(const char *path, Arena *arena) {
    size_t size = 0;
    uint8_t *folded = memory_require(
        u8_casefold((const uint8_t *)path, strlen(path) + 1, NULL, UNINORM_NFC, NULL, &size));
    char *copy = arena_copy(arena, folded, size);
    free(folded);
    return copy;
}
