#include "scene/fog_presets.h"

#include "scene/tables.h"

typedef struct Preset {
    const char *name, *help, *layer;
} Preset;

// clang-format off
#define JSON(...) #__VA_ARGS__

static const Preset PRESETS[] = {
    {"haze", "Distant hills turn blue.",
     JSON({"mode": "height", "visibility": 2000, "falloff": 0.002, "color": "#c3d2e4",
           "extinction": [0.7, 1, 1.45]})},
    {"mist", "A thin veil that lies low.",
     JSON({"mode": "height", "visibility": 200, "falloff": 0.06, "color": "#e3e8ee"})},
    {"light_fog", "Even fog that hides what is 500 m away.",
     JSON({"mode": "exp", "visibility": 500, "color": "#dfe4ea"})},
    {"fog", "Even fog that hides what is 150 m away.",
     JSON({"mode": "exp", "visibility": 150, "color": "#dadfe4"})},
    {"dense_fog", "Even fog that hides what is 40 m away.",
     JSON({"mode": "exp", "visibility": 40, "color": "#d2d6da"})},
    {"ground_fog", "Drifting banks, three metres deep.",
     JSON({"mode": "ground", "density": 0.05, "bottom": 0.5, "top": 3, "color": "#e8ecf0",
           "noise": {"scale": 9, "strength": 0.8, "wind": [0.6, 0, 0.2]}})},
    {"dry_ice", "A thick, rolling carpet, knee deep.",
     JSON({"mode": "ground", "density": 1.6, "bottom": 0.1, "top": 0.7, "color": "#f4f6f9",
           "noise": {"scale": 1.2, "strength": 0.9, "wind": [0.25, 0, 0.1]}})},
    {"smog", "Brown air over a city.",
     JSON({"mode": "height", "visibility": 300, "falloff": 0.012, "color": "#bcae94",
           "extinction": [0.85, 1, 1.25]})},
    {"smoke", "Dark, uneven and rising.",
     JSON({"mode": "height", "visibility": 40, "falloff": 0.08, "color": "#5c5a58",
           "noise": {"scale": 6, "strength": 0.9, "wind": [0.5, 0.8, 0]}})},
    {"sandstorm", "Ochre dust in a strong wind.",
     JSON({"mode": "height", "visibility": 60, "falloff": 0.02, "color": "#c9a066",
           "noise": {"scale": 25, "strength": 0.6, "wind": [12, 0, 3]}})},
    {"underwater", "Clear sea water, in which red fades first.",
     JSON({"mode": "exp", "visibility": 60, "color": "#14647e", "extinction": [3, 1, 0.8]})},
    {"droplets", "Real fog: water droplets, lit by the scene's lights.",
     JSON({"mode": "exp", "visibility": 80,
           "scattering": {"albedo": 0.99, "anisotropy": 0.85, "multiple": true}})},
    {"cloud", "A puff of cloud, ten metres across, that shades itself.",
     JSON({"mode": "volume", "shape": "sphere", "position": [0, 5, 0], "scale": [10, 6, 8],
           "softness": 1, "density": 2.2, "noise": {"scale": 1.6, "strength": 1, "octaves": 2},
           "scattering": {"albedo": 0.999, "anisotropy": 0.7, "multiple": true}})},
};
// clang-format on

static void list_names(const char **names) {
    for (size_t i = 0; i < COUNT_OF(PRESETS); i++) {
        names[i] = PRESETS[i].name;
    }
    names[COUNT_OF(PRESETS)] = NULL;
}

static json_t *load(const Preset *preset) {
    return memory_require(json_loads(preset->layer, 0, NULL));
}

// Drops what the overrides rule out: the other way to give density, and other modes' fields.
static void drop_overridden(Reader *reader, json_t *layer, const json_t *overrides) {
    json_object_del(layer, is_given(overrides, "density") ? "visibility" : "");
    json_object_del(layer, is_given(overrides, "visibility") ? "density" : "");
    FogLayer chosen = {0};
    // A wrong mode is reported when the whole layer is read.
    Reader quiet = {reader->limits, reader->arena, .error = &(Error){0}};
    if (!is_given(overrides, "mode") ||
        !keyword_read(&quiet, table_field(&FOG_LAYER_TABLE, "mode"),
                      json_object_get(overrides, "mode"), &chosen.mode)) {
        return;
    }
    for (size_t i = 0; i < FOG_LAYER_TABLE.count; i++) {
        if (!field_applies(&FOG_LAYER_TABLE, &FOG_LAYER_TABLE.fields[i], &chosen)) {
            json_object_del(layer, FOG_LAYER_TABLE.fields[i].name);
        }
    }
}

json_t *fog_preset_expand(Reader *reader, const json_t *name, const json_t *overrides) {
    const char *names[COUNT_OF(PRESETS) + 1];
    list_names(names);
    int index = 0;
    if (!keyword_read(reader, &(Field){.name = "preset", .keywords = names}, name, &index)) {
        return NULL;
    }
    json_t *layer = load(&PRESETS[index]);
    if (overrides) {
        drop_overridden(reader, layer, overrides);
        json_object_update_recursive(layer, (json_t *)overrides);
    }
    return layer;
}

// By now the preset's fields are in the layer.
static bool preset_read(UNUSED Reader *reader, UNUSED const Field *field, UNUSED const json_t *json,
                        UNUSED void *slot) {
    return true;
}

static json_t *preset_describe(UNUSED const Field *field, json_t *definitions) {
    const char *names[COUNT_OF(PRESETS) + 1];
    list_names(names);
    json_t *presets = json_object();
    for (const Preset *preset = PRESETS; preset < PRESETS + COUNT_OF(PRESETS); preset++) {
        json_object_set_new(
            presets, preset->name,
            json_pack("{ss so}", "description", preset->help, "layer", load(preset)));
    }
    json_t *schema = keyword_describe(&(Field){.keywords = names}, definitions);
    json_object_set_new(schema, "x-presets", presets);
    return schema;
}

const FieldType FOG_PRESET_FIELD = {"keyword", preset_read, .describe = preset_describe};
