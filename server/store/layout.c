#include "store/layout.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

bool store_failed(const char *action, Error *error) {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
        return FAIL(error, ERROR_STORE_FULL, "the asset store's disk is full: delete some assets");
    }
    return FAIL(error, errno == EMFILE ? ERROR_BUSY : ERROR_INTERNAL,
                "the asset store cannot %s: %s; see --data-dir", action, strerror(errno));
}

const char *store_path(const Store *store, const char *name, Arena *arena) {
    return arena_printf(arena, "%s/%s", store->folder, name);
}

static bool is_digest(const char *text) {
    return strspn(text, "0123456789abcdef") == DIGEST_LENGTH && !text[DIGEST_LENGTH];
}

bool store_names_asset(const char *name) {
    return strncasecmp(name, ID_PREFIX, PREFIX_LENGTH) == 0;
}

const char *store_asset_path(const Store *store, const char *id, Arena *arena, Error *error) {
    char *digest = arena_printf(arena, "%s", store_names_asset(id) ? id + PREFIX_LENGTH : "");
    for (char *digit = digest; *digit; digit++) {
        *digit = (char)tolower((unsigned char)*digit);
    }
    if (!is_digest(digest)) {
        error_set(error, ERROR_NOT_FOUND,
                  "\"%.100s\" is not an asset id, which is \"sha256:\" and 64 hex digits", id);
        return NULL;
    }
    return arena_printf(arena, "%s/assets/%s", store->folder, digest);
}

static int compare_ids(const void *a, const void *b) {
    return strcmp(((const Asset *)a)->id, ((const Asset *)b)->id);
}

Assets store_list(const Store *store, Arena *arena) {
    Assets assets = {0};
    DIR *listing = opendir(store_path(store, "assets", arena));
    if (!listing) {
        return assets;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        struct stat status;
        if (is_digest(entry->d_name) && fstatat(dirfd(listing), entry->d_name, &status, 0) == 0) {
            Asset *asset = LIST_PUSH(arena, &assets);
            *asset = (Asset){ID_PREFIX, (uint64_t)status.st_size, status.st_mtime};
            memcpy(asset->id + PREFIX_LENGTH, entry->d_name, DIGEST_LENGTH);
        }
    }
    closedir(listing);
    if (assets.count) {
        qsort(assets.items, assets.count, sizeof(Asset), compare_ids);
    }
    return assets;
}
