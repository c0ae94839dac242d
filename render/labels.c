#include "labels.h"

// The pixels of an object, with those of everything inside it.
typedef struct Label {
    size_t pixels;
    double transmittance; // summed
    Bounds box;
    // Of a copy only.
    size_t parent;               // the number of the copy around it; 0: none
    LIST_OF(uint32_t) crossings; // where its mask begins and ends, counting down each column
} Label;

// Pixels of one copy, below one another.
typedef struct Run {
    size_t number;
    int x, top, bottom;
    double transmittance;
} Run;

typedef struct Labeller {
    const World *world;
    int width, height;
    bool with_masks;
    Arena arena;
    Label *labels; // by number
} Labeller;

bool labels_need_pixels(const World *world) {
    for (size_t i = 0; i < world->copies.count; i++) {
        if (world->copies.items[i].is_labelled) {
            return true;
        }
    }
    return false;
}

static void find_parents(const Labeller *labeller) {
    const ObjectCopy *copies = labeller->world->copies.items;
    for (size_t number = 2; number <= labeller->world->copies.count; number++) {
        size_t parent = number - 1;
        while (parent && parent + copies[parent - 1].descendants < number) {
            parent = labeller->labels[parent].parent;
        }
        labeller->labels[number].parent = parent;
    }
}

static void add_pixels(Label *sum, const Label *more) {
    if (more->pixels) {
        sum->box = sum->pixels ? bounds_join(sum->box, more->box) : more->box;
        sum->pixels += more->pixels;
        sum->transmittance += more->transmittance;
    }
}

static void add_run(Labeller *labeller, const Run *run) {
    Label pixels = {(size_t)(run->bottom - run->top), run->transmittance,
                    .box = {{run->x, run->top, 0}, {run->x + 1, run->bottom, 0}}};
    uint32_t start = (uint32_t)run->x * (uint32_t)labeller->height + (uint32_t)run->top;
    for (size_t number = run->number; number; number = labeller->labels[number].parent) {
        Label *label = &labeller->labels[number];
        add_pixels(label, &pixels);
        if (!labeller->with_masks) {
            continue;
        }
        size_t count = label->crossings.count;
        if (count && label->crossings.items[count - 1] == start) {
            label->crossings.count--;
        } else {
            *LIST_PUSH(&labeller->arena, &label->crossings) = start;
        }
        *LIST_PUSH(&labeller->arena, &label->crossings) = start + (uint32_t)pixels.pixels;
    }
}

// Column by column, as COCO's masks run.
static void scan(Labeller *labeller, const Image *numbers, const Image *transmittance) {
    size_t channels = (size_t)transmittance->channels;
    for (int x = 0; x < numbers->width; x++) {
        Run run = {.x = x};
        for (int y = 0; y < numbers->height; y++, run.bottom++) {
            size_t index = (size_t)y * (size_t)numbers->width + (size_t)x;
            size_t number = (size_t)image_sample(numbers, index);
            if (number != run.number) {
                add_run(labeller, &run);
                run = (Run){number, x, y, y, 0};
            }
            for (size_t channel = 0; number && channel < channels; channel++) {
                run.transmittance +=
                    image_sample(transmittance, index * channels + channel) / (double)channels;
            }
        }
        add_run(labeller, &run);
    }
}

// COCO's compressed run lengths. From the fourth on, each is the difference from the last of its
// kind, and a number is written five bits to a character, the lowest first.
static json_t *mask_json(Labeller *labeller, const Label *label) {
    enum { FIRST_CHARACTER = 48, CONTINUES = 0x20, SIGN = 0x10, MOST_CHARACTERS = 7 };
    const uint32_t *crossings = label->crossings.items;
    size_t count = label->crossings.count;
    long area = (long)labeller->width * labeller->height;
    char *text = ARENA_NEW(&labeller->arena, char, (count + 1) * MOST_CHARACTERS + 1), *out = text;
    long start = 0, last_lengths[2] = {0};
    for (size_t i = 0; start < area; i++) {
        long length = (i < count ? crossings[i] : area) - start;
        long value = length - (i > 2 ? last_lengths[i % 2] : 0);
        last_lengths[i % 2] = length;
        start += length;
        for (bool more = true; more;) {
            long bits = value & (CONTINUES - 1);
            value >>= 5;
            more = value != (bits & SIGN ? -1 : 0);
            *out++ = (char)(FIRST_CHARACTER + bits + (more ? CONTINUES : 0));
        }
    }
    return json_pack("{s[ii] ss}", "size", labeller->height, labeller->width, "counts", text);
}

static json_t *with_pixels(json_t *entry, const Label *label) {
    Vec3 low = label->box.min, high = label->box.max;
    bool seen = label->pixels;
    json_object_update_new(
        entry,
        json_pack("{sI so? so?}", "pixels", (json_int_t)label->pixels, "box",
                  seen ? json_pack("[iiii]", (int)low.x, (int)low.y, (int)high.x, (int)high.y)
                       : NULL,
                  "mean_transmittance",
                  seen ? json_real(label->transmittance / (double)label->pixels) : NULL));
    return entry;
}

static json_t *instances_json(Labeller *labeller) {
    json_t *instances = json_array();
    for (size_t number = 1; number <= labeller->world->copies.count; number++) {
        const ObjectCopy *copy = &labeller->world->copies.items[number - 1];
        const Label *label = &labeller->labels[number];
        if (!copy->is_labelled || !label->pixels) {
            continue;
        }
        json_t *entry = json_pack("{sI sI ss? so*}", "instance", (json_int_t)number, "id",
                                  (json_int_t)copy->id, "name", copy->name, "parent",
                                  label->parent ? json_integer((json_int_t)label->parent) : NULL);
        json_array_append_new(instances, with_pixels(entry, label));
        if (labeller->with_masks) {
            json_object_set_new(entry, "segmentation", mask_json(labeller, label));
        }
    }
    return instances;
}

static json_t *objects_json(Labeller *labeller) {
    const World *world = labeller->world;
    Label *by_id = ARENA_NEW(&labeller->arena, Label, world->object_count + 1);
    for (size_t i = 0; i < world->copies.count; i++) {
        add_pixels(&by_id[world->copies.items[i].id], &labeller->labels[i + 1]);
    }
    json_t *objects = json_array();
    for (size_t i = 0; i < world->names.count; i++) {
        const NamedObject *object = &world->names.items[i];
        json_t *entry = json_pack("{ss sI}", "name", object->name, "id", (json_int_t)object->id);
        json_array_append_new(objects, with_pixels(entry, &by_id[object->id]));
    }
    return objects;
}

json_t *labels_describe(const World *world, const Image *numbers, const Image *transmittance,
                        bool with_masks) {
    Labeller labeller = {world, numbers->width, numbers->height, .with_masks = with_masks};
    labeller.labels = ARENA_NEW(&labeller.arena, Label, world->copies.count + 1);
    find_parents(&labeller);
    scan(&labeller, numbers, transmittance);
    json_t *labels = json_pack("{so so}", "objects", objects_json(&labeller), "instances",
                               instances_json(&labeller));
    arena_free(&labeller.arena);
    return labels;
}
