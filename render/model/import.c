#include "model/import.h"

#include <stdarg.h>
#include <stdio.h>

#include "assets/path.h"
#include "assets/search.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_WARNINGS = 24, LONGEST_MESSAGE = 400 };

void import_warn(Import *import, const char *format, ...) {
    char text[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    text_make_printable(text);
    Warnings *warnings = &import->rig->warnings;
    for (size_t i = 0; i < warnings->count; i++) {
        if (strcmp(warnings->items[i], text) == 0) {
            return;
        }
    }
    if (warnings->count <= MOST_WARNINGS) {
        bool is_last = warnings->count == MOST_WARNINGS;
        *LIST_PUSH(import->arena, warnings) =
            is_last ? "the model has still more warnings" : import_name(import, text);
    }
}

bool import_unpack(Import *import, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        bytes > import->limits->unpacked_bytes - import->unpacked) {
        return REFUSE(import, "the data unpacks to more than the limit of %zu bytes",
                      import->limits->unpacked_bytes);
    }
    import->unpacked += bytes;
    return true;
}

bool import_has_room(Import *import, size_t triangles) {
    return triangles <= import->limits->triangles - import->rig->triangle_count ||
           REFUSE(import, "the model has at least %zu triangles, and the limit is %zu",
                  import->rig->triangle_count + triangles, import->limits->triangles);
}

const Mesh *import_mesh(Import *import, MeshDraft *draft) {
    Mesh *raw = &draft->mesh;
    size_t width = 0;
    for (Attribute attribute = 0; attribute < ATTRIBUTE_COUNT; attribute++) {
        width += *mesh_stream(raw, attribute).values ? mesh_stream(raw, attribute).width : 0;
    }
    for (size_t s = 0; s < draft->carried.count; s++) {
        width += draft->carried.items[s].width;
    }
    size_t vertices = raw->vertex_count < raw->index_count ? raw->vertex_count : raw->index_count;
    if (!import_has_room(import, mesh_element_count(raw)) ||
        !import_unpack(import, vertices, width * sizeof(float))) {
        return NULL;
    }
    import->rig->triangle_count += mesh_element_count(raw);
    return mesh_finish(draft, import->arena, import->error);
}

Node *import_node(Import *import, size_t parent) {
    Node *node = LIST_PUSH(import->arena, &import->rig->nodes);
    *node = (Node){.parent = parent, .shown = true, .rest = TRS_IDENTITY};
    return node;
}

bool import_lone_mesh(Import *import, MeshDraft *draft, const Surface *surface, Vec3 place) {
    Primitive primitive = {import_mesh(import, draft), .surface = surface};
    Node *node = import_node(import, NO_PARENT);
    memcpy(node->rest.translation, (double[]){place.x, place.y, place.z}, 3 * sizeof(double));
    node->primitives = arena_copy(import->arena, &primitive, sizeof primitive);
    node->primitive_count = 1;
    return primitive.mesh != NULL;
}

const char *import_name(Import *import, const char *name) {
    if (!name) {
        return NULL;
    }
    char *copy = arena_printf(import->arena, "%.*s", LONGEST_MESSAGE, name);
    text_make_printable(copy);
    return copy;
}

const File *import_image(Import *import, const char *name, Bytes bytes) {
    Hash key = hash_bytes(bytes.data, bytes.size);
    File *image = cache_get(import->seen, key);
    if (!image && import_unpack(import, bytes.size, 1)) {
        image = ARENA_NEW(import->arena, File, 1);
        bytes.data = arena_copy(import->arena, bytes.data, bytes.size);
        *image = (File){import_name(import, name), bytes, key};
        cache_put(import->seen, key, image, 0);
    }
    return image;
}

bool import_open(Import *import, const char *name, const char *folder, Arena *arena, File *file) {
    Error error;
    if (file_search(import->files, (Reference){name, folder, import->referrer}, arena, file,
                    &error)) {
        return true;
    }
    if (error.kind != ERROR_NOT_FOUND) {
        *import->error = error;
    }
    return false;
}

static void note_missing(Import *import, const char *name) {
    const char *before = import->rig->missing_textures;
    if (!before || strlen(before) < LONGEST_MESSAGE) {
        import->rig->missing_textures = arena_printf(
            import->arena, "%s%s\"%.200s\"", before ? before : "", before ? ", " : "", name);
    }
    import_warn(import, "the texture \"%.200s\" is missing", name);
}

// Model sites and their users convert textures, and leave the old names in the model.
static bool open_converted(Import *import, const char *name, const char *folder, Arena *arena,
                           File *file) {
    static const char *const extensions[] = {"png", "jpg", "jpeg"};
    const char *path = path_tidy(name, arena);
    const char *dot = strrchr(path_name(path), '.');
    for (size_t i = 0; dot && i < COUNT_OF(extensions) && !import_failed(import); i++) {
        const char *other = arena_printf(arena, "%.*s.%s", (int)(dot - path), path, extensions[i]);
        if (import_open(import, other, folder, arena, file)) {
            import_warn(import, "%.150s stands in for the missing \"%.150s\"", file->name, name);
            return true;
        }
    }
    return false;
}

const File *import_texture(Import *import, const char *name, const char *folder) {
    Hash key = hash_more(hash_bytes(name, strlen(name)), folder, strlen(folder));
    const File **image = cache_get(import->seen, key);
    if (image) {
        return *image;
    }
    image = ARENA_NEW(&import->scratch, const File *, 1);
    cache_put(import->seen, key, (void *)image, 0);
    Arena opened = {0};
    File file;
    if (import_open(import, name, folder, &opened, &file) ||
        open_converted(import, name, folder, &opened, &file)) {
        *image = import_image(import, file.name, file.bytes);
    } else if (!import_failed(import)) {
        note_missing(import, name);
    }
    arena_free(&opened);
    return *image;
}

Vec3 import_local_origin(Vec3 first_vertex) {
    double distance = vec3_length(first_vertex);
    return distance > 1e4 && isfinite(distance) ? first_vertex : (Vec3){0};
}
