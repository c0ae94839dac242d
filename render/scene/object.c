#include "scene/tables.h"

bool placement_check(Reader *reader, const Placement *placement) {
    Vec3 scale = placement->scale;
    return lesser(fabs(scale.x), lesser(fabs(scale.y), fabs(scale.z))) >= 1 / FIELD_LARGEST ||
           REFUSE_AT(reader, "scale",
                     "\"scale\" cannot be zero along any axis; give a small size such as 0.001");
}

static bool check_instance(Reader *reader, UNUSED const json_t *json, void *value) {
    return placement_check(reader, value);
}

// clang-format off
static const Field PLACEMENT_FIELDS[] = {PLACEMENT_ROWS(0, .advanced = false)};

static const Table PLACEMENT_TABLE = {
    "placement", "Instance", "One copy: the object as placed, then placed again by these.",
    TABLE_OF(Placement, PLACEMENT_FIELDS), .check = check_instance};

#define AT(member) offsetof(Object, member)

static const Field OBJECT_ROWS[] = {
    {"name", &TEXT_FIELD, AT(name), .help = "Names the object in reports, and for `scatter.on`."},
    {"shape", &KEYWORD_FIELD, AT(shape), .synonyms = WORDS("type", "geometry"),
     .keywords = WORDS("box", "sphere", "cylinder", "cone", "plane", "torus"),
     .mistakes = WORDS("cube", "box"),
     .help = "Each fills the unit cube around the origin, with its axis along Y. A plane lies in "
             "XZ."},
    {"tube", &NUMBER_FIELD, AT(tube), .initial = {0.25}, RANGE(0, 0.5), .above_min = true,
     SLIDER(0.01, 0.5), WHEN("shape", BIT(SHAPE_TORUS)),
     .help = "Width of the torus's tube, as a share of the whole."},
    {"mesh", &OPTIONAL_FIELD, AT(mesh), .table = &MESH_TABLE, .excludes = WORDS("shape"),
     .help = "Triangles that are listed in the scene itself."},
    {"model", &FILE_FIELD, AT(model.file), .excludes = WORDS("shape", "mesh"),
     .help = "A model file, or a ZIP of one with its files.",
     .synonyms = WORDS("file", "url", "src", "path")},
    {"entry", &TEXT_FIELD, AT(model.entry), .needs = "model",
     .help = "Which model, in a ZIP that has several."},
    {"up_axis", &KEYWORD_FIELD, AT(model.up_axis), .keywords = WORDS("y", "z", "x", "auto"),
     .initial = {UP_AXIS_AUTO}, .needs = "model", .idle_at_zero = true,
     .help = "The axis that is up in the model's file. `auto` is the one that the file names, or "
             "else `y`."},
    {"animation", &NAME_OR_INDEX_FIELD, AT(model.animation), .unset = "the rest pose",
     .needs = "model", .help = "Name or index of the animation that poses the model."},
    {"animation_time", &NUMBER_FIELD, AT(model.animation_time), .unit = "s", SLIDER(0, 10),
     .unset = "the scene's `time`, looped", .needs = "animation",
     .help = "The moment in that animation."},
    {"variant", &NAME_OR_INDEX_FIELD, AT(model.variant), .unset = "the file's own materials",
     .needs = "model", .synonyms = WORDS("material_variant"),
     .help = "Name or index of one of a glTF model's material variants."},
    {"model_lights", &BOOLEAN_FIELD, AT(model.model_lights), .needs = "model",
     .help = "Adds the lights in the model's file."},
    {"terrain", &OPTIONAL_FIELD, AT(terrain), .table = &TERRAIN_TABLE,
     .excludes = WORDS("shape", "mesh", "model"), .help = "Hills, from noise or a height map."},
    {"children", &LIST_FIELD, AT(children), .table = &OBJECT_TABLE, .synonyms = WORDS("objects"),
     .excludes = WORDS("shape", "mesh", "model", "terrain"),
     .help = "Makes this a group, which places its children and lends them its material."},
    PLACEMENT_ROWS(AT(placement), .advanced = false),
    {"material", &GROUP_FIELD, AT(material), .table = &MATERIAL_TABLE, .help = "Its surface."},
    {"instances", &LIST_FIELD, AT(instances), .table = &PLACEMENT_TABLE,
     .help = "Draws a copy at each of these places."},
    {"scatter", &OPTIONAL_FIELD, AT(scatter), .table = &SCATTER_TABLE,
     .excludes = WORDS("instances"), .help = "Draws copies at random places."},
    {"fog", &BOOLEAN_FIELD, AT(fog), .initial = {true},
     .help = "`false` keeps the object and its children clear of fog."},
    {"cast_shadow", &BOOLEAN_FIELD, AT(cast_shadow), .initial = {true},
     .help = "Whether it casts shadows, from the lights that have `shadows`."},
};
// clang-format on

static ObjectKind kind_of(const Object *object, const json_t *json) {
    if (object->mesh) {
        return OBJECT_MESH;
    }
    if (object->model.file) {
        return OBJECT_MODEL;
    }
    if (object->terrain) {
        return OBJECT_TERRAIN;
    }
    return object->children.items && !is_given(json, "shape") ? OBJECT_GROUP : OBJECT_SHAPE;
}

static bool check_object(Reader *reader, const json_t *json, void *value) {
    Object *object = value;
    object->kind = kind_of(object, json);
    if (object->scatter) {
        object->instances.items = NULL; // an empty list would leave no copies
    }
    // A plane has no thickness, so [w, 0, d] is the same plane as [w, 1, d].
    if (object->shape == SHAPE_PLANE && object->placement.scale.y == 0) {
        object->placement.scale.y = 1;
    }
    return placement_check(reader, &object->placement);
}

const Table OBJECT_TABLE = {
    "object", "Object",
    "A shape, mesh, model, terrain or group. It is scaled, then rotated, then moved.",
    TABLE_OF(Object, OBJECT_ROWS), .check = check_object};
