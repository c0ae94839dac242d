// The fog of Godot 4's Environment.
#include "scene/engines/native.h"

enum { MODE_EXPONENTIAL, MODE_DEPTH };

// clang-format off
#define DEPTH USED_BY("fog_mode", BIT(MODE_DEPTH))

static const Field ROWS[] = {
    ENGINE_ROW("godot"),
    {"fog_mode", &CONSTANT_FIELD, AT(mode), .codes = CODES(0, 1), .help = "The formula.",
     .keywords = WORDS("FOG_MODE_EXPONENTIAL", "FOG_MODE_DEPTH")},
    {"fog_light_color", &SRGB_RGBA_FIELD, AT(fog_color), .initial = {0.518, 0.553, 0.608},
     .help = "Colour of the fog."},
    {"fog_light_energy", &NUMBER_FIELD, AT(layer.brightness), .initial = {1}, NOT_NEGATIVE,
     SLIDER(0, 16), .help = "Multiplies the colour."},
    {"fog_density", &NUMBER_FIELD, AT(layer.density), .initial = {0.01}, DENSITY,
     .help = "How fast it thickens. In depth mode it is the greatest opacity, and 1 by default."},
    {"fog_sun_scatter", &NUMBER_FIELD, AT(sun.strength), NOT_NEGATIVE, SLIDER(0, 1),
     .help = "Strength of the glow around the sun."},
    {"fog_sky_affect", &NUMBER_FIELD, AT(layer.sky), .initial = {1}, FRACTION,
     .help = "How much of the sky the fog hides."},
    {"fog_height", &NUMBER_FIELD, AT(pool.height), .unit = "m", SLIDER(-50, 50),
     .help = "Height at which the height fog begins."},
    {"fog_height_density", &NUMBER_FIELD, AT(pool.density), .unit = "1/m", SLIDER(-2, 2),
     .help = "How fast that thickens downwards; if negative, upwards."},
    {"fog_depth_begin", &NUMBER_FIELD, AT(layer.start), .initial = {10}, METRES, DEPTH,
     .help = "Distance at which it begins."},
    {"fog_depth_end", &NUMBER_FIELD, AT(layer.end), .initial = {100}, METRES, DEPTH,
     .help = "Distance at which it is thickest; 0 stands for `far`."},
    {"far", &NUMBER_FIELD, AT(far_plane), .initial = {4000}, POSITIVE, .unit = "m", DEPTH,
     LOG_SLIDER(10, 10000), .help = "The Camera3D's far plane.", .advanced = true,
     .synonyms = WORDS("camera_far")},
    {"fog_depth_curve", &NUMBER_FIELD, AT(layer.curve), .initial = {1}, POSITIVE, DEPTH,
     LOG_SLIDER(0.1, 10), .help = "Raises the opacity to this power."},
    ENABLED_ROW("fog_enabled"),
    ABSENT_ROW("fog_aerial_perspective"),
    VOLUMETRIC_ROW("volumetric_fog_enabled"),
    {"volumetric_fog_density", &NUMBER_FIELD, AT(volumetric.layer.density), .initial = {0.05},
     DENSITY, .help = "Extinction of the volumetric fog.", .advanced = true},
    ALBEDO_ROW("volumetric_fog_albedo", &SRGB_RGBA_FIELD),
    ANISOTROPY_ROW("volumetric_fog_anisotropy", 0.2),
    {"volumetric_fog_length", &NUMBER_FIELD, AT(volumetric.distance), .initial = {64}, POSITIVE,
     .unit = "m", SLIDER(1, 1000), .help = "The depth at which it ends.", .advanced = true},
    {"volumetric_fog_ambient_inject", &NUMBER_FIELD, AT(volumetric.scattering.ambient),
     NOT_NEGATIVE, SLIDER(0, 16), .help = "Multiplies ambient light in it.", .advanced = true},
    {"volumetric_fog_sky_affect", &NUMBER_FIELD, AT(volumetric.layer.sky), .initial = {1}, FRACTION,
     .help = "How much of it applies to the sky.", .advanced = true},
};
// clang-format on

static const double LEAST_HEIGHT_DENSITY = 0.0001; // Godot leaves out anything less
static const double LEAST_DEPTH_RANGE = 0.001;     // Godot moves the beginning to keep this

// Godot hides `fog_sky_affect` of the sky, however thin the fog. What the first layer leaves
// undone comes from one that lies beyond every surface.
static void complete_sky(Native *native) {
    const FogLayer *first = &native->layer;
    double reached = first->mode == FOG_EXP ? first->density > 0 : first->opacity;
    native->has_second = reached < 1 && first->sky > 0;
    if (native->has_second) {
        FogLayer *second = &native->second;
        second->mode = FOG_LINEAR;
        second->start = FIELD_LARGEST / 2;
        second->end = FIELD_LARGEST;
        second->brightness = first->brightness;
        second->sky = 1 - (1 - first->sky) / (1 - reached * first->sky);
    }
}

static bool translate_depth(Reader *reader, const json_t *json, Native *native) {
    FogLayer *layer = &native->layer;
    layer->opacity = is_given(json, "fog_density") ? layer->density : 1;
    if (layer->opacity > 1) {
        return REFUSE_AT(reader, "fog_density", "in depth mode \"fog_density\" is at most 1");
    }
    layer->end = layer->end > 0 ? layer->end : native->far_plane;
    layer->start = lesser(layer->start, layer->end - LEAST_DEPTH_RANGE);
    return true;
}

static bool translate(Reader *reader, const json_t *json, void *value) {
    Native *native = value;
    FogLayer *layer = &native->layer;
    if (native->mode == MODE_EXPONENTIAL) {
        layer->mode = FOG_EXP;
        layer->curve = 1;
    } else if (!translate_depth(reader, json, native)) {
        return false;
    }
    layer->pool = fabs(native->pool.density) >= LEAST_HEIGHT_DENSITY ? &native->pool : NULL;
    complete_sky(native);
    native->volumetric.has_own_layer = true;
    native->volumetric.layer.mode = FOG_EXP;
    native->volumetric.layer.distance = FOG_DISTANCE_PLANAR;
    // Godot's two fogs have a switch each.
    native->disabled |= native->volumetric.enabled && !is_given(json, "fog_enabled");
    return true;
}

const Table GODOT_TABLE = {"engine_godot", "Godot 4", "`Environment`.", TABLE_OF(Native, ROWS),
                           .check = translate};
