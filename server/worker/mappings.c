#include "worker/mappings.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

// A data loader puts each frame at the same places of the shared memory. Those stay mapped, because
// faulting their pages in again would take as long as reading them.
enum { MOST_KEPT = 8 };

typedef struct Mapping {
    Bytes bytes;
    uint64_t offset;
    bool in_use;
} Mapping;

static Mapping kept[MOST_KEPT];

// A cached file is known by its key, so its pages are never touched.
static Mapping map(int descriptor, const WireFile *file) {
    int kind = file->is_in_shared_memory ? MAP_SHARED : MAP_PRIVATE;
    void *data = mmap(NULL, file->size, PROT_READ, kind, descriptor, (off_t)file->offset);
    return (Mapping){{memory_require(data == MAP_FAILED ? NULL : data), file->size},
                     .offset = file->offset};
}

static void unmap(void *resource) {
    const Mapping *mapping = resource;
    if (mapping->bytes.size) {
        munmap((void *)mapping->bytes.data, mapping->bytes.size);
    }
}

static void put_back(void *resource) {
    ((Mapping *)resource)->in_use = false;
}

// NULL if all are in use.
static Mapping *take_kept(int descriptor, const WireFile *file) {
    Mapping *spare = NULL;
    for (Mapping *each = kept; each < kept + MOST_KEPT; each++) {
        if (!each->in_use && each->offset == file->offset && each->bytes.size == file->size) {
            return each;
        }
        spare = spare || each->in_use ? spare : each;
    }
    if (spare) {
        unmap(spare);
        *spare = map(descriptor, file);
    }
    return spare;
}

static Bytes map_into(int descriptor, const WireFile *file, Arena *arena) {
    Mapping *mapping = file->is_in_shared_memory ? take_kept(descriptor, file) : NULL;
    if (mapping) {
        mapping->in_use = true;
        arena_defer(arena, put_back, mapping);
    } else {
        mapping = ARENA_NEW(arena, Mapping, 1);
        *mapping = map(descriptor, file);
        arena_defer(arena, unmap, mapping);
    }
    return mapping->bytes;
}

Bytes mappings_open(int descriptor, const WireFile *file, Arena *arena) {
    Bytes bytes = file->size ? map_into(descriptor, file, arena) : (Bytes){(const uint8_t *)"", 0};
    close(descriptor);
    return bytes;
}
