// A scene's `fog`: one entry or a list, where each is a preset's name, a layer or an engine's fog.
#include "field/messages.h"
#include "field/schema.h"
#include "scene/engines/engine.h"
#include "scene/fog_presets.h"
#include "scene/tables.h"

static bool read_layer(Reader *reader, const json_t *json, FogLayer *layer) {
    table_reset(&FOG_LAYER_TABLE, layer);
    bool bare_name = json_is_string(json);
    if (!bare_name && !is_given(json, "preset")) {
        return json_is_object(json)
                   ? table_read(reader, &FOG_LAYER_TABLE, json, layer)
                   : REFUSE_VALUE(reader, "fog", "a layer in { }, or a preset's name", json);
    }
    json_t *expanded = bare_name ? fog_preset_expand(reader, json, NULL)
                                 : fog_preset_expand(reader, json_object_get(json, "preset"), json);
    if (!expanded) {
        error_locate(reader->error, "%s", bare_name ? "" : "/preset");
        return false;
    }
    bool read = table_read(reader, &FOG_LAYER_TABLE, expanded, layer);
    json_decref(expanded);
    return read;
}

static bool check_together(Reader *reader, const FogLayer *layers, size_t count) {
    size_t volumes = 0;
    bool multiple = false, unphysical = false;
    for (size_t i = 0; i < count; i++) {
        volumes += layers[i].mode == FOG_VOLUME;
        const FogScattering *scattering = layers[i].scattering;
        multiple |= scattering && scattering->multiple;
        unphysical |= scattering && (!scattering->dim || scattering->ambient != 1);
    }
    if (multiple && unphysical) {
        return REFUSE(reader, "with \"multiple\" scattering, every medium must have \"dim\" on and "
                              "\"ambient\" at 1, which an engine's volumetric fog has not");
    }
    if (volumes > MAX_FOG_VOLUMES) {
        return REFUSE(reader, "a scene has at most %d fog volumes", MAX_FOG_VOLUMES);
    }
    if (count - volumes > MAX_FOG_LAYERS) {
        return REFUSE(reader, "a scene has at most %d fog layers besides volumes", MAX_FOG_LAYERS);
    }
    if (count == 0 || layers[count - 1].space == layers[0].space) {
        return true;
    }
    const char *const *spaces = table_field(&FOG_LAYER_TABLE, "space")->keywords;
    error_set(reader->error, ERROR_INVALID,
              "this layer mixes colours in the \"%s\" space and the first in \"%s\"; give every "
              "layer the same \"space\"",
              spaces[layers[count - 1].space], spaces[layers[0].space]);
    error_locate(reader->error, "/space");
    return false;
}

static bool read_entry(Reader *reader, const json_t *json, FogLayer *layers, size_t *count) {
    bool read = is_given(json, "engine") ? engine_read(reader, json, layers, count)
                                         : read_layer(reader, json, &layers[(*count)++]);
    return read && check_together(reader, layers, *count);
}

static bool fog_read(Reader *reader, UNUSED const Field *field, const json_t *json, void *slot) {
    if (json_is_false(json) ||
        (json_is_string(json) && same_word(json_string_value(json), "none"))) {
        return true;
    }
    bool is_list = json_is_array(json);
    size_t entries = is_list ? json_array_size(json) : 1;
    if (entries > MAX_FOG_LAYERS + MAX_FOG_VOLUMES) {
        return REFUSE(reader, "\"fog\" has %zu entries, and the limit is %d layers and %d volumes",
                      entries, MAX_FOG_LAYERS, MAX_FOG_VOLUMES);
    }
    FogLayer *layers = ARENA_NEW(reader->arena, FogLayer, entries * MAX_ENGINE_LAYERS);
    Fog *fog = slot;
    fog->items = layers;
    if (!is_list) {
        return read_entry(reader, json, layers, &fog->count);
    }
    for (size_t i = 0; i < entries; i++) {
        if (!read_entry(reader, json_array_get(json, i), layers, &fog->count)) {
            error_locate(reader->error, "/%zu", i);
            return false;
        }
    }
    return true;
}

static json_t *fog_describe(const Field *field, json_t *definitions) {
    json_t *forms = json_pack("[{ss} o]", "$ref", "#/$defs/fog_layer/properties/preset",
                              table_reference(field->table, definitions));
    engine_describe(forms, definitions);
    json_object_set_new(definitions, "fog_entry", json_pack("{so}", "anyOf", forms));
    json_t *entry = json_pack("{ss}", "$ref", "#/$defs/fog_entry");
    return json_pack("{s[O {ss so si} {s[bs]}]}", "anyOf", entry, "type", "array", "items", entry,
                     "maxItems", MAX_FOG_LAYERS + MAX_FOG_VOLUMES, "enum", false, "none");
}

const FieldType FOG_FIELD = {"fog", fog_read, .describe = fog_describe, .span = list_span};

json_t *fog_to_json(const Fog *fog) {
    json_t *layers = json_array();
    for (size_t i = 0; i < fog->count; i++) {
        json_array_append_new(layers, table_write(&FOG_LAYER_TABLE, &fog->items[i]));
    }
    return layers;
}
