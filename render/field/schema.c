#include "field/schema.h"

#include <ctype.h>
#include <string.h>

#include "field/types.h"

json_t *words_to_json(const char *const *words, unsigned among) {
    json_t *list = json_array();
    for (unsigned i = 0; words[i]; i++) {
        if (among & BIT(i)) {
            json_array_append_new(list, json_string(words[i]));
        }
    }
    return list;
}

// "max_opacity" gives "Max opacity". An engine's camel-case name stays as its users know it.
static json_t *title_of(const char *name) {
    char title[64] = "";
    bool camel_case = false;
    for (size_t i = 0; name[i] && i + 1 < sizeof title; i++) {
        title[i] = (char)(name[i] == '_' ? ' ' : name[i]);
        camel_case = camel_case || isupper((unsigned char)name[i]);
    }
    title[0] = (char)toupper((unsigned char)title[0]);
    return json_string(camel_case ? name : title);
}

static void add_relations(const Table *table, const Field *field, json_t *schema) {
    if (field->when.key) {
        const Field *selector = table_field(table, field->when.key);
        json_object_set_new(schema, "x-when",
                            json_pack("{so}", selector->name,
                                      words_to_json(selector->keywords, field->when.among)));
        if (field->when.tolerated) {
            unsigned idle = field->when.tolerated & ~field->when.among;
            json_object_set_new(
                schema, "x-idle",
                json_pack("{so}", selector->name, words_to_json(selector->keywords, idle)));
        }
    }
    if (field->excludes) {
        json_object_set_new(schema, "x-excludes", words_to_json(field->excludes, ~0U));
    }
}

static json_t *field_schema(const Table *table, const Field *field, const char *defaults,
                            json_t *definitions) {
    bool has_default = field->type->write && !field->required && !field->input_only;
    json_t *slider = NULL;
    if (field->slider.min < field->slider.max) {
        slider = json_pack("{so so sb}", "min", number_to_json(field->slider.min), "max",
                           number_to_json(field->slider.max), "log", field->slider.log);
    }
    json_t *schema =
        json_pack("{so ss ss so* ss* ss* so* so* ss*}", "title",
                  title_of(field->title ? field->title : field->name), "description", field->help,
                  "x-kind", field->type->kind, "default",
                  has_default ? field->type->write(field, defaults + field->offset) : NULL,
                  "x-unset", field->unset, "x-unit", field->unit, "x-slider", slider, "x-advanced",
                  field->advanced ? json_true() : NULL, "x-needs", field->needs);
    json_object_update_new(schema, field->type->describe(field, definitions));
    add_relations(table, field, schema);
    return schema;
}

json_t *table_schema(const Table *table, json_t *definitions) {
    char *defaults = memory_zeroed(1, table->size);
    table_reset(table, defaults);
    json_t *properties = json_object();
    json_t *required = json_array();
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        json_object_set_new(properties, field->name,
                            field_schema(table, field, defaults, definitions));
        if (field->required && !field->when.key) {
            json_array_append_new(required, json_string(field->name));
        }
    }
    free(defaults);
    json_t *schema = json_pack("{ss ss ss so s{s{}} sb sO*}", "title", table->title, "description",
                               table->help, "type", "object", "properties", properties,
                               "patternProperties", "^(name|\\$schema)$", "additionalProperties",
                               false, "required", json_array_size(required) ? required : NULL);
    json_decref(required);
    if (table->any_of) {
        json_t *choices = json_array();
        for (const char *const *name = table->any_of; *name; name++) {
            json_array_append_new(choices, json_pack("{s[s]}", "required", *name));
        }
        json_object_set_new(schema, "allOf", json_pack("[{so}]", "anyOf", choices));
    }
    return schema;
}

json_t *table_reference(const Table *table, json_t *definitions) {
    if (!json_object_get(definitions, table->name)) {
        // The place is taken first, because a table may refer to itself.
        json_object_set_new(definitions, table->name, json_null());
        json_object_set_new(definitions, table->name, table_schema(table, definitions));
    }
    return json_pack("{ss+}", "$ref", "#/$defs/", table->name);
}
