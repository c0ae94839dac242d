#include "batch/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"

struct Zip {
    struct archive *archive;
    uint8_t *written;
    size_t size, capacity;
};

static la_ssize_t collect(struct archive *archive, void *context, const void *data, size_t size) {
    (void)archive;
    Zip *zip = context;
    if (zip->size + size > zip->capacity) {
        zip->capacity = (zip->size + size) / 2 * 3 + 1024;
        zip->written = memory_resize(zip->written, zip->capacity, 1);
    }
    if (size) {
        memcpy(zip->written + zip->size, data, size);
    }
    zip->size += size;
    return (la_ssize_t)size;
}

// The names are ours and the output is memory, so only an allocation can fail.
static void require(la_ssize_t status) {
    if (status < ARCHIVE_WARN) {
        memory_require(NULL);
    }
}

static void destroy(void *resource) {
    Zip *zip = resource;
    archive_write_free(zip->archive);
    free(zip->written);
}

Zip *zip_create(Arena *arena) {
    Zip *zip = ARENA_NEW(arena, Zip, 1);
    zip->archive = memory_require(archive_write_new());
    arena_defer(arena, destroy, zip);
    require(archive_write_set_format_zip(zip->archive));
    require(archive_write_zip_set_compression_store(zip->archive));
    require(archive_write_set_bytes_per_block(zip->archive, 0));
    require(archive_write_open(zip->archive, zip, NULL, collect, NULL));
    return zip;
}

void zip_add(Zip *zip, const char *name, Bytes content) {
    struct archive_entry *entry = memory_require(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_mtime(entry, time(NULL), 0);
    archive_entry_set_size(entry, (la_int64_t)content.size);
    require(archive_write_header(zip->archive, entry));
    require(archive_write_data(zip->archive, content.data, content.size));
    require(archive_write_finish_entry(zip->archive));
    archive_entry_free(entry);
}

void zip_finish(Zip *zip) {
    require(archive_write_close(zip->archive));
}

Bytes zip_take(Zip *zip) {
    Bytes piece = {zip->written, zip->size};
    zip->size = 0;
    return piece;
}
