// Rules that span all the objects: how much they expand to, and what they name.
#include "scene/tables.h"

typedef struct Totals {
    Reader *reader;
    json_t *terrains; // the names so far, as keys
    double parts, triangles;
} Totals;

static double triangles_of(const Object *object) {
    if (object->mesh) {
        const InlineMesh *mesh = object->mesh;
        return (double)(mesh->indices.items ? mesh->indices.count : mesh->positions.count / 3) / 3;
    }
    return object->terrain ? 2 * pow(object->terrain->resolution, 2) : 0;
}

static double copies_of(const Object *object) {
    if (object->scatter) {
        return object->scatter->count;
    }
    return object->instances.items ? (double)object->instances.count : 1;
}

static bool count_list(Totals *totals, const char *key, const Objects *objects, double copies);

static bool count_object(Totals *totals, const Object *object, double copies) {
    Reader *reader = totals->reader;
    const char *ground = object->scatter ? object->scatter->on : NULL;
    if (ground && !json_object_get(totals->terrains, ground)) {
        return REFUSE_AT(reader, "scatter/on",
                         "no earlier terrain is named \"%.60s\"; give the terrain that \"name\", "
                         "and list it first",
                         ground);
    }
    if (object->terrain && object->name) {
        json_object_set_new(totals->terrains, object->name, json_true());
    }
    copies *= copies_of(object);
    totals->triangles += triangles_of(object);
    if (totals->triangles > (double)reader->limits->triangles) {
        return REFUSE(reader, "the scene has %.0f triangles by this object, and the limit is %zu",
                      totals->triangles, reader->limits->triangles);
    }
    // A group is no part itself, but each of its copies is work even if nothing is in it.
    if (totals->parts + copies > (double)reader->limits->parts) {
        return REFUSE(reader,
                      "the scene has %.0f parts by this object, once groups and copies are "
                      "expanded, and the limit is %zu",
                      totals->parts + copies, reader->limits->parts);
    }
    double parts_before = totals->parts;
    if (!count_list(totals, "children", &object->children, copies)) {
        return false;
    }
    totals->parts = greater(totals->parts, parts_before + copies);
    return true;
}

static bool count_list(Totals *totals, const char *key, const Objects *objects, double copies) {
    for (size_t i = 0; i < objects->count; i++) {
        if (!count_object(totals, &objects->items[i], copies)) {
            error_locate(totals->reader->error, "/%s/%zu", key, i);
            return false;
        }
    }
    return true;
}

bool objects_check(Reader *reader, const Objects *objects) {
    Totals totals = {reader, .terrains = json_object()};
    bool fits = count_list(&totals, "objects", objects, 1);
    json_decref(totals.terrains);
    return fits;
}
