#include "store/usage.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "files/disk.h"
#include "store/layout.h"

#define USAGE_FILE "assets.usage"

void usage_write(Usage *usage, uint64_t bytes) {
    usage->bytes = bytes;
    char text[32];
    int length = snprintf(text, sizeof text, "%020" PRIu64 "\n", bytes);
    if (pwrite(usage->descriptor, text, (size_t)length, 0) != length) {
        // An empty file is recounted.
        (void)!ftruncate(usage->descriptor, 0);
    }
}

void usage_recount(Usage *usage, const Store *store, Arena *arena) {
    Assets assets = store_list(store, arena);
    uint64_t bytes = 0;
    for (size_t i = 0; i < assets.count; i++) {
        bytes += assets.items[i].size;
    }
    usage_write(usage, bytes);
}

bool usage_lock(const Store *store, Arena *arena, Usage *usage, Error *error) {
    usage->descriptor =
        open(store_path(store, USAGE_FILE, arena), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (usage->descriptor < 0) {
        return store_failed("be written", error);
    }
    disk_close_with(arena, usage->descriptor);
    if (flock(usage->descriptor, LOCK_EX) != 0) {
        return store_failed("be locked", error);
    }
    char text[32] = "";
    if (pread(usage->descriptor, text, sizeof text - 1, 0) > 0) {
        usage->bytes = strtoull(text, NULL, 10);
    } else {
        usage_recount(usage, store, arena);
    }
    return true;
}
