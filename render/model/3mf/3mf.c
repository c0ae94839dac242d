#include "model/3mf/3mf.h"

#include "assets/path.h"
#include "model/3mf/part.h"
#include "model/3mf/xml.h"

enum { DEEPEST_COMPONENT = 64 };

static const char RELATIONSHIPS[] = "_rels/.rels";

typedef struct Package {
    Import *import;
    const char *root; // the path of the part that has the build
    Cache *parts;     // by path
} Package;

bool three_mf_is_package(const Zip *zip) {
    return zip_member_named(zip, RELATIONSHIPS) && zip_member_of_kind(zip, "model");
}

static void find_root(void *context, const Element *element) {
    Package *package = context;
    const char *type = element->attributes ? xml_text(element, "Type") : NULL;
    if (type && strcmp(path_name(type), "3dmodel") == 0 && xml_text(element, "Target")) {
        package->root = arena_printf(&package->import->scratch, "%s", xml_text(element, "Target"));
    }
}

static const ModelPart *open_part(const Package *package, const char *path) {
    Import *import = package->import;
    Hash key = hash_bytes(path, strlen(path));
    const ModelPart *part = cache_get(package->parts, key);
    File file;
    if (part) {
        return part;
    }
    if (!import_open(import, path, "", &import->scratch, &file)) {
        if (!import_failed(import)) {
            error_set(import->error, ERROR_INVALID, "the 3MF has no part \"%.200s\"", path);
        }
        return NULL;
    }
    // One part may go by many spellings.
    if (!(part = cache_get(package->parts, file.key)) && (part = part_read(import, &file))) {
        cache_put(package->parts, file.key, (void *)part, 0);
    }
    if (part && !cache_get(package->parts, key)) {
        cache_put(package->parts, key, (void *)part, 0);
    }
    return part;
}

static bool place_objects(const Package *package, const ModelPart *home, const ObjectUses *uses,
                          size_t parent, int depth) {
    Import *import = package->import;
    if (uses->count && depth > DEEPEST_COMPONENT) {
        return REFUSE(import, "the 3MF's components contain themselves, or nest more than %d deep",
                      DEEPEST_COMPONENT);
    }
    for (size_t i = 0; i < uses->count; i++) {
        const ObjectUse *use = &uses->items[i];
        const ModelPart *part = use->path ? open_part(package, use->path) : home;
        const Resource *object = part ? part_resource(import, part, use->id) : NULL;
        size_t index = import->rig->nodes.count;
        if (!object || index > import->limits->parts) {
            return object && REFUSE(import, "the 3MF places more than the limit of %zu objects",
                                    import->limits->parts);
        }
        Node *node = import_node(import, parent);
        node->matrix = arena_copy(import->arena, &use->transform, sizeof use->transform);
        node->primitives = object->primitives.items;
        node->primitive_count = object->primitives.count;
        if (!place_objects(package, part, &object->components, index, depth + 1)) {
            return false;
        }
    }
    return true;
}

bool three_mf_read(Import *import, const Zip *zip) {
    Package package = {import, zip_member_of_kind(zip, "model")->name, cache_create_index()};
    const ModelPart *root =
        xml_read(import, zip_member_named(zip, RELATIONSHIPS), find_root, &package)
            ? open_part(&package, package.root)
            : NULL;
    if (root) {
        const Transform to_metres = {
            .x = {root->unit, 0, 0}, .y = {0, root->unit, 0}, .z = {0, 0, root->unit}};
        import->rig->up_axis = UP_AXIS_Z;
        import_node(import, NO_PARENT)->matrix =
            arena_copy(import->arena, &to_metres, sizeof to_metres);
        place_objects(&package, root, &root->build, 0, 0);
    }
    cache_destroy(package.parts);
    return !import_failed(import);
}
