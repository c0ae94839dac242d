#include "assets/file_set.h"

#include <string.h>

#include "assets/path.h"

typedef struct Wanted {
    const char *written, *path, *folded;
    bool in_any_folder;
} Wanted;

void file_set_add(FileSet *set, FileSetEntry entry, Arena *arena) {
    entry.folded = path_fold(path_tidy(entry.name, arena), arena);
    *LIST_PUSH(arena, &set->entries) = entry;
}

// How many whole steps, the last first, two paths share at their ends.
static uint64_t shared_ending(const char *a, const char *b) {
    uint64_t steps = 0;
    size_t i = strlen(a);
    size_t j = strlen(b);
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--) {
        steps += a[i - 1] == '/';
    }
    return steps + ((!i || a[i - 1] == '/') && (!j || b[j - 1] == '/'));
}

static uint64_t shared_folders(const char *a, const char *b) {
    uint64_t steps = 0;
    for (; *a && *a == *b; a++, b++) {
        steps += *a == '/';
    }
    return steps;
}

// Zero if the entry does not fit. The very path is best, then the longest shared ending, then the
// nearest folder, then a name that is all ending.
static uint64_t rank(const FileSetEntry *entry, const Wanted *wanted) {
    uint64_t ending = shared_ending(entry->folded, wanted->folded);
    if (!ending) {
        return 0;
    }
    bool is_ending = ending == shared_ending(entry->folded, entry->folded);
    if (!wanted->in_any_folder && !is_ending &&
        ending != shared_ending(wanted->folded, wanted->folded)) {
        return 0;
    }
    uint64_t exactness = (strcmp(entry->folded, wanted->folded) == 0) +
                         (strcmp(entry->name, wanted->path) == 0) +
                         (wanted->written && strcmp(entry->name, wanted->written) == 0) * 2;
    return exactness << 48 | ending << 32 | shared_folders(entry->folded, wanted->folded) << 2 |
           (uint64_t)is_ending << 1 | !entry->is_alias;
}

const FileSetEntry *file_set_find(const FileSet *set, const char *name, const char *referrer,
                                  Arena *scratch, Error *error) {
    int folder = referrer ? (int)(path_name(referrer) - referrer) : 0;
    const char *path =
        path_tidy(arena_printf(scratch, "%.*s%s", folder, referrer ? referrer : "", name), scratch);
    Wanted wanted = {referrer ? NULL : name, path, path_fold(path, scratch), referrer != NULL};
    const FileSetEntry *best = NULL;
    const FileSetEntry *rival = NULL;
    uint64_t best_rank = 0;
    for (size_t i = 0; i < set->entries.count; i++) {
        const FileSetEntry *entry = &set->entries.items[i];
        uint64_t own_rank = rank(entry, &wanted);
        if (own_rank > best_rank) {
            best_rank = own_rank;
            best = entry;
            rival = NULL;
        } else if (best && own_rank == best_rank && !hash_equal(best->key, entry->key)) {
            rival = entry;
        }
    }
    if (!best) {
        error_set(error, ERROR_NOT_FOUND, "%s has no \"%.200s\"", set->title, path);
    } else if (rival && strcmp(rival->name, best->name) == 0) {
        error_set(error, ERROR_INVALID,
                  "2 parts of %s are named \"%.200s\": give each its own name", set->title,
                  best->name);
    } else if (rival) {
        error_set(error, ERROR_INVALID,
                  "\"%.200s\" could be \"%.200s\" or \"%.200s\" in %s, which differ: give each its "
                  "own name",
                  path, best->name, rival->name, set->title);
    }
    return rival ? NULL : best;
}
