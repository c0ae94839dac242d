#include "model/assimp/fbx_carrier.h"

#include <inttypes.h>

static const int64_t MODEL_ID = INT64_MAX - 1, GEOMETRY_ID = INT64_MAX - 2;

typedef struct Writer {
    LIST_OF(uint8_t) bytes;
    size_t width; // of a binary record's offsets; 0 for text
    size_t start; // where the bytes will lie in the file
    size_t record, values_start, value_count;
    Arena *arena;
} Writer;

static void put(Writer *writer, const void *data, size_t size) {
    size_t at = writer->bytes.count;
    LIST_RESIZE(writer->arena, &writer->bytes, at + size);
    memcpy(writer->bytes.items + at, data, size);
}

static void put_text(Writer *writer, const char *text) {
    put(writer, text, strlen(text));
}

static size_t begin(Writer *writer, const char *name) {
    writer->record = writer->bytes.count;
    if (writer->width) {
        put(writer, (uint8_t[24]){0}, 3 * writer->width);
        put(writer, &(uint8_t){(uint8_t)strlen(name)}, 1);
    }
    put_text(writer, name);
    put_text(writer, writer->width ? "" : ": ");
    writer->values_start = writer->bytes.count;
    writer->value_count = 0;
    return writer->record;
}

// `binary` follows the type's letter.
static void put_value(Writer *writer, char type, Bytes binary, const char *text) {
    writer->value_count++;
    if (!writer->width) {
        put_text(writer, writer->value_count > 1 ? ", " : "");
        put_text(writer, text);
        return;
    }
    put(writer, &type, 1);
    put(writer, binary.data, binary.size);
    uint64_t size = writer->bytes.count - writer->values_start;
    uint8_t *header = writer->bytes.items + writer->record;
    memcpy(header + writer->width, &(uint64_t){writer->value_count}, writer->width);
    memcpy(header + 2 * writer->width, &size, writer->width);
}

static void put_integer(Writer *writer, char type, int64_t value) {
    put_value(writer, type, (Bytes){(const uint8_t *)&value, type == 'L' ? 8 : 4},
              arena_printf(writer->arena, "%" PRId64, value));
}

static void put_string(Writer *writer, const char *text) {
    uint32_t size = (uint32_t)strlen(text);
    uint8_t *binary = arena_alloc(writer->arena, sizeof size + size + 1, 1);
    memcpy(mempcpy(binary, &size, sizeof size), text, size + 1);
    put_value(writer, 'S', (Bytes){binary, sizeof size + size},
              arena_printf(writer->arena, "\"%s\"", text));
}

static void open_children(Writer *writer) {
    put_text(writer, writer->width ? "" : " {\n");
}

static void end(Writer *writer, size_t record, bool has_children) {
    if (!writer->width) {
        put_text(writer, has_children ? "}\n" : "\n");
        return;
    }
    put(writer, (uint8_t[25]){0}, has_children ? 3 * writer->width + 1 : 0);
    memcpy(writer->bytes.items + record, &(uint64_t){writer->start + writer->bytes.count},
           writer->width);
}

// `type` is 'i' for integers or 'f' for floats.
static void put_array(Writer *writer, const char *name, char type, const int32_t *values,
                      size_t count) {
    size_t record = begin(writer, name);
    uint32_t *binary = ARENA_NEW(writer->arena, uint32_t, 3 + count);
    binary[0] = (uint32_t)count;
    binary[2] = (uint32_t)(count * sizeof *binary);
    for (size_t i = 0; i < count; i++) {
        float number = (float)values[i];
        memcpy(&binary[3 + i], type == 'f' ? (const void *)&number : &values[i], sizeof *binary);
    }
    put_value(writer, type, (Bytes){(const uint8_t *)binary, (3 + count) * sizeof *binary},
              arena_printf(writer->arena, "*%zu {\na: ", count));
    for (size_t i = 0; !writer->width && i < count; i++) {
        put_text(writer, arena_printf(writer->arena, "%" PRId32 "%s", values[i],
                                      i + 1 < count ? "," : "\n}"));
    }
    end(writer, record, false);
}

static void put_word(Writer *writer, const char *name, const char *word) {
    size_t record = begin(writer, name);
    put_string(writer, word);
    end(writer, record, false);
}

static void put_zero(Writer *writer, const char *name) {
    size_t record = begin(writer, name);
    put_integer(writer, 'I', 0);
    end(writer, record, false);
}

static size_t begin_object(Writer *writer, const char *kind, int64_t id) {
    size_t record = begin(writer, kind);
    put_integer(writer, 'L', id);
    put_string(writer, "material carrier");
    put_string(writer, "Mesh");
    open_children(writer);
    return record;
}

static size_t begin_layer(Writer *writer, const char *name) {
    size_t record = begin(writer, name);
    put_integer(writer, 'I', 0);
    open_children(writer);
    return record;
}

static void put_objects(Writer *writer, size_t count) {
    int32_t *corners = ARENA_NEW(writer->arena, int32_t, 3 * count);
    int32_t *slots = ARENA_NEW(writer->arena, int32_t, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(corners + 3 * i, (int32_t[]){0, 1, ~2}, 3 * sizeof *corners);
        slots[i] = (int32_t)i;
    }
    size_t object = begin_object(writer, "Geometry", GEOMETRY_ID);
    put_array(writer, "Vertices", 'f', (int32_t[]){1, 0, 0, 0, 1, 0, 0, 0, 1}, 9);
    put_array(writer, "PolygonVertexIndex", 'i', corners, 3 * count);
    size_t layer = begin_layer(writer, "LayerElementMaterial");
    put_word(writer, "MappingInformationType", "ByPolygon");
    put_word(writer, "ReferenceInformationType", "IndexToDirect");
    put_array(writer, "Materials", 'i', slots, count);
    end(writer, layer, true);
    layer = begin_layer(writer, "Layer");
    size_t element = begin_layer(writer, "LayerElement");
    put_word(writer, "Type", "LayerElementMaterial");
    put_zero(writer, "TypedIndex");
    end(writer, element, true);
    end(writer, layer, true);
    end(writer, object, true);
    object = begin_object(writer, "Model", MODEL_ID);
    put_zero(writer, "Version");
    end(writer, object, true);
}

static void put_connection(Writer *writer, int64_t child, int64_t parent) {
    size_t record = begin(writer, "C");
    put_string(writer, "OO");
    put_integer(writer, 'L', child);
    put_integer(writer, 'L', parent);
    end(writer, record, false);
}

// Binary records lie one after another, the children too, and each holds the place of its end.
static void move_ends(uint8_t *file, size_t size, const FbxOutline *outline, size_t objects,
                      size_t connections) {
    size_t width = outline->offset_width;
    for (uint64_t at = FBX_FIRST_RECORD, top_end = 0; at < size && size - at > 3 * width;) {
        uint64_t next = 0;
        uint64_t values_size = 0;
        memcpy(&next, file + at, width);
        memcpy(&values_size, file + at + 2 * width, width);
        if ((at >= top_end && !next) || values_size > size) {
            return;
        }
        top_end = at >= top_end ? next : top_end;
        next += (next > outline->objects_end) * objects +
                (next > outline->connections_end) * connections;
        memcpy(file + at, &next, width);
        at += 3 * width + 1 + file[at + 3 * width] + values_size;
    }
}

Bytes fbx_add_carrier(Bytes file, const FbxOutline *outline, Arena *arena) {
    size_t first = outline->objects_end;
    size_t second = outline->connections_end;
    if (!outline->has_instances || !outline->materials.count || !first || second <= first) {
        return file;
    }
    Writer objects = {.width = outline->offset_width, .start = first, .arena = arena};
    put_objects(&objects, outline->materials.count);
    Writer links = {.width = objects.width, .start = second + objects.bytes.count, .arena = arena};
    put_connection(&links, MODEL_ID, 0);
    put_connection(&links, GEOMETRY_ID, MODEL_ID);
    for (size_t i = 0; i < outline->materials.count; i++) {
        put_connection(&links, outline->materials.items[i].object->id, MODEL_ID);
    }
    size_t added = objects.bytes.count + links.bytes.count;
    uint8_t *copy = memcpy(arena_alloc_raw(arena, file.size + added, 1), file.data, file.size);
    if (outline->offset_width) {
        move_ends(copy, file.size, outline, objects.bytes.count, links.bytes.count);
    }
    memmove(copy + second + added, copy + second, file.size - second);
    memmove(copy + first + objects.bytes.count, copy + first, second - first);
    memcpy(copy + first, objects.bytes.items, objects.bytes.count);
    memcpy(copy + links.start, links.bytes.items, links.bytes.count);
    return (Bytes){copy, file.size + added};
}
