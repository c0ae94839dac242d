#include "field/walk.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

#include "field/types.h"

typedef struct Walk {
    // Called for each pointer that is not NULL, before the walk follows it.
    bool (*step)(struct Walk *walk, const Field *field, void *slot);
    char *block;
    size_t used;
    FileVisitor *visit;
    void *context;
    Error *error;
    bool to_offsets; // once followed, each pointer becomes its offset in the block
} Walk;

static char *pointer_at(const void *slot) {
    char *pointer = NULL;
    memcpy((void *)&pointer, slot, sizeof pointer);
    return pointer;
}

static bool walk_struct(Walk *walk, const Table *table, char *value);

static bool follow(Walk *walk, const Field *field, char *slot) {
    if (!walk->step(walk, field, slot)) {
        return false;
    }
    char *items = pointer_at(slot);
    Span span = field->table ? field->type->span(field, slot) : (Span){0};
    for (size_t i = 0; i < span.count; i++) {
        if (!walk_struct(walk, span.table, items + i * span.size)) {
            if (field->type == &LIST_FIELD) {
                error_locate(walk->error, "/%zu", i);
            }
            return false;
        }
    }
    if (walk->to_offsets) {
        memcpy(slot, &(ptrdiff_t){items - walk->block}, sizeof(ptrdiff_t));
    }
    return true;
}

static bool walk_struct(Walk *walk, const Table *table, char *value) {
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        char *slot = value + field->offset;
        bool walked = true;
        if (field->type->span) {
            walked = !pointer_at(slot) || follow(walk, field, slot);
        } else if (field->table) {
            walked = walk_struct(walk, field->table, slot);
        }
        if (!walked) {
            error_locate(walk->error, "/%s", field->name);
            return false;
        }
    }
    return true;
}

static size_t aligned(size_t size) {
    return (size + alignof(double) - 1) & ~(alignof(double) - 1);
}

static bool measure(Walk *walk, const Field *field, void *slot) {
    Span span = field->type->span(field, slot);
    walk->used += aligned(span.count * span.size);
    return true;
}

static char *append(Walk *walk, const void *data, size_t size) {
    char *copy = memcpy(walk->block + walk->used, data, size);
    memset(copy + size, 0, aligned(size) - size);
    walk->used += aligned(size);
    return copy;
}

static bool move_into_block(Walk *walk, const Field *field, void *slot) {
    Span span = field->type->span(field, slot);
    char *copy = append(walk, pointer_at(slot), span.count * span.size);
    memcpy(slot, (void *)&copy, sizeof copy);
    return true;
}

Bytes table_pack(const Table *table, const void *value, Arena *arena) {
    Walk sizing = {measure, .used = aligned(table->size)};
    walk_struct(&sizing, table, (char *)value);
    Walk packing = {move_into_block, arena_alloc_raw(arena, 1, sizing.used), .to_offsets = true};
    walk_struct(&packing, table, append(&packing, value, table->size));
    return (Bytes){(const uint8_t *)packing.block, packing.used};
}

static bool restore_pointer(Walk *walk, UNUSED const Field *field, void *slot) {
    ptrdiff_t offset = 0;
    memcpy(&offset, slot, sizeof offset);
    char *pointer = walk->block + offset;
    memcpy(slot, (void *)&pointer, sizeof pointer);
    return true;
}

void table_unpack(const Table *table, void *packed) {
    walk_struct(&(Walk){restore_pointer, .block = packed}, table, packed);
}

static bool visit_if_file(Walk *walk, const Field *field, void *slot) {
    return field->type != &FILE_FIELD || walk->visit(walk->context, pointer_at(slot), walk->error);
}

bool table_visit_files(const Table *table, const void *value, FileVisitor *visit, void *context,
                       Error *error) {
    Walk walk = {visit_if_file, .visit = visit, .context = context, .error = error};
    return walk_struct(&walk, table, (char *)value);
}
