#include "scene/resolve.h"

#include "field/messages.h"
#include "scene/engines/engine.h"
#include "scene/engines/spelling.h"
#include "scene/fog_presets.h"
#include "scene/random_fog.h"

// The parts of a scene that are one struct each.
static const Field PARTS[] = {{"output", &GROUP_FIELD, .table = &OUTPUT_TABLE},
                              {"quality", &GROUP_FIELD, .table = &QUALITY_TABLE},
                              {"camera", &GROUP_FIELD, .table = &CAMERA_TABLE},
                              {"background", &BACKGROUND_FIELD, .table = &BACKGROUND_TABLE}};
static const Field PHOTO = {"photo", &GROUP_FIELD, .table = &PHOTO_TABLE};
static const Field LIGHT = {"light", &GROUP_FIELD, .table = &LIGHT_TABLE};
static const Field LAYER = {"fog", &GROUP_FIELD, .table = &FOG_LAYER_TABLE};

// A new reference: the keyword that `given` spells, or else `given` itself.
static json_t *keyword_in_force(const Field *field, json_t *given) {
    json_t *schema = field->type->describe(field, NULL);
    json_t *found = given;
    size_t index = 0;
    json_t *keyword = NULL;
    json_array_foreach(json_object_get(schema, "enum"), index, keyword) {
        found = same_word(json_string_value(keyword), json_string_value(given)) ? keyword : found;
    }
    json_incref(found);
    json_decref(schema);
    return found;
}

static json_t *write_struct(const Table *table, const void *value, const json_t *json);

// A new reference, or NULL if the field has no value.
static json_t *write_field(const Field *field, const void *value, const json_t *json) {
    const void *slot = (const char *)value + field->offset;
    json_t *given = is_given(json, field->name) ? json_object_get(json, field->name) : NULL;
    if (field->type == &GROUP_FIELD) {
        return write_struct(field->table, slot, given);
    }
    if (field->type == &OPTIONAL_FIELD) {
        const void *nested = *(const void *const *)slot;
        return nested ? write_struct(field->table, nested, given) : NULL;
    }
    if (field->type->write && !field->input_only) {
        return field->type->write(field, slot);
    }
    bool is_keyword = json_is_string(given) && strcmp(field->type->kind, "keyword") == 0;
    return is_keyword ? keyword_in_force(field, given) : json_incref(given);
}

static json_t *write_struct(const Table *table, const void *value, const json_t *json) {
    json_t *values = json_object();
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        json_t *member =
            field_applies(table, field, value) ? write_field(field, value, json) : NULL;
        if (member) {
            json_object_set_new(values, field->name, member);
        }
    }
    return values;
}

static void *new_struct(Reader *reader, const Table *table) {
    void *value = arena_alloc(reader->arena, 1, table->size);
    table_reset(table, value);
    return value;
}

// Reads each field by itself, and leaves out the table's `check`.
static json_t *resolve_fields(Reader *reader, const Table *table, const json_t *json) {
    void *value = new_struct(reader, table);
    json_t *refused = json_object();
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        if (!field->input_only && !field_read(reader, field, json, value)) {
            json_object_set(refused, field->name, json_object_get(json, field->name));
        }
    }
    if (table->infer) {
        table->infer(json, value);
    }
    json_t *values = write_struct(table, value, json);
    json_object_update_new(values, refused);
    return values;
}

static json_t *resolve_part(Reader *reader, const Field *part, const json_t *json) {
    void *value = new_struct(reader, part->table);
    return json && part->type->read(reader, part, json, value)
               ? write_struct(part->table, value, json)
               : resolve_fields(reader, part->table, json);
}

static void add_aliases(const Table *table, const json_t *json, json_t *aliases) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)json, key, value) {
        const Field *field = spelling_find(table, key);
        if (field && strcmp(field->name, key) != 0) {
            json_object_set_new(aliases, key, json_string(field->name));
        }
        if (field && field->table) {
            add_aliases(field->table, value, aliases);
        }
    }
}

static json_t *resolve_engine(Reader *reader, const json_t *json, json_t *aliases) {
    const Table *table = engine_table(reader, json_object_get(json, "engine"));
    if (!table) {
        return json_object();
    }
    add_aliases(table, json, aliases);
    json_t *unified = spelling_unify(reader, table, json);
    json_t *values = resolve_fields(reader, table, unified);
    json_decref(unified);
    json_object_set_new(values, "engine", json_string(table_field(table, "engine")->keywords[0]));

    FogLayer *layers = ARENA_NEW(reader->arena, FogLayer, MAX_ENGINE_LAYERS);
    size_t count = 0;
    if (engine_read(reader, json, layers, &count) && count) {
        json_t *layer = write_struct(&FOG_LAYER_TABLE, layers, json);
        for (const char *const *name = ENGINE_OWN_FIELDS; *name; name++) {
            json_object_set(values, *name, json_object_get(layer, *name));
        }
        json_decref(layer);
    }
    return values;
}

static json_t *resolve_layer(Reader *reader, json_t *json, json_t *aliases) {
    if (is_given(json, "engine")) {
        return resolve_engine(reader, json, aliases);
    }
    json_t *given = json_is_string(json) ? json_pack("{sO}", "preset", json) : json_incref(json);
    json_t *expanded = is_given(given, "preset")
                           ? fog_preset_expand(reader, json_object_get(given, "preset"), given)
                           : NULL;
    json_t *values = resolve_part(reader, &LAYER, expanded ? expanded : given);
    json_decref(expanded);
    json_decref(given);
    return values;
}

static json_t *resolve_fog(Reader *reader, const json_t *scene, json_t *aliases) {
    json_t *drawn = random_fog_drawn(scene);
    json_t *fog = drawn ? drawn : json_object_get(scene, "fog");
    json_t *layers = json_array();
    if (json_is_object(fog) ||
        (json_is_string(fog) && !same_word(json_string_value(fog), "none"))) {
        json_array_append_new(layers, resolve_layer(reader, fog, aliases));
    }
    for (size_t i = 0; i < json_array_size(fog) && i < MAX_FOG_LAYERS + MAX_FOG_VOLUMES; i++) {
        json_array_append_new(layers, resolve_layer(reader, json_array_get(fog, i), aliases));
    }
    json_decref(drawn);
    return layers;
}

// The default lights follow from the background and a lone object, if those can be read.
static const Scene *read_without_lights(const Reader *reader, const json_t *scene) {
    json_t *objects = json_object_get(scene, "objects");
    json_t *deciding =
        json_pack("{sO* sO*}", "objects", json_array_size(objects) == 1 ? objects : NULL,
                  "background", json_object_get(scene, "background"));
    const Scene *read = scene_read(deciding, reader->limits, reader->arena, reader->error);
    json_object_clear(deciding);
    read = read ? read : scene_read(deciding, reader->limits, reader->arena, reader->error);
    json_decref(deciding);
    return read;
}

static json_t *resolve_lights(Reader *reader, const json_t *scene) {
    json_t *lights = json_array();
    if (is_given(scene, "lights")) {
        const json_t *given = json_object_get(scene, "lights");
        for (size_t i = 0; i < json_array_size(given) && i < MAX_LIGHTS; i++) {
            json_array_append_new(lights, resolve_part(reader, &LIGHT, json_array_get(given, i)));
        }
        return lights;
    }
    const Scene *usual = read_without_lights(reader, scene);
    for (size_t i = 0; usual && i < usual->lights.count; i++) {
        json_array_append_new(lights, write_struct(&LIGHT_TABLE, &usual->lights.items[i], NULL));
    }
    return lights;
}

json_t *scene_resolve(const json_t *scene, const Limits *limits) {
    Arena arena = {0};
    Reader reader = {limits, &arena, .error = &(Error){0}};
    json_t *aliases = json_object();
    json_t *values = json_pack("{so so}", "lights", resolve_lights(&reader, scene), "fog",
                               resolve_fog(&reader, scene, aliases));
    for (const Field *part = PARTS; part < PARTS + COUNT_OF(PARTS); part++) {
        json_object_set_new(values, part->name,
                            resolve_part(&reader, part, json_object_get(scene, part->name)));
    }
    if (json_is_object(json_object_get(scene, PHOTO.name))) {
        json_object_set_new(values, PHOTO.name,
                            resolve_part(&reader, &PHOTO, json_object_get(scene, PHOTO.name)));
    }
    arena_free(&arena);
    return json_pack("{so so}", "values", values, "aliases", aliases);
}
