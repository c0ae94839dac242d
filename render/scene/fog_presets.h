// Kinds of fog by plain name.
#pragma once

#include "field/field.h"

// The `preset` of a layer. It has no member.
extern const FieldType FOG_PRESET_FIELD;

// A new reference: the layer that `name` stands for, with the fields of `overrides` (which may be
// NULL) laid over it. NULL if there is no such preset.
json_t *fog_preset_expand(Reader *reader, const json_t *name, const json_t *overrides);
