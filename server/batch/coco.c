#include "batch/coco.h"

#include <limits.h>
#include <string.h>

#include "field/messages.h"
#include "field/types.h"
#include "json/owned.h"

static bool read_names(Reader *reader, const Field *field, const json_t *json, void *slot) {
    *(const json_t **)slot = arena_json(reader->arena, json_incref((json_t *)json));
    json_t *seen = arena_json(reader->arena, json_object());
    for (size_t i = 0; i < json_array_size(json); i++) {
        const char *name = json_string_value(json_array_get(json, i));
        if (name) {
            json_object_set_new(seen, name, json_true());
        }
    }
    return (json_array_size(json) && json_object_size(seen) == json_array_size(json)) ||
           REFUSE_VALUE(reader, field->name, "a list of one or more different names", json);
}

static json_t *describe_names(UNUSED const Field *field, UNUSED json_t *definitions) {
    return json_pack("{ss si sb s{ss}}", "type", "array", "minItems", 1, "uniqueItems", true,
                     "items", "type", "string");
}

static const FieldType NAMES_JSON = {"names", read_names, .describe = describe_names};

// clang-format off
#define AT(member) offsetof(CocoOptions, member)

static const Field ROWS[] = {
    {"categories", &NAMES_JSON, AT(categories), .unset = "every object's name",
     .help = "The names of the objects to label. Their order gives the category ids, from 1."},
    {"min_transmittance", &NUMBER_FIELD, AT(min_transmittance), FRACTION,
     .help = "Leaves out an object whose mean transmittance is lower."},
    {"min_pixels", &INTEGER_FIELD, AT(min_pixels), .initial = {1}, RANGE(1, INT_MAX),
     .help = "Leaves out an object that shows in fewer pixels."},
    {"masks", &BOOLEAN_FIELD, AT(masks), .initial = {true},
     .help = "Gives each object's mask as well as its box."},
};
// clang-format on

const Table COCO_TABLE = {"coco", "COCO labels", "Each copy of a named object is one annotation.",
                          TABLE_OF(CocoOptions, ROWS)};

// The members of a JSON list as text, which takes a tenth of the memory of their values.
typedef struct Entries {
    LIST_OF(char) text;
    json_int_t count;
} Entries;

struct Coco {
    const CocoOptions *options;
    Arena *arena;
    json_t *category_ids; // by name
    Entries images, annotations;
};

static void add_text(Coco *coco, Entries *entries, const char *text, size_t length) {
    size_t start = entries->text.count;
    LIST_RESIZE(coco->arena, &entries->text, start + length);
    memcpy(entries->text.items + start, text, length);
}

static void add_entry(Coco *coco, Entries *entries, json_t *entry) {
    const char *separator = entries->count++ ? ",\n" : "\n";
    char *text = memory_require(json_dumps(entry, JSON_COMPACT | JSON_REAL_PRECISION(6)));
    add_text(coco, entries, separator, strlen(separator));
    add_text(coco, entries, text, strlen(text));
    free(text);
    json_decref(entry);
}

static void add_category(Coco *coco, const json_t *name) {
    json_t *ids = coco->category_ids;
    if (json_is_string(name) && !json_object_get(ids, json_string_value(name))) {
        json_object_set_new(ids, json_string_value(name),
                            json_integer((json_int_t)json_object_size(ids) + 1));
    }
}

Coco *coco_create(const CocoOptions *options, Arena *arena) {
    Coco *coco = ARENA_NEW(arena, Coco, 1);
    *coco = (Coco){options, arena, .category_ids = arena_json(arena, json_object())};
    for (size_t i = 0; i < json_array_size(options->categories); i++) {
        add_category(coco, json_array_get(options->categories, i));
    }
    const char *start = "{\"info\": {\"description\": \"Rendered by Brume " BRUME_VERSION "\"},\n"
                        "\"licenses\": [],\n\"annotations\": [";
    add_text(coco, &coco->annotations, start, strlen(start));
    return coco;
}

static void add_annotation(Coco *coco, json_t *instance) {
    const char *name = NULL;
    json_int_t number = 0, pixels = 0, left = 0, top = 0, right = 0, bottom = 0;
    double transmittance = 0;
    // A copy with no name has no category.
    if (json_unpack(instance, "{ss sI sI s[IIII] sF}", "name", &name, "instance", &number, "pixels",
                    &pixels, "box", &left, &top, &right, &bottom, "mean_transmittance",
                    &transmittance) != 0) {
        return;
    }
    json_t *category = json_object_get(coco->category_ids, name);
    if (!category || pixels < coco->options->min_pixels || left < 0 || top < 0 || right < left ||
        bottom < top || transmittance < coco->options->min_transmittance) {
        return;
    }
    add_entry(coco, &coco->annotations,
              json_pack("{sI sI sO s[IIII] sI si sI sf sO*}", "id", coco->annotations.count + 1,
                        "image_id", coco->images.count, "category_id", category, "bbox", left, top,
                        right - left, bottom - top, "area", pixels, "iscrowd", 0, "instance",
                        number, "transmittance", transmittance, "segmentation",
                        json_object_get(instance, "segmentation")));
}

bool coco_add(Coco *coco, const char *file, Bytes report, Error *error) {
    json_t *json = json_loadb((const char *)report.data, report.size, 0, NULL);
    json_t *objects = NULL, *instances = NULL, *entry = NULL;
    int width = 0, height = 0;
    size_t index = 0;
    bool sound = json_unpack(json, "{si si so so}", "width", &width, "height", &height, "objects",
                             &objects, "instances", &instances) == 0;
    if (sound) {
        add_entry(coco, &coco->images,
                  json_pack("{sI ss si si}", "id", coco->images.count + 1, "file_name", file,
                            "width", width, "height", height));
        json_array_foreach(coco->options->categories ? NULL : objects, index, entry) {
            add_category(coco, json_object_get(entry, "name"));
        }
        json_array_foreach(instances, index, entry) {
            add_annotation(coco, entry);
        }
    }
    json_decref(json);
    return sound || FAIL(error, ERROR_INTERNAL, "the renderer sent a malformed report");
}

size_t coco_bytes(const Coco *coco) {
    return coco->annotations.text.count + coco->images.text.count;
}

static void add_list(Coco *coco, const char *key, const Entries *entries) {
    const char *start = arena_printf(coco->arena, "\n],\n\"%s\": [", key);
    add_text(coco, &coco->annotations, start, strlen(start));
    if (entries->count) {
        add_text(coco, &coco->annotations, entries->text.items, entries->text.count);
    }
}

// The annotations are most of the file, so the rest is added to their text.
Bytes coco_finish(Coco *coco) {
    Entries categories = {0};
    const char *name = NULL;
    json_t *id = NULL;
    json_object_foreach(coco->category_ids, name, id) {
        add_entry(coco, &categories, json_pack("{sO ss}", "id", id, "name", name));
    }
    add_list(coco, "images", &coco->images);
    add_list(coco, "categories", &categories);
    add_text(coco, &coco->annotations, "\n]}\n", strlen("\n]}\n"));
    return (Bytes){(const uint8_t *)coco->annotations.text.items, coco->annotations.text.count};
}
