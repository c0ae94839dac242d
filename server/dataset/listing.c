#include "dataset/listing.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

Words split_list(const char *list, Arena *arena) {
    Words words = {0};
    char *rest = list ? arena_printf(arena, "%s", list) : NULL;
    while (rest) {
        char *word = strsep(&rest, ",");
        word += strspn(word, " ");
        for (size_t length = strlen(word); length && word[length - 1] == ' ';) {
            word[--length] = '\0';
        }
        *LIST_PUSH(arena, &words) = word;
    }
    return words;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_excluded(const FTSENT *node, const char *relative, const Words *excluded) {
    for (size_t i = 0; i < excluded->count; i++) {
        if (fnmatch(excluded->items[i], relative, 0) == 0 ||
            fnmatch(excluded->items[i], node->fts_name, 0) == 0) {
            return true;
        }
    }
    return node->fts_name[0] == '.' || strcmp(node->fts_name, "__MACOSX") == 0 ||
           strcmp(node->fts_name, "lost+found") == 0;
}

static bool is_foreign_folder(const FTSENT *node, const struct stat *other, Arena *arena) {
    return node->fts_info == FTS_D &&
           ((node->fts_statp->st_dev == other->st_dev &&
             node->fts_statp->st_ino == other->st_ino) ||
            access(arena_printf(arena, "%s/" RECORDS_FOLDER, node->fts_path), F_OK) == 0);
}

static void add_file(const char *path, size_t root_length, Arena *arena, Entries *entries) {
    Entry entry = {.path = arena_printf(arena, "%s", path)};
    entry.relative = entry.path + root_length;
    entry.naming = naming_of(entry.relative, arena);
    if (entry.naming.role != ROLE_OTHER) {
        *LIST_PUSH(arena, entries) = entry;
    }
}

bool list_entries(const char *folder, const char *other, const Words *excluded, Arena *arena,
                  Entries *entries, Error *error) {
    struct stat skipped = {0};
    if (other) {
        (void)stat(other, &skipped);
    }
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/') {
        length--;
    }
    char *roots[] = {arena_printf(arena, "%.*s/", (int)length, folder), NULL};
    FTS *tree = memory_require(fts_open(roots, FTS_LOGICAL, by_name));
    bool ok = true;
    for (FTSENT *node = fts_read(tree); node && ok; node = fts_read(tree)) {
        int kind = node->fts_info;
        if (node->fts_level > 0 && (is_excluded(node, node->fts_path + length + 1, excluded) ||
                                    is_foreign_folder(node, &skipped, arena))) {
            fts_set(tree, node, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR || (kind == FTS_NS && !node->fts_level)) {
            ok = FAIL(error, ERROR_INVALID, "cannot list %s: %s", node->fts_path,
                      strerror(node->fts_errno));
        } else if (kind == FTS_F || kind == FTS_SLNONE || kind == FTS_NS) {
            add_file(node->fts_path, length + 1, arena, entries);
        }
    }
    fts_close(tree);
    return ok;
}
