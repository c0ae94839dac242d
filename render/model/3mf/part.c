// After the 3MF Core Specification and its Materials and Production extensions.
#include "model/3mf/part.h"

#include <stdlib.h>

#include "base/memory.h"
#include "model/3mf/triangles.h"
#include "model/3mf/xml.h"
#include "model/phong.h"

enum { MOST_LAYERS = 16, NO_ID = -1 };

// What the children of a resource's element take from it.
typedef struct Parent {
    Resource *resource; // NULL outside one
    const Resource *layers[MOST_LAYERS];
    double indices[MOST_LAYERS]; // of a composite's ingredients, in the first layer
    size_t count;                // of either
    double id, group, index;     // its own id, and an object's own property
} Parent;

typedef struct Reading {
    Import *import;
    ModelPart *part;
    Parent parent;
    Triangles triangles;
    Arena mesh_arena;
} Reading;

static Hash key_of(double id) {
    return hash_bytes(&id, sizeof id);
}

const Resource *part_resource(Import *import, const ModelPart *part, double id) {
    const Resource *resource = cache_get(part->resources, key_of(id));
    if (!resource && !import_failed(import)) {
        error_set(import->error, ERROR_INVALID, "no resource has the id %.0f", id);
    }
    return resource;
}

static const Finish *finish_at(Import *import, const Resource *group, double index) {
    if (group && index >= 0 && index < (double)group->finishes.count) {
        return &group->finishes.items[(size_t)index];
    }
    import_warn(import, "the 3MF names colours that it does not have, so those faces are grey");
    return NULL;
}

static void add_finish(Reading *reading, Finish finish) {
    if (import_unpack(reading->import, 1, sizeof finish)) {
        *LIST_PUSH(&reading->import->scratch, &reading->parent.resource->finishes) = finish;
    }
}

static void read_unit(Reading *reading, const Element *element) {
    static const struct {
        const char *name;
        double metres;
    } units[] = {
        {"micron", 1e-6}, {"centimeter", 0.01}, {"inch", 0.0254}, {"foot", 0.3048}, {"meter", 1}};
    const char *unit = xml_text(element, "unit");
    for (size_t i = 0; unit && i < COUNT_OF(units); i++) {
        reading->part->unit =
            strcmp(unit, units[i].name) == 0 ? units[i].metres : reading->part->unit;
    }
}

static Wrap read_wrap(const Element *element, const char *attribute) {
    const char *style = xml_text(element, attribute);
    if (!style || strcmp(style, "wrap") == 0) {
        return WRAP_REPEAT;
    }
    return strcmp(style, "mirror") == 0 ? WRAP_MIRROR : WRAP_CLAMP;
}

static void read_texture(Reading *reading, const Element *element) {
    const char *path = xml_text(element, "path");
    TextureUse *use = &reading->parent.resource->texture;
    *use = phong_texture(path ? import_texture(reading->import, path, "") : NULL, (double[]){1, 1},
                         (double[]){0, 0});
    use->wrap_u = read_wrap(element, "tilestyleu");
    use->wrap_v = read_wrap(element, "tilestylev");
}

// A group may draw on textures, on base materials or on other groups.
static void read_sources(Reading *reading, const Element *element) {
    Parent *parent = &reading->parent;
    double ids[MOST_LAYERS];
    size_t count = xml_numbers(element, "pids", ids, MOST_LAYERS);
    count = count ? count : xml_numbers(element, "texid", ids, 1);
    count = count ? count : xml_numbers(element, "matid", ids, 1);
    for (size_t i = 0; i < count; i++) {
        parent->layers[i] = part_resource(reading->import, reading->part, ids[i]);
    }
    size_t ingredients = xml_numbers(element, "matindices", parent->indices, MOST_LAYERS);
    parent->count = ingredients ? ingredients : count;
}

static void read_object(Reading *reading, const Element *element) {
    reading->parent.group = xml_number(reading->import, element, "pid", NO_ID);
    reading->parent.index = xml_number(reading->import, element, "pindex", 0);
}

static void read_color(Reading *reading, const Element *element) {
    const char *text = xml_text(element, element->name[0] == 'b' ? "displaycolor" : "color");
    size_t digits = text && text[0] == '#' ? strspn(text + 1, "0123456789abcdefABCDEF") : 0;
    if (digits != 6 && digits != 8) {
        error_set(reading->import->error, ERROR_INVALID, "a colour must be #RRGGBB or #RRGGBBAA");
        return;
    }
    unsigned long rgba = strtoul(text + 1, NULL, 16);
    rgba = digits == 6 ? rgba << 8 | UINT8_MAX : rgba;
    Finish finish = {0};
    for (size_t c = 0; c < 4; c++) {
        finish.color[c] = (float)(rgba >> (24 - 8 * c) & UINT8_MAX) / UINT8_MAX;
    }
    add_finish(reading, finish);
}

static void read_uv(Reading *reading, const Element *element) {
    add_finish(reading, (Finish){{1, 1, 1, 1},
                                 {(float)xml_number(reading->import, element, "u", NAN),
                                  1 - (float)xml_number(reading->import, element, "v", NAN)},
                                 reading->parent.layers[0]});
}

static void mix_in(Finish *mixture, const Finish *finish, double share) {
    for (size_t c = 0; c < 3; c++) {
        mixture->color[c] += (finish->color[c] - mixture->color[c]) * (float)share;
    }
}

static void read_composite(Reading *reading, const Element *element) {
    const Parent *parent = &reading->parent;
    double shares[MOST_LAYERS];
    double total = 0;
    Finish mixture = {.color = {PHONG_GREY, PHONG_GREY, PHONG_GREY, 1}};
    for (size_t i = 0, count = xml_numbers(element, "values", shares, parent->count); i < count;
         i++) {
        const Finish *finish = finish_at(reading->import, parent->layers[0], parent->indices[i]);
        if (finish && shares[i] > 0) {
            total += shares[i];
            mix_in(&mixture, finish, shares[i] / total);
        }
    }
    add_finish(reading, mixture);
}

// Each layer covers those below by its alpha, and a texture covers them wholly.
static void read_layers(Reading *reading, const Element *element) {
    const Parent *parent = &reading->parent;
    double indices[MOST_LAYERS] = {0};
    xml_numbers(element, "pindices", indices, MOST_LAYERS);
    Finish stack = {.color = {PHONG_GREY, PHONG_GREY, PHONG_GREY, 1}};
    for (size_t i = 0; i < parent->count; i++) {
        const Finish *finish = finish_at(reading->import, parent->layers[i], indices[i]);
        if (finish && (finish->texture || !i)) {
            stack = *finish;
        } else if (finish) {
            mix_in(&stack, finish, finish->color[3]);
        }
    }
    add_finish(reading, stack);
}

static void read_vertex(Reading *reading, const Element *element) {
    static const char *const axes[] = {"x", "y", "z"};
    for (size_t i = 0; i < 3; i++) {
        *LIST_PUSH(&reading->mesh_arena, &reading->triangles.positions) =
            (float)xml_number(reading->import, element, axes[i], NAN);
    }
}

static void read_triangle(Reading *reading, const Element *element) {
    static const char *const names[][2] = {{"v1", "p1"}, {"v2", "p2"}, {"v3", "p3"}};
    Import *import = reading->import;
    Triangles *triangles = &reading->triangles;
    double id = xml_number(import, element, "pid", reading->parent.group);
    double first = xml_number(import, element, "p1", reading->parent.index);
    const Resource *group = id == NO_ID ? NULL : cache_get(reading->part->resources, key_of(id));
    size_t vertex_count = triangles->positions.count / 3;
    if (xml_text(element, "paint_color") || xml_text(element, "mmu_segmentation")) {
        import_warn(import, "the colours that a slicer painted on the 3MF were left out");
    }
    for (size_t c = 0; c < 3 && import_has_room(import, triangles->corners.count / 3 + 1); c++) {
        double vertex = xml_number(import, element, names[c][0], NAN);
        if (vertex < 0 || vertex >= (double)vertex_count) {
            error_set(import->error, ERROR_INVALID, "a triangle names vertex %.0f of only %zu",
                      vertex, vertex_count);
            return;
        }
        double index = xml_number(import, element, names[c][1], first);
        *LIST_PUSH(&reading->mesh_arena, &triangles->corners) =
            (Corner){(uint32_t)vertex, id == NO_ID ? NULL : finish_at(import, group, index)};
    }
}

static void read_use(Reading *reading, const Element *element) {
    Import *import = reading->import;
    const char *path = xml_text(element, "path");
    ObjectUse use = {path ? arena_printf(&import->scratch, "%s", path) : NULL,
                     xml_number(import, element, "objectid", NAN), TRANSFORM_IDENTITY};
    double m[12];
    if (xml_numbers(element, "transform", m, COUNT_OF(m)) == COUNT_OF(m)) {
        use.transform = (Transform){
            {m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}, {m[9], m[10], m[11]}};
    } else if (xml_text(element, "transform")) {
        error_set(import->error, ERROR_INVALID, "a transform must be 12 numbers");
    }
    Resource *object = reading->parent.resource;
    if (import_unpack(import, 1, sizeof use)) {
        *LIST_PUSH(&import->scratch, object ? &object->components : &reading->part->build) = use;
    }
}

static void warn_of_lattice(Reading *reading, const Element *element) {
    import_warn(reading->import, "the 3MF's <%s> was left out", element->name);
}

// A resource can be named only once it is whole, so its properties never move.
static void end_resource(Reading *reading) {
    Parent *parent = &reading->parent;
    if (triangles_finish(reading->import, &reading->triangles, parent->resource) &&
        !cache_get(reading->part->resources, key_of(parent->id))) {
        cache_put(reading->part->resources, key_of(parent->id), parent->resource, 0);
    }
    arena_free(&reading->mesh_arena);
    reading->triangles = (Triangles){0};
    parent->resource = NULL;
}

typedef enum Place { ANYWHERE, IN_RESOURCE, IS_RESOURCE } Place;

typedef struct Handler {
    const char *name;
    Place place;
    void (*read)(Reading *reading, const Element *element);
} Handler;

static const Handler HANDLERS[] = {{"triangle", IN_RESOURCE, read_triangle},
                                   {"vertex", IN_RESOURCE, read_vertex},
                                   {"color", IN_RESOURCE, read_color},
                                   {"tex2coord", IN_RESOURCE, read_uv},
                                   {"base", IN_RESOURCE, read_color},
                                   {"multi", IN_RESOURCE, read_layers},
                                   {"composite", IN_RESOURCE, read_composite},
                                   {"component", IN_RESOURCE, read_use},
                                   {"beamlattice", IN_RESOURCE, warn_of_lattice},
                                   {"object", IS_RESOURCE, read_object},
                                   {"texture2d", IS_RESOURCE, read_texture},
                                   {"basematerials", IS_RESOURCE, read_sources},
                                   {"colorgroup", IS_RESOURCE, read_sources},
                                   {"texture2dgroup", IS_RESOURCE, read_sources},
                                   {"compositematerials", IS_RESOURCE, read_sources},
                                   {"multiproperties", IS_RESOURCE, read_sources},
                                   {"item", ANYWHERE, read_use},
                                   {"model", ANYWHERE, read_unit}};

static void visit(void *context, const Element *element) {
    Reading *reading = context;
    Import *import = reading->import;
    const Handler *handler = HANDLERS;
    while (strcmp(handler->name, element->name) != 0) {
        if (++handler == HANDLERS + COUNT_OF(HANDLERS)) {
            return;
        }
    }
    if (handler->place == IS_RESOURCE && reading->parent.resource) {
        end_resource(reading);
    }
    if (!element->attributes || (handler->place == IN_RESOURCE && !reading->parent.resource)) {
        return;
    }
    if (handler->place == IS_RESOURCE && import_unpack(import, 2, sizeof(Resource))) {
        reading->parent = (Parent){ARENA_NEW(&import->scratch, Resource, 1),
                                   .id = xml_number(import, element, "id", NAN), .group = NO_ID};
    }
    if (!import_failed(import)) {
        handler->read(reading, element);
    }
}

const ModelPart *part_read(Import *import, const File *file) {
    ModelPart *part = ARENA_NEW(&import->scratch, ModelPart, 1);
    *part = (ModelPart){cache_create_index_in(&import->scratch), .unit = 0.001};
    Reading reading = {.import = import, .part = part};
    bool read = xml_read(import, file, visit, &reading);
    arena_free(&reading.mesh_arena);
    return read ? part : NULL;
}
