// The kinds of field that any table may use, and the pieces that further kinds are built from.
#pragma once

#include "base/color.h"
#include "field/field.h"

extern const FieldType NUMBER_FIELD;  // double
extern const FieldType INTEGER_FIELD; // int
extern const FieldType BOOLEAN_FIELD; // bool
extern const FieldType TOGGLE_FIELD;  // an enum: unset, off, on
extern const FieldType KEYWORD_FIELD; // an enum

extern const FieldType TEXT_FIELD;          // const char *
extern const FieldType FILE_FIELD;          // const char *
extern const FieldType NAME_OR_INDEX_FIELD; // const char *; an index becomes its digits

extern const FieldType VEC2_FIELD;  // double[2]; one number stands for both
extern const FieldType VEC3_FIELD;  // Vec3
extern const FieldType SCALE_FIELD; // Vec3; one number stands for all three

extern const FieldType COLOR_FIELD;         // Color
extern const FieldType COLOR_OR_AUTO_FIELD; // Color; "auto" leaves it unset

extern const FieldType GROUP_FIELD;    // a struct inside its parent
extern const FieldType OPTIONAL_FIELD; // a pointer to a struct
extern const FieldType LIST_FIELD;     // a pointer to structs, then their count

// The layout of every list member.
typedef struct AnyList {
    const void *items;
    size_t count;
} AnyList;

bool number_read(Reader *reader, const Field *field, const json_t *json, void *slot);
json_t *number_to_json(double number);
json_t *number_describe(const Field *field, json_t *definitions);

// Reads a list of exactly `count` numbers in the field's range.
bool numbers_read(Reader *reader, const Field *field, const json_t *json, size_t count,
                  double *numbers);
json_t *numbers_describe(const Field *field, int fewest, int most);

bool keyword_read(Reader *reader, const Field *field, const json_t *json, void *slot);
void keyword_reset(const Field *field, void *slot);
json_t *keyword_write(const Field *field, const void *slot);
json_t *keyword_describe(const Field *field, json_t *definitions);

bool color_read(Reader *reader, const Field *field, const json_t *json, void *slot);
void color_reset(const Field *field, void *slot);
json_t *color_write(const Field *field, const void *slot);
json_t *color_describe(const Field *field, json_t *definitions);
Color color_from_rgb(unsigned rgb);

void group_reset(const Field *field, void *slot);
Span list_span(const Field *field, const void *slot);
