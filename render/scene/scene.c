#include "scene/scene.h"

#include "field/json_text.h"
#include "field/schema.h"
#include "field/walk.h"
#include "scene/random_fog.h"
#include "scene/tables.h"

#define DAYLIGHT                                                                                   \
    "[{\"type\": \"environment\"},"                                                                \
    " {\"type\": \"directional\", \"color\": \"#fff4e5\", \"intensity\": 2.2, \"direction\": "     \
    "[0.5, -1.6, -1.1]}]"

// The sun is weak, and is there for highlights and for fog that needs one.
#define STUDIO                                                                                     \
    "[{\"type\": \"environment\", \"studio\": true},"                                              \
    " {\"type\": \"directional\", \"intensity\": 0.8, \"direction\": [0.45, -0.55, -0.7]}]"

// clang-format off
static const Field CONTACT_SHADOW_ROWS[] = {
    {"opacity", &NUMBER_FIELD, offsetof(ContactShadow, opacity), .initial = {0.8}, FRACTION,
     .help = "How dark it is where an object touches the floor.", .synonyms = WORDS("intensity")},
    {"softness", &NUMBER_FIELD, offsetof(ContactShadow, softness), .initial = {0.5}, FRACTION,
     .help = "How much it is blurred."},
};

static const Table CONTACT_SHADOW_TABLE = {
    "contact_shadow", "Contact shadow",
    "A soft shadow on an unseen floor under the objects. It shows in no data channel.",
    TABLE_OF(ContactShadow, CONTACT_SHADOW_ROWS)};

#define AT(member) offsetof(Scene, member)

static const Field SCENE_ROWS[] = {
    {"output", &GROUP_FIELD, AT(output), .table = &OUTPUT_TABLE,
     .help = "Size, file type and channel."},
    {"camera", &GROUP_FIELD, AT(camera), .table = &CAMERA_TABLE, .help = "The point of view."},
    {"background", &BACKGROUND_FIELD, AT(background), .table = &BACKGROUND_TABLE,
     .help = "A colour, `transparent`, `sky`, or an object.", .synonyms = WORDS("sky")},
    {"lights", &LIST_FIELD, AT(lights), .table = &LIGHT_TABLE, .max = MAX_LIGHTS,
     .unset = "daylight, or a studio for a lone model", .help = "What lights the scene."},
    {"objects", &LIST_FIELD, AT(objects), .table = &OBJECT_TABLE, .help = "What is in it.",
     .synonyms = WORDS("shapes", "meshes", "models")},
    {"contact_shadow", &OPTIONAL_FIELD, AT(contact_shadow), .table = &CONTACT_SHADOW_TABLE,
     .help = "A soft shadow under the objects, as in a product picture."},
    {"photo", &OPTIONAL_FIELD, AT(photo), .table = &PHOTO_TABLE,
     .excludes = WORDS("objects"), .help = "A photo to put fog into."},
    {"fog", &FOG_FIELD, AT(fog), .table = &FOG_LAYER_TABLE, .unset = "no fog",
     .help = "A layer, a preset's name, an engine's fog, or a list of these."},
    {"time", &NUMBER_FIELD, AT(time), .unit = "s", SLIDER(0, 60),
     .help = "The moment shown, for wind and animations."},
    {"seed", &INTEGER_FIELD, AT(seed), SEED, .advanced = true,
     .help = "With the scene's `name`, picks the draw from the ranges and choices in `fog`."},
    {"quality", &GROUP_FIELD, AT(quality), .table = &QUALITY_TABLE, .advanced = true,
     .help = "How finely it is drawn."},
};
// clang-format on

bool order_check(Reader *reader, const json_t *json, const char *low_key, double low,
                 const char *high_key, double high) {
    bool reversed = low >= high; // false if either is unset
    return !reversed || REFUSE_AT(reader, is_given(json, high_key) ? high_key : low_key,
                                  "\"%s\" (%.12g%s) must be less than \"%s\" (%.12g%s)", low_key,
                                  low, is_given(json, low_key) ? "" : " by default", high_key, high,
                                  is_given(json, high_key) ? "" : " by default");
}

static bool check_with_photo(Reader *reader, const json_t *json, Scene *scene) {
    const json_t *output = json_object_get(json, "output");
    scene->output.width *= is_given(output, "width");
    scene->output.height *= is_given(output, "height");
    memset(&scene->background, 0, sizeof scene->background); // the photo hides it
    table_reset(&BACKGROUND_TABLE, &scene->background);
    if (scene->output.channel >= CHANNEL_NORMAL && scene->output.channel <= CHANNEL_INSTANCE) {
        return REFUSE_AT(reader, "output/channel", "a photo has no normals or object ids");
    }
    if (scene->photo->fit && scene->output.format != FORMAT_JSON) {
        return REFUSE_AT(
            reader, "output/format",
            "the fog that \"fit\" finds comes in the report; set the format to \"json\"");
    }
    const Camera *camera = &scene->camera;
    if (camera->projection == PROJECTION_ORTHOGRAPHIC || camera->from_model) {
        return REFUSE_AT(reader, camera->from_model ? "camera/from_model" : "camera/projection",
                         "a photo's camera is a perspective one, given by \"intrinsics\" or "
                         "\"fov\"");
    }
    const json_t *photo = json_object_get(json, "photo");
    const char *key = is_given(photo, "camera_height") ? "camera_height" : "camera_pitch";
    if (is_given(photo, key) && (camera->pose || !isnan(camera->position.x))) {
        return REFUSE_AT(reader, arena_printf(reader->arena, "photo/%s", key),
                         "\"%s\" does not apply when the camera has a \"position\" or \"pose\"",
                         key);
    }
    return true;
}

static bool check_picture(Reader *reader, const Scene *scene) {
    const Output *output = &scene->output;
    size_t pixels = (size_t)output->width * (size_t)output->height;
    if (pixels > reader->limits->pixels) {
        return REFUSE_AT(reader, "output/width", "%d × %d is %zu pixels, and the limit is %zu",
                         output->width, output->height, pixels, reader->limits->pixels);
    }
    if (output->channel == CHANNEL_DEPTH_SOURCE) {
        return REFUSE_AT(reader, "output/channel",
                         "\"depth_source\" is for a photo; a scene's depth is all exact");
    }
    if (fog_forward(&scene->fog)) {
        return REFUSE_AT(reader, "fog",
                         "\"forward_scattering\" is for a photo; in a scene, lamps glow in a layer "
                         "that has \"lamps\" or \"scattering\"");
    }
    if (output->format == FORMAT_JPEG && scene->background.type == BACKGROUND_TRANSPARENT) {
        return REFUSE_AT(reader, "output/format",
                         "a JPEG cannot be transparent; use \"png\" or \"webp\", or give the "
                         "background a colour");
    }
    return true;
}

// A sky or a panorama behind it would belie a studio.
static bool is_lone_model(const Scene *scene) {
    const Object *object = scene->objects.count == 1 ? scene->objects.items : NULL;
    return object && object->kind == OBJECT_MODEL && !object->scatter && !object->instances.items &&
           (scene->background.type == BACKGROUND_COLOR ||
            scene->background.type == BACKGROUND_TRANSPARENT);
}

static bool read_default_lights(Reader *reader, Scene *scene) {
    json_t *json = memory_require(json_loads(is_lone_model(scene) ? STUDIO : DAYLIGHT, 0, NULL));
    bool read = LIST_FIELD.read(reader, &(Field){.table = &LIGHT_TABLE}, json, &scene->lights);
    json_decref(json);
    return read;
}

static bool check_scene(Reader *reader, const json_t *json, void *value) {
    Scene *scene = value;
    scene->default_lights = !scene->lights.items;
    return (scene->default_lights ? read_default_lights(reader, scene)
                                  : lights_check(reader, &scene->lights)) &&
           (scene->photo ? check_with_photo(reader, json, scene) : check_picture(reader, scene)) &&
           objects_check(reader, &scene->objects);
}

static const Table SCENE_TABLE = {"scene", "Scene",
                                  "Metres and degrees; right-handed, with +Y up. Colours are sRGB.",
                                  TABLE_OF(Scene, SCENE_ROWS), .check = check_scene};

const Scene *scene_read(const json_t *json, const Limits *limits, Arena *arena, Error *error) {
    Scene *scene = ARENA_NEW(arena, Scene, 1);
    table_reset(&SCENE_TABLE, scene);
    Reader reader = {limits, arena, .error = error};
    if (!fog_is_random(json_object_get(json, "fog"))) {
        return table_read(&reader, &SCENE_TABLE, json, scene) ? scene : NULL;
    }
    json_t *drawn = json_copy((json_t *)json);
    bool read = json_object_set_new(drawn, "fog", random_fog_read(&reader, json)) == 0 &&
                table_read(&reader, &SCENE_TABLE, drawn, scene);
    json_decref(drawn);
    return read ? scene : NULL;
}

const Scene *scene_parse(Bytes text, const Limits *limits, Arena *arena, Error *error) {
    json_t *json = json_text_parse(text, limits, error);
    const Scene *scene = json ? scene_read(json, limits, arena, error) : NULL;
    json_decref(json);
    return scene;
}

const Scene *scene_with_objects(const Scene *scene, const Objects *objects, const Limits *limits,
                                Arena *arena, Error *error) {
    Scene *whole = arena_copy(arena, scene, sizeof *scene);
    whole->objects = *objects;
    Reader reader = {limits, arena, .error = error};
    return !whole->default_lights || read_default_lights(&reader, whole) ? whole : NULL;
}

Bytes scene_pack(const Scene *scene, Arena *arena) {
    return table_pack(&SCENE_TABLE, scene, arena);
}

const Scene *scene_unpack(void *packed) {
    table_unpack(&SCENE_TABLE, packed);
    return packed;
}

bool scene_visit_files(const Scene *scene,
                       bool (*visit)(void *context, const char *name, Error *error), void *context,
                       Error *error) {
    return table_visit_files(&SCENE_TABLE, scene, visit, context, error);
}

json_t *scene_schema(void) {
    json_t *schema = json_pack("{ss}", "$schema", "https://json-schema.org/draft/2020-12/schema");
    json_t *definitions = json_object();
    json_object_update_new(schema, table_schema(&SCENE_TABLE, definitions));
    json_t *lights = json_object_get(json_object_get(schema, "properties"), "lights");
    json_object_set_new(lights, "default", json_loads(DAYLIGHT, 0, NULL));
    json_object_set_new(lights, "x-studio", json_loads(STUDIO, 0, NULL));
    json_t *fog = json_object_get(json_object_get(schema, "properties"), "fog");
    json_array_append_new(json_object_get(fog, "anyOf"), random_fog_describe(definitions));
    json_object_set_new(schema, "$defs", definitions);
    return schema;
}
