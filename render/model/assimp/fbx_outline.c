#include "model/assimp/fbx_outline.h"

#include <ctype.h>
#include <stdlib.h>

#include "model/number.h"
#include "model/words.h"

enum { VERSION_AT = 23, FIRST_WIDE_VERSION = 7500 };
enum { KEPT_VALUES = 5, DEEPEST = 3 };

typedef struct Value {
    Bytes text;
    int64_t integer;
    double number;
} Value;

// A name with values, under which other records may follow.
typedef struct Record {
    Bytes name;
    Value values[KEPT_VALUES];
} Record;

typedef struct Reading {
    FbxOutline *outline;
    Cache *by_id;
    FbxObject *object; // whose children are being read; may be NULL
    Bytes section;     // the name of the record at the top
    Arena *arena;
} Reading;

static Hash key_of(int64_t id) {
    return hash_bytes(&id, sizeof id);
}

// The binary form puts the class after the name and a zero, and the ASCII form before it and "::".
static const char *plain_name(Bytes text, Arena *arena) {
    const char *name = word_copy(text, arena);
    const char *colons = strstr(name, "::");
    return colons && strlen(name) == text.size ? colons + 2 : name;
}

static void note_object(Reading *reading, const Record *record) {
    Bytes kind = record->values[2].text;
    FbxObject object = {.id = record->values[0].integer,
                        .index = reading->outline->materials.count,
                        .is_geometry = word_is(record->name, "geometry"),
                        .is_model = word_is(record->name, "model"),
                        .is_material = word_is(record->name, "material"),
                        .is_lod_group = word_is(kind, "lodgroup")};
    reading->outline->has_blend_shapes |= word_is(kind, "blendshape");
    reading->outline->has_nurbs |= word_is(kind, "nurbssurface") || word_is(kind, "nurbs");
    Hash key = key_of(record->values[0].integer);
    if ((object.is_model || object.is_material || object.is_geometry) &&
        !cache_get(reading->by_id, key)) {
        object.name = plain_name(record->values[1].text, reading->arena);
        FbxObject *kept = arena_copy(reading->arena, &object, sizeof object);
        cache_put(reading->by_id, key, kept, 0);
        reading->object = kept;
        if (object.is_material) {
            *LIST_PUSH(reading->arena, &reading->outline->materials) = (FbxLink){kept};
        }
    }
}

static void note_connection(Reading *reading, const Record *record) {
    FbxObject *child = cache_get(reading->by_id, key_of(record->values[1].integer));
    FbxObject *parent = cache_get(reading->by_id, key_of(record->values[2].integer));
    if (!child || !parent || !word_is(record->values[0].text, "oo")) {
        return;
    }
    if (child->is_model) {
        *LIST_PUSH(reading->arena, &parent->children) = (FbxLink){child};
    } else if (child->is_material) {
        *LIST_PUSH(reading->arena, &parent->materials) = (FbxLink){child};
    } else if (child->is_geometry) {
        reading->outline->has_instances |= child->is_used;
        child->is_used = true;
    }
}

static void note(Reading *reading, const Record *record, size_t depth) {
    reading->section = depth ? reading->section : record->name;
    reading->object = depth > 1 ? reading->object : NULL;
    bool in_objects = word_is(reading->section, "objects");
    if (depth == 1 && in_objects) {
        note_object(reading, record);
    } else if (depth == 1 && word_is(reading->section, "connections")) {
        note_connection(reading, record);
    } else if (depth == 2 && in_objects && word_is(record->name, "smoothness")) {
        reading->outline->has_subdivision |= record->values[0].number > 0;
    } else if (depth == 3 && reading->object &&
               (word_is(record->values[0].text, "visibility") ||
                word_is(record->values[0].text, "show"))) {
        reading->object->is_hidden |= record->values[4].number <= 0;
    }
}

static void note_section_end(const Reading *reading, size_t place) {
    if (word_is(reading->section, "objects")) {
        reading->outline->objects_end = place;
    } else if (word_is(reading->section, "connections")) {
        reading->outline->connections_end = place;
    }
}

// Up to the first value that is neither a number nor a string.
static void read_binary_values(Bytes bytes, Record *record) {
    for (size_t i = 0, at = 0; i < KEPT_VALUES && at + 5 <= bytes.size; i++) {
        uint8_t type = bytes.data[at];
        const uint8_t *data = bytes.data + at + 1;
        size_t word = (size_t)number_load(NUMBER_U32, data);
        size_t size = type == 'L' || type == 'D' ? 8 : 4 + (type == 'S') * word;
        if (!type || !strchr("LIDS", type) || size >= bytes.size - at) {
            return;
        }
        if (type == 'S') {
            record->values[i].text = (Bytes){data + 4, word};
        } else {
            Value *value = &record->values[i];
            memcpy(&value->integer, data, size);
            value->number = type == 'D' ? number_load(NUMBER_F64, data) : (double)value->integer;
        }
        at += 1 + size;
    }
}

// Each record starts with the place of its end, the count and size of its values, and its name.
static void read_binary(Reading *reading, Bytes file, size_t at, size_t end, size_t depth) {
    size_t width = reading->outline->offset_width;
    for (uint64_t next = 0; end - at > 3 * width; at = next) {
        uint64_t values_size = next = 0;
        memcpy(&next, file.data + at, width);
        memcpy(&values_size, file.data + at + 2 * width, width);
        Record record = {.name = {file.data + at + 3 * width + 1, file.data[at + 3 * width]}};
        size_t values_at = at + 3 * width + 1 + record.name.size;
        if (next > end || next < values_at || values_size > next - values_at) {
            return;
        }
        read_binary_values((Bytes){file.data + values_at, values_size}, &record);
        note(reading, &record, depth);
        // An empty record ends the children.
        if (!depth && next - values_at - values_size > 3 * width) {
            note_section_end(reading, next - 3 * width - 1);
        }
        if (depth < DEEPEST) {
            read_binary(reading, file, values_at + values_size, next, depth + 1);
        }
    }
}

// A quoted string, a comment, a run of plain characters, or one other character.
static Bytes take_token(Bytes *text) {
    uint8_t first = text->data[0];
    size_t size = 1;
    if (first == '"' || first == ';') {
        const uint8_t *end = memchr(text->data + 1, first == '"' ? '"' : '\n', text->size - 1);
        size = end ? (size_t)(end - text->data) + 1 : text->size;
    } else if (isalnum(first) || first == '-') {
        while (size < text->size && (isalnum(text->data[size]) || text->data[size] == '.')) {
            size++;
        }
    }
    *text = (Bytes){text->data + size, text->size - size};
    return (Bytes){text->data - size, size};
}

static Value text_value(Bytes token) {
    if (token.data[0] == '"') {
        return (Value){.text = {token.data + 1, token.size > 1 ? token.size - 2 : 0}};
    }
    char digits[24] = "";
    memcpy(digits, token.data, token.size < sizeof digits ? token.size : sizeof digits - 1);
    return (Value){.integer = (int64_t)strtoull(digits, NULL, 10), .number = strtod(digits, NULL)};
}

static void read_text(Reading *reading, Bytes text) {
    const uint8_t *start = text.data;
    Record record = {0};
    for (size_t depth = 0, count = 0; text.size;) {
        Bytes token = take_token(&text);
        uint8_t first = token.data[0];
        bool is_name = isalnum(first) && bytes_start_with(text, ":");
        if (is_name || first == '{' || first == '}') {
            if (record.name.size) {
                note(reading, &record, depth);
            }
            record = (Record){.name = is_name ? token : (Bytes){0}};
            count = 0;
            if (first == '}' && depth == 1) {
                note_section_end(reading, (size_t)(token.data - start));
            }
            depth += first == '{';
            depth -= first == '}' && depth;
        } else if (count < KEPT_VALUES && (isalnum(first) || first == '-' || first == '"')) {
            record.values[count++] = text_value(token);
        }
    }
}

const FbxOutline *fbx_outline_read(Bytes file, Arena *arena) {
    FbxOutline *outline = ARENA_NEW(arena, FbxOutline, 1);
    Reading reading = {outline, cache_create_index(), .arena = arena};
    cache_put(reading.by_id, key_of(0), &outline->root, 0);
    if (!bytes_start_with(file, "Kaydara FBX")) {
        read_text(&reading, file);
    } else if (file.size > FBX_FIRST_RECORD) {
        outline->offset_width =
            number_load(NUMBER_U32, file.data + VERSION_AT) >= FIRST_WIDE_VERSION ? 8 : 4;
        read_binary(&reading, file, FBX_FIRST_RECORD, file.size, 0);
    }
    cache_destroy(reading.by_id);
    return outline;
}
