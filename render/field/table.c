// Reading and writing whole structs.
#include <stdint.h>
#include <string.h>

#include "field/field.h"
#include "field/messages.h"

void table_reset(const Table *table, void *value) {
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        if (field->type->reset && !field->input_only) {
            field->type->reset(field, (char *)value + field->offset);
        }
    }
}

const Field *table_field(const Table *table, const char *name) {
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        if (field->name[0] == name[0] && strcmp(field->name, name) == 0) {
            return field;
        }
    }
    return NULL;
}

static int keyword_in(const Field *field, const void *value) {
    return *(const int *)((const char *)value + field->offset);
}

bool field_applies(const Table *table, const Field *field, const void *value) {
    return !field->when.key ||
           field->when.among & BIT(keyword_in(table_field(table, field->when.key), value));
}

static bool is_zero(const json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        if (!is_zero(json_array_get(json, i))) {
            return false;
        }
    }
    return json_is_array(json) || json_is_false(json) ||
           (json_is_number(json) && json_number_value(json) == 0);
}

// Whether the object asks for anything by this field. `"shadows": false`, `"children": []` and
// `"distance": "radial"` do not, so they may stand where the field has no effect.
static bool asks_for(const Field *field, const json_t *object) {
    const json_t *json = json_object_get(object, field->name);
    if (field->keywords && json_is_string(json)) {
        const char *word = json_string_value(json);
        return !field->idle_at_zero || !(same_word(word, field->keywords[0]) ||
                                         same_word(word, field->keywords[(int)field->initial[0]]));
    }
    bool zero_is_default = !field->unset && !field->required && field->initial[0] == 0 &&
                           field->initial[1] == 0 && field->initial[2] == 0;
    return is_given(object, field->name) &&
           !((zero_is_default || field->idle_at_zero) && is_zero(json));
}

static bool check_condition(Reader *reader, const Table *table, const Field *field,
                            const void *value) {
    if (field_applies(table, field, value)) {
        return true;
    }
    const Field *selector = table_field(table, field->when.key);
    int chosen = keyword_in(selector, value);
    return field->when.tolerated & BIT(chosen) ||
           REFUSE_AT(reader, field->name,
                     "\"%s\" does not apply when \"%s\" is \"%s\"; remove it, or set \"%s\" to %s",
                     field->name, selector->name, selector->keywords[chosen], selector->name,
                     quote_words(reader, selector->keywords, field->when.among));
}

static bool check_siblings(Reader *reader, const Table *table, const Field *field,
                           const json_t *json) {
    if (field->needs && !is_given(json, field->needs)) {
        return REFUSE_AT(reader, field->name, "\"%s\" applies only together with \"%s\"",
                         field->name, field->needs);
    }
    for (const char *const *other = field->excludes; other && *other; other++) {
        if (asks_for(table_field(table, *other), json)) {
            return REFUSE_AT(reader, field->name,
                             "\"%s\" and \"%s\" cannot be given together; remove one of them",
                             field->name, *other);
        }
    }
    return true;
}

bool field_read(Reader *reader, const Field *field, const json_t *object, void *value) {
    const json_t *json = json_object_get(object, field->name);
    if (is_given(object, field->name) &&
        !field->type->read(reader, field, json, (char *)value + field->offset)) {
        error_locate(reader->error, "/%s", field->name);
        return false;
    }
    return true;
}

// Sets bit i of `given` for row i.
static bool read_member(Reader *reader, const Table *table, const char *key, const json_t *json,
                        void *value, uint64_t *given) {
    const Field *field = table_field(table, key);
    if (!field) {
        bool is_label = strcmp(key, "name") == 0 || strcmp(key, "$schema") == 0;
        if (!is_label) {
            report_unknown_key(reader, table, key);
        }
        return is_label;
    }
    *given |= (uint64_t)is_given(json, key) << (field - table->fields);
    return field_read(reader, field, json, value);
}

bool table_read(Reader *reader, const Table *table, const json_t *json, void *value) {
    if (!json_is_object(json)) {
        return REFUSE_VALUE(reader, table->name, "an object in { }", json);
    }
    uint64_t given = 0;
    json_t *object = (json_t *)json; // jansson's iterators are not const
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (!read_member(reader, table, json_object_iter_key(at), json, value, &given)) {
            return false;
        }
    }
    if (table->infer) {
        table->infer(json, value);
    }
    for (size_t i = 0; i < table->count; i++) {
        const Field *field = &table->fields[i];
        if (given >> i & 1) {
            if (asks_for(field, json) && (!check_condition(reader, table, field, value) ||
                                          !check_siblings(reader, table, field, json))) {
                return false;
            }
        } else if (field->required && field_applies(table, field, value)) {
            return REFUSE_AT(reader, field->name, "\"%s\" is missing. %s", field->name,
                             field->help);
        }
    }
    return !table->check || table->check(reader, json, value);
}

json_t *table_write(const Table *table, const void *value) {
    char *defaults = memory_zeroed(1, table->size);
    table_reset(table, defaults);
    json_t *json = json_object();
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        if (!field->type->write || field->input_only || !field_applies(table, field, value)) {
            continue;
        }
        json_t *member = field->type->write(field, (const char *)value + field->offset);
        json_t *usual =
            field->advanced ? field->type->write(field, defaults + field->offset) : NULL;
        if (member && !json_equal(member, usual)) {
            json_object_set(json, field->name, member);
        }
        json_decref(member);
        json_decref(usual);
    }
    free(defaults);
    return json;
}
