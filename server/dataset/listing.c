#include "dataset/listing.h"

#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/local.h"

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

const char *real_folder(const char *path, Arena *arena) {
    char *real = realpath(path, NULL);
    arena_defer(arena, free, real);
    return real ? arena_printf(arena, "%s%s", real, real[1] ? "/" : "") : NULL;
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

static Entry entry_of(const char *path, size_t root_length, Arena *arena) {
    Entry entry = {.path = arena_printf(arena, "%s", path)};
    entry.relative = entry.path + root_length;
    entry.naming = naming_of(entry.relative, arena);
    return entry;
}

static int by_relative(const void *a, const void *b) {
    return strcmp((*(Entry *const *)a)->relative, (*(Entry *const *)b)->relative);
}

static void index_names(Listing *listing, Arena *arena) {
    listing->by_name = ARENA_NEW(arena, Entry *, listing->entries.count);
    for (size_t i = 0; i < listing->entries.count; i++) {
        listing->by_name[i] = &listing->entries.items[i];
    }
    qsort((void *)listing->by_name, listing->entries.count, sizeof(Entry *), by_relative);
}

bool listing_of_folder(const char *folder, const char *other, const Words *excluded, Arena *arena,
                       Listing *listing, Error *error) {
    *listing = (Listing){.root = real_folder(folder, arena)};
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
            *LIST_PUSH(arena, &listing->entries) = entry_of(node->fts_path, length + 1, arena);
        }
    }
    fts_close(tree);
    index_names(listing, arena);
    return ok && (listing->root || FAIL(error, ERROR_INVALID, "cannot list %s", folder));
}

Listing listing_of_texts(const json_t *texts, Arena *arena) {
    Listing listing = {.root = "/", .texts = texts};
    for (void *at = json_object_iter((json_t *)texts); at;
         at = json_object_iter_next((json_t *)texts, at)) {
        const char *name = json_object_iter_key(at);
        if (path_name(name)[0] != '.' && !strstr(name, "__MACOSX/")) {
            *LIST_PUSH(arena, &listing.entries) = entry_of(name, 0, arena);
        }
    }
    index_names(&listing, arena);
    return listing;
}

const char *listing_absolute(const Listing *listing, const Entry *entry, Arena *arena) {
    return arena_printf(arena, "%s%s", listing->root, entry->relative);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

Entry *listing_find_first(const Listing *listing, const char *prefix) {
    if (!starts_with(prefix, listing->root)) {
        return NULL;
    }
    const char *relative = prefix + strlen(listing->root);
    size_t low = 0;
    for (size_t high = listing->entries.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(listing->by_name[middle]->relative, relative) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < listing->entries.count && starts_with(listing->by_name[low]->relative, relative)
               ? listing->by_name[low]
               : NULL;
}

Entry *listing_find(const Listing *listing, const char *absolute, Arena *arena) {
    if (starts_with(absolute, listing->root)) {
        Entry *first = listing_find_first(listing, absolute);
        return first && strcmp(first->relative, absolute + strlen(listing->root)) == 0 ? first
                                                                                       : NULL;
    }
    struct stat status;
    if (listing->texts || stat(absolute, &status) != 0 || !S_ISREG(status.st_mode)) {
        return NULL;
    }
    Entry entry = entry_of(absolute, (size_t)(path_name(absolute) - absolute), arena);
    return arena_copy(arena, &entry, sizeof entry);
}

bool listing_read(const Listing *listing, const Entry *entry, Arena *arena, Bytes *content,
                  Error *error) {
    if (!listing->texts) {
        return local_read(entry->path, arena, content, error);
    }
    const json_t *text = json_object_get(listing->texts, entry->relative);
    *content = (Bytes){(const uint8_t *)json_string_value(text), json_string_length(text)};
    return content->data ||
           FAIL(error, ERROR_INVALID, "%s is needed, but came without its text", entry->path);
}
