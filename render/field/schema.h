// JSON Schema from field tables. Each function gives a new reference, and adds the tables that it
// refers to to `definitions`, which becomes the schema's `$defs`.
#pragma once

#include "field/field.h"

json_t *table_schema(const Table *table, json_t *definitions);

// A `$ref` to the table's schema.
json_t *table_reference(const Table *table, json_t *definitions);

// A JSON list of the words whose bits are in `among`.
json_t *words_to_json(const char *const *words, unsigned among);
