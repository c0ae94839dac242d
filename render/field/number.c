// Numbers, alone and in short vectors.
#include <math.h>

#include "field/messages.h"
#include "field/types.h"

static bool has_range(const Field *field) {
    return field->min < field->max;
}

static double lowest(const Field *field) {
    return has_range(field) ? field->min : -FIELD_LARGEST;
}

static double highest(const Field *field) {
    return has_range(field) ? field->max : FIELD_LARGEST;
}

bool number_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    if (!json_is_number(json)) {
        return REFUSE_VALUE(reader, field->name, "a number", json);
    }
    double number = json_number_value(json);
    if (number > highest(field)) {
        return REFUSE(reader, "\"%s\" must be at most %.12g, not %.12g", field->name,
                      highest(field), number);
    }
    if (number < lowest(field) || (field->above_min && number == lowest(field))) {
        return REFUSE(reader, "\"%s\" must be %s %.12g, not %.12g", field->name,
                      field->above_min ? "above" : "at least", lowest(field), number);
    }
    // The renderer divides by lengths and densities in single precision.
    if (field->above_min && number < 1 / FIELD_LARGEST) {
        return REFUSE(reader, "\"%s\" must be at least %g, not %.12g", field->name,
                      1 / FIELD_LARGEST, number);
    }
    *(double *)slot = number;
    return true;
}

static void reset_numbers(const Field *field, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = field->unset ? NAN : field->initial[i];
    }
}

static void number_reset(const Field *field, void *slot) {
    reset_numbers(field, slot, 1);
}

json_t *number_to_json(double number) {
    if (isnan(number)) {
        return NULL;
    }
    bool whole = number == floor(number) && fabs(number) < 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *number_write(UNUSED const Field *field, const void *slot) {
    return number_to_json(*(const double *)slot);
}

json_t *number_describe(const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss so so}", "type", "number",
                     field->above_min ? "exclusiveMinimum" : "minimum",
                     number_to_json(lowest(field)), "maximum", number_to_json(highest(field)));
}

const FieldType NUMBER_FIELD = {"number",     number_read,     number_reset,
                                number_write, number_describe, NULL};

static bool check_code(Reader *reader, const Field *field, const json_t *json) {
    const char *choices = NULL;
    for (const int *code = field->codes; *code >= 0; code++) {
        if (json_is_number(json) && json_number_value(json) == *code) {
            return true;
        }
        choices = choices ? arena_printf(reader->arena, "%s or %d", choices, *code)
                          : arena_printf(reader->arena, "%d", *code);
    }
    return REFUSE_VALUE(reader, field->name, choices, json);
}

static bool integer_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    double number = 0;
    if ((field->codes && !check_code(reader, field, json)) ||
        !number_read(reader, field, json, &number)) {
        return false;
    }
    if (number != floor(number)) {
        return REFUSE_VALUE(reader, field->name, "a whole number", json);
    }
    *(int *)slot = (int)(long long)number; // an unsigned seed keeps its bits
    return true;
}

static void integer_reset(const Field *field, void *slot) {
    *(int *)slot = (int)field->initial[0];
}

static json_t *integer_write(UNUSED const Field *field, const void *slot) {
    return json_integer(*(const int *)slot);
}

static json_t *integer_describe(const Field *field, json_t *definitions) {
    json_t *schema =
        field->codes ? json_pack("{s[]}", "enum") : number_describe(field, definitions);
    json_object_set_new(schema, "type", json_string("integer"));
    for (const int *code = field->codes; code && *code >= 0; code++) {
        json_array_append_new(json_object_get(schema, "enum"), json_integer(*code));
    }
    return schema;
}

const FieldType INTEGER_FIELD = {"integer",     integer_read,     integer_reset,
                                 integer_write, integer_describe, NULL};

bool numbers_read(Reader *reader, const Field *field, const json_t *json, size_t count,
                  double *numbers) {
    if (json_array_size(json) != count) {
        return REFUSE_VALUE(reader, field->name,
                            arena_printf(reader->arena, "a list of %zu numbers", count), json);
    }
    for (size_t i = 0; i < count; i++) {
        if (!number_read(reader, field, json_array_get(json, i), &numbers[i])) {
            error_locate(reader->error, "/%zu", i);
            return false;
        }
    }
    return true;
}

json_t *numbers_describe(const Field *field, int fewest, int most) {
    return json_pack("{ss so si si}", "type", "array", "items", number_describe(field, NULL),
                     "minItems", fewest, "maxItems", most);
}

static json_t *write_numbers(const double *numbers, size_t count) {
    json_t *list = isnan(numbers[0]) ? NULL : json_array();
    for (size_t i = 0; list && i < count; i++) {
        json_array_append_new(list, number_to_json(numbers[i]));
    }
    return list;
}

static bool read_one_or_each(Reader *reader, const Field *field, const json_t *json, size_t count,
                             double *numbers) {
    if (!json_is_number(json)) {
        return numbers_read(reader, field, json, count, numbers);
    }
    for (size_t i = 0; i < count; i++) {
        numbers[i] = json_number_value(json);
    }
    return number_read(reader, field, json, numbers);
}

static json_t *describe_one_or_each(const Field *field, int count) {
    json_t *schema = numbers_describe(field, count, count);
    json_object_update_new(schema, number_describe(field, NULL));
    json_object_set_new(schema, "type", json_pack("[ss]", "array", "number"));
    return schema;
}

static bool vec2_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    return read_one_or_each(reader, field, json, 2, slot);
}

static void vec2_reset(const Field *field, void *slot) {
    reset_numbers(field, slot, 2);
}

static json_t *vec2_write(UNUSED const Field *field, const void *slot) {
    return write_numbers(slot, 2);
}

static json_t *vec2_describe(const Field *field, UNUSED json_t *definitions) {
    return describe_one_or_each(field, 2);
}

const FieldType VEC2_FIELD = {"vec2", vec2_read, vec2_reset, vec2_write, vec2_describe, NULL};

static bool vec3_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    return numbers_read(reader, field, json, 3, slot);
}

static void vec3_reset(const Field *field, void *slot) {
    reset_numbers(field, slot, 3);
}

static json_t *vec3_write(UNUSED const Field *field, const void *slot) {
    return write_numbers(slot, 3);
}

static json_t *vec3_describe(const Field *field, UNUSED json_t *definitions) {
    return numbers_describe(field, 3, 3);
}

const FieldType VEC3_FIELD = {"vec3", vec3_read, vec3_reset, vec3_write, vec3_describe, NULL};

static bool scale_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    return read_one_or_each(reader, field, json, 3, slot);
}

static json_t *scale_describe(const Field *field, UNUSED json_t *definitions) {
    return describe_one_or_each(field, 3);
}

const FieldType SCALE_FIELD = {"scale", scale_read, vec3_reset, vec3_write, scale_describe, NULL};
