// Field tables. One row describes a member of a struct, and from it come the member's reading,
// checking, writing, JSON Schema and packing.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"

// No number may be further from zero, unless its row says so.
#define FIELD_LARGEST 1e9

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CODES(...) ((const int[]){__VA_ARGS__, -1})
#define BIT(index) (1U << (index))
#define UNUSED __attribute__((unused))

// Parts of a row.
#define RANGE(low, high) .min = (low), .max = (high)
#define NOT_NEGATIVE RANGE(0, FIELD_LARGEST)
#define POSITIVE NOT_NEGATIVE, .above_min = true
#define FRACTION RANGE(0, 1), SLIDER(0, 1)
#define SLIDER(low, high) .slider = {(low), (high), false}
#define LOG_SLIDER(low, high) .slider = {(low), (high), true}
#define WHEN(key, values) .when = {(key), (values), 0}

// The part of a Table that names its struct and rows.
#define TABLE_OF(Type, rows) .size = sizeof(Type), .fields = (rows), .count = COUNT_OF(rows)

typedef struct Field Field;
typedef struct Table Table;

// The state of one reading.
typedef struct Reader {
    const Limits *limits;
    Arena *arena;
    Error *error;
    size_t list_bytes; // taken so far by the entries of lists
} Reader;

// What a member points to: `count` elements, which are structs if there is a `table`.
typedef struct Span {
    size_t count, size;
    const Table *table;
} Span;

// How one kind of member is handled. `slot` is the member's address. Only `read` and `describe`
// are always there.
typedef struct FieldType {
    const char *kind; // the schema's `x-kind`
    bool (*read)(Reader *reader, const Field *field, const json_t *json, void *slot);
    void (*reset)(const Field *field, void *slot);          // absent: zero is the default
    json_t *(*write)(const Field *field, const void *slot); // gives NULL for an unset member
    json_t *(*describe)(const Field *field, json_t *definitions);
    Span (*span)(const Field *field, const void *slot); // of a member that starts with a pointer
} FieldType;

// A field applies only while its sibling keyword `key` has one of the values in `among`.
typedef struct Condition {
    const char *key;
    unsigned among;
    unsigned tolerated; // values with which it has no effect, but is no mistake
} Condition;

typedef struct Slider {
    double min, max;
    bool log;
} Slider;

struct Field {
    const char *name;
    const FieldType *type;
    size_t offset;
    const char *help, *unit;
    const char *title; // where the name makes a poor one
    double initial[3]; // the default; for a colour, 0xrrggbb
    const char *unset; // in place of a default: what the field's absence means
    double min, max;   // both 0: any number. For a list, `max` is its greatest length
    Slider slider;
    const char *const *keywords; // in the order of their enum
    const char *const *mistakes; // pairs of another word for a keyword, and the keyword to suggest
    const int *codes;            // the only integers allowed, or those that stand for the keywords
    const Table *table;          // of a nested struct, or of a list's entries
    Condition when;
    const char *needs;           // a sibling that must be given too
    const char *const *excludes; // siblings that must not be
    const char *const *synonyms; // other programs' names for it
    bool above_min;              // `min` itself is refused
    bool idle_at_zero;           // 0, or the first or default keyword, asks for nothing
    bool required;
    bool advanced;   // rarely needed: left out of written JSON while it has its default
    bool input_only; // another way to give the member of another row
};

struct Table {
    const char *name; // in the schema's `$defs`
    const char *title, *help;
    size_t size;
    const Field *fields;
    size_t count; // at most 64
    // Both optional, and called once the fields are read: `infer` before their conditions are
    // tested, to fill in what follows from other fields, and `check` after.
    void (*infer)(const json_t *json, void *value);
    bool (*check)(Reader *reader, const json_t *json, void *value);
    const char *const *any_of; // for the schema: `check` requires one of these fields
};

// Gives every member of a zeroed struct its default.
void table_reset(const Table *table, void *value);

// Reads a JSON object over a struct that has its defaults. A null counts as absent.
bool table_read(Reader *reader, const Table *table, const json_t *json, void *value);

// Reads one of the table's rows from the object's member of that name, if it has one.
bool field_read(Reader *reader, const Field *field, const json_t *object, void *value);

// NULL if the table has no such row.
const Field *table_field(const Table *table, const char *name);

// Whether the field's condition holds in `value`.
bool field_applies(const Table *table, const Field *field, const void *value);

// A new reference: the fields that are set and apply.
json_t *table_write(const Table *table, const void *value);

static inline bool is_given(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return value && !json_is_null(value);
}

// `return REFUSE(reader, "...")` blames the value being read, and REFUSE_AT one of its members.
#define REFUSE(reader, ...) FAIL((reader)->error, ERROR_INVALID, __VA_ARGS__)
#define REFUSE_AT(reader, path, ...)                                                               \
    (error_set((reader)->error, ERROR_INVALID, __VA_ARGS__),                                       \
     error_locate((reader)->error, "/%s", (path)), false)
