#include "batch/zip.h"

#include <endian.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"

// From PKWARE's APPNOTE.TXT.
enum {
    LOCAL_HEADER = 0x04034b50,
    CENTRAL_HEADER = 0x02014b50,
    DIRECTORY_END = 0x06054b50,
    ZIP64_DIRECTORY_END = 0x06064b50,
    ZIP64_LOCATOR = 0x07064b50,
    ZIP64_EXTRA = 1,
    VERSION_PLAIN = 10,
    VERSION_ZIP64 = 45,
    MADE_ON_UNIX = 3 << 8,
    FILE_MODE = 0100644
};

typedef struct Buffer {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

typedef struct Entry {
    const char *name;
    uint32_t crc;
    uint64_t size, offset;
} Entry;

struct Zip {
    Buffer pending, directory;
    uint64_t taken_bytes, count;
    uint32_t dos_time;
};

static void put_bytes(Buffer *buffer, const void *data, size_t size) {
    if (buffer->size + size > buffer->capacity) {
        buffer->capacity = (buffer->size + size) / 2 * 3 + 1024;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    if (size) {
        memcpy(buffer->data + buffer->size, data, size);
    }
    buffer->size += size;
}

// Little-endian. A value that does not fit becomes all ones, which sends readers to its ZIP64 twin.
static void put(Buffer *buffer, size_t width, uint64_t value) {
    bool fits = width == sizeof value || value >> (8 * width) == 0;
    uint64_t little = htole64(fits ? value : UINT64_MAX);
    put_bytes(buffer, &little, width);
}

static uint32_t dos_time_now(void) {
    struct tm now;
    localtime_r(&(time_t){time(NULL)}, &now);
    return (uint32_t)(now.tm_year - 80) << 25 | (uint32_t)(now.tm_mon + 1) << 21 |
           (uint32_t)(now.tm_mday << 16 | now.tm_hour << 11 | now.tm_min << 5 | now.tm_sec / 2);
}

static void destroy(void *resource) {
    Zip *zip = resource;
    free(zip->pending.data);
    free(zip->directory.data);
}

Zip *zip_create(Arena *arena) {
    Zip *zip = ARENA_NEW(arena, Zip, 1);
    zip->dos_time = dos_time_now();
    arena_defer(arena, destroy, zip);
    return zip;
}

static void put_header(Zip *zip, const Entry *entry, bool is_central) {
    Buffer *out = is_central ? &zip->directory : &zip->pending;
    bool long_size = entry->size >= UINT32_MAX;
    bool long_offset = is_central && entry->offset >= UINT32_MAX;
    const uint64_t long_values[] = {entry->size, entry->size, entry->offset};
    size_t long_count = 2 * long_size + long_offset;
    put(out, 4, is_central ? CENTRAL_HEADER : LOCAL_HEADER);
    if (is_central) {
        put(out, 2, MADE_ON_UNIX | VERSION_ZIP64);
    }
    put(out, 2, long_size || entry->offset >= UINT32_MAX ? VERSION_ZIP64 : VERSION_PLAIN);
    put(out, 2, 0); // flags
    put(out, 2, 0); // method: stored
    put(out, 4, zip->dos_time);
    put(out, 4, entry->crc);
    put(out, 4, entry->size); // packed
    put(out, 4, entry->size);
    put(out, 2, strlen(entry->name));
    put(out, 2, long_count ? 4 + 8 * long_count : 0);
    if (is_central) {
        put(out, 6, 0); // comment's length, disk, internal attributes
        put(out, 4, (uint64_t)FILE_MODE << 16);
        put(out, 4, entry->offset);
    }
    put_bytes(out, entry->name, strlen(entry->name));
    if (long_count) {
        put(out, 2, ZIP64_EXTRA);
        put(out, 2, 8 * long_count);
    }
    for (size_t i = 0; i < long_count; i++) {
        put(out, 8, long_values[long_size ? i : 2]);
    }
}

void zip_add(Zip *zip, const char *name, Bytes content) {
    Entry entry = {name, libdeflate_crc32(0, content.data, content.size), content.size,
                   zip->taken_bytes + zip->pending.size};
    put_header(zip, &entry, false);
    put_bytes(&zip->pending, content.data, content.size);
    put_header(zip, &entry, true);
    zip->count++;
}

static void put_zip64_end(Zip *zip, uint64_t start) {
    Buffer *out = &zip->pending;
    put(out, 4, ZIP64_DIRECTORY_END);
    put(out, 8, 44); // the size of the rest of this record
    put(out, 2, MADE_ON_UNIX | VERSION_ZIP64);
    put(out, 2, VERSION_ZIP64);
    put(out, 8, 0);          // this disk, and the directory's
    put(out, 8, zip->count); // on this disk
    put(out, 8, zip->count);
    put(out, 8, zip->directory.size);
    put(out, 8, start);
    put(out, 4, ZIP64_LOCATOR);
    put(out, 4, 0); // that record's disk
    put(out, 8, start + zip->directory.size);
    put(out, 4, 1); // disks
}

void zip_finish(Zip *zip) {
    Buffer *out = &zip->pending;
    uint64_t start = zip->taken_bytes + out->size;
    put_bytes(out, zip->directory.data, zip->directory.size);
    if (zip->count >= UINT16_MAX || start + zip->directory.size >= UINT32_MAX) {
        put_zip64_end(zip, start);
    }
    put(out, 4, DIRECTORY_END);
    put(out, 4, 0);          // this disk, and the directory's
    put(out, 2, zip->count); // on this disk
    put(out, 2, zip->count);
    put(out, 4, zip->directory.size);
    put(out, 4, start);
    put(out, 2, 0); // comment's length
}

Bytes zip_take(Zip *zip) {
    Bytes piece = {zip->pending.data, zip->pending.size};
    zip->taken_bytes += piece.size;
    zip->pending.size = 0;
    return piece;
}
