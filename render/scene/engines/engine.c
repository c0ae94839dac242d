#include "scene/engines/engine.h"

#include "field/messages.h"
#include "field/schema.h"
#include "scene/engines/native.h"
#include "scene/engines/spelling.h"

typedef struct Engine {
    const Table *table;
    const char *const *other_names;
} Engine;

static const Engine ENGINES[] = {
    {&THREE_TABLE, WORDS("three.js", "threejs")},
    {&BABYLON_TABLE, WORDS("babylon.js", "babylonjs")},
    {&OPENGL_TABLE, WORDS("gl")},
    {&UNITY_TABLE, WORDS("unity_builtin")},
    {&URP_TABLE, WORDS("urp")},
    {&HDRP_TABLE, WORDS("hdrp")},
    {&UNREAL_TABLE, WORDS("unreal_engine", "unreal4", "unreal5", "ue4", "ue5")},
    {&GODOT_TABLE, WORDS("godot4")},
    {&FILAMENT_TABLE, NULL},
    {&BEVY_TABLE, NULL},
};

const char *const ENGINE_OWN_FIELDS[] = {"max_opacity", "noise", "sky", "space", NULL};

const Table *engine_table(Reader *reader, const json_t *name) {
    const char *names[COUNT_OF(ENGINES) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(ENGINES); i++) {
        names[i] = table_field(ENGINES[i].table, "engine")->keywords[0];
        for (const char *const *other = ENGINES[i].other_names; other && *other; other++) {
            if (json_is_string(name) && same_word(*other, json_string_value(name))) {
                return ENGINES[i].table;
            }
        }
    }
    int index = 0;
    if (!keyword_read(reader, &(Field){.name = "engine", .keywords = names}, name, &index)) {
        error_locate(reader->error, "/engine");
        return NULL;
    }
    return ENGINES[index].table;
}

// Another mode's parameter is no mistake beside a chosen mode, but is one beside the default.
static bool check_mode_is_chosen(Reader *reader, const Table *table, const json_t *json,
                                 const Native *native) {
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        if (is_given(json, field->name) && !field_applies(table, field, native) &&
            !is_given(json, field->when.key)) {
            const Field *selector = table_field(table, field->when.key);
            return REFUSE_AT(reader, field->name, "\"%s\" has no effect unless \"%s\" is set to %s",
                             field->name, selector->name,
                             quote_words(reader, selector->keywords, field->when.among));
        }
    }
    return true;
}

// A layer's colours reach only to white, so what is beyond goes into a factor.
static void split_color(EngineColor rgba, Color *color, double *factor) {
    double excess = greater(greater(1, rgba.color.r), greater(rgba.color.g, rgba.color.b));
    *color = color_scale(rgba.color, 1 / excess);
    *factor *= excess;
}

static void append(Arena *arena, const Native *native, const FogLayer *source, FogLayer *layer) {
    // memcpy keeps the padding zero, so that equal scenes pack to equal bytes.
    memcpy(layer, source, sizeof *layer);
    if (!isnan(layer->color.r)) {
        split_color(native->fog_color, &layer->color, &layer->brightness);
    }
    FogSun *sun = arena_copy(arena, &native->sun, sizeof *sun);
    split_color(native->sun_color, &sun->color, &sun->strength);
    layer->sun = sun->strength * (sun->color.r + sun->color.g + sun->color.b) > 0 ? sun : NULL;
}

static void append_medium(Arena *arena, const Volumetric *volumetric, const FogLayer *source,
                          FogLayer *layer) {
    memcpy(layer, source, sizeof *layer);
    FogScattering *scattering = arena_copy(arena, &volumetric->scattering, sizeof *scattering);
    Color albedo = volumetric->albedo.color;
    scattering->albedo = (Vec3){lesser(albedo.r, 1), lesser(albedo.g, 1), lesser(albedo.b, 1)};
    scattering->anisotropy = clamp(scattering->anisotropy, -0.95, 0.95);
    scattering->dim = false;
    layer->scattering = scattering;
    layer->color = (Color){1, 1, 1};
    layer->density *= volumetric->density_scale;
    layer->end_distance = volumetric->distance;
}

// Height fog is volumetric near the camera, and keeps its colour beyond.
static void append_height_fog(Arena *arena, const Native *native, const FogLayer *source,
                              FogLayer *layers, size_t *count) {
    const Volumetric *volumetric = &native->volumetric;
    FogLayer *far = &layers[(*count)++];
    append(arena, native, source, far);
    if (volumetric->enabled && !volumetric->has_own_layer) {
        FogLayer *near = &layers[(*count)++];
        append_medium(arena, volumetric, source, near);
        far->start_distance = greater(far->start_distance, volumetric->distance);
        far->start_rule = near->start_rule = FOG_START_SKIP;
        near->start_distance = 0;
        near->cutoff_distance = NAN;
        near->max_opacity = 1;
    }
}

static bool translate(Reader *reader, const Table *table, const json_t *json, Native *native) {
    table_reset(&FOG_LAYER_TABLE, &native->layer);
    table_reset(&FOG_LAYER_TABLE, &native->second);
    table_reset(&FOG_SUN_TABLE, &native->sun);
    table_reset(&FOG_LAYER_TABLE, &native->volumetric.layer);
    table_reset(&FOG_SCATTERING_TABLE, &native->volumetric.scattering);
    native->volumetric.density_scale = 1;
    native->sun.phase = PHASE_POWER;
    native->sun.strength = 0;
    native->sun_color = (EngineColor){{1, 1, 1}, 1};
    table_reset(table, native);
    json_t *parameters = spelling_unify(reader, table, json);
    for (const char *const *name = ENGINE_OWN_FIELDS; *name; name++) {
        json_object_del(parameters, *name);
    }
    bool read = parameters && table_read(reader, table, parameters, native) &&
                check_mode_is_chosen(reader, table, parameters, native);
    json_decref(parameters);
    if (!read) {
        spelling_restore(table, json, reader->error);
    }
    return read;
}

static bool read_own_fields(Reader *reader, const json_t *json, FogLayer *layer) {
    for (const char *const *name = ENGINE_OWN_FIELDS; *name; name++) {
        if (!field_read(reader, table_field(&FOG_LAYER_TABLE, *name), json, layer)) {
            return false;
        }
    }
    return true;
}

bool engine_read(Reader *reader, const json_t *json, FogLayer *layers, size_t *count) {
    const Table *table = engine_table(reader, json_object_get(json, "engine"));
    Native *native = ARENA_NEW(reader->arena, Native, 1);
    if (!table || !translate(reader, table, json, native) ||
        !read_own_fields(reader, json, &native->layer) ||
        !read_own_fields(reader, json, &native->second) ||
        !read_own_fields(reader, json, &native->volumetric.layer)) {
        return false;
    }
    const Volumetric *volumetric = &native->volumetric;
    if (volumetric->enabled && native->layer.space == FOG_SPACE_SRGB) {
        return REFUSE_AT(reader, "space", "volumetric fog adds light, so its space is \"linear\"");
    }
    if (!native->disabled) {
        append_height_fog(reader->arena, native, &native->layer, layers, count);
    }
    if (!native->disabled && native->has_second) {
        append_height_fog(reader->arena, native, &native->second, layers, count);
    }
    if (volumetric->enabled && volumetric->has_own_layer) {
        append_medium(reader->arena, volumetric, &volumetric->layer, &layers[(*count)++]);
    }
    return true;
}

void engine_describe(json_t *forms, json_t *definitions) {
    for (const Engine *engine = ENGINES; engine < ENGINES + COUNT_OF(ENGINES); engine++) {
        json_array_append_new(forms, table_reference(engine->table, definitions));
        json_t *schema = json_object_get(definitions, engine->table->name);
        for (const char *const *name = ENGINE_OWN_FIELDS; *name; name++) {
            json_object_update_new(json_object_get(schema, "patternProperties"),
                                   json_pack("{s++ {ss+}}", "^", *name, "$", "$ref",
                                             "#/$defs/fog_layer/properties/", *name));
        }
    }
}
