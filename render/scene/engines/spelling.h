// An engine's parameter has several spellings: FogDensity in Unreal's C++, fog_density in its
// Python and "Fog Density" in its editor, or fogDensity in Unity's scripts and m_FogDensity in its
// scene files.
#pragma once

#include "field/field.h"

// The row that `key` spells, or NULL.
const Field *spelling_find(const Table *table, const char *key);

// A new reference: the object with the table's own names for keys. Unknown keys stay as they are.
json_t *spelling_unify(Reader *reader, const Table *table, const json_t *json);

// Makes the error point at the key that the user wrote.
void spelling_restore(const Table *table, const json_t *json, Error *error);
