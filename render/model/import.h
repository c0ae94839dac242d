// What every format's reader works with: the rig that it fills, its limits and its side files.
#pragma once

#include "base/cache.h"
#include "model/rig.h"

typedef struct Import {
    const Limits *limits;
    const FileSource *files;
    const char *referrer;
    Rig *rig;
    Arena *arena;        // the rig's
    Arena scratch;       // freed when the import is over
    Cache *seen;         // images by name and by content, so that each is kept once
    size_t unpacked;     // bytes
    const char *variant; // of the materials; the reader that applies it sets it to NULL
    Error *error;        // its kind is ERROR_NONE until the import fails
} Import;

#define REFUSE(import, ...) FAIL((import)->error, ERROR_INVALID, __VA_ARGS__)

static inline bool import_failed(const Import *import) {
    return import->error->kind != ERROR_NONE;
}

__attribute__((format(printf, 2, 3))) void import_warn(Import *import, const char *format, ...);

// Call before expanding data: counts `count` × `size` bytes against the limit.
bool import_unpack(Import *import, size_t count, size_t size);

// Whether this many more triangles, lines or points would fit the limit.
bool import_has_room(Import *import, size_t triangles);

// mesh_finish, counted against the limits.
const Mesh *import_mesh(Import *import, MeshDraft *draft);

// Adds a shown node at rest. The address lasts until the next one is added.
Node *import_node(Import *import, size_t parent);

// Finishes a mesh, and gives it a node of its own at `place`.
bool import_lone_mesh(Import *import, MeshDraft *draft, const Surface *surface, Vec3 place);

// A copy in the rig's arena, fit for a message. NULL stays NULL.
const char *import_name(Import *import, const char *name);

// Keeps a copy of an encoded image.
const File *import_image(Import *import, const char *name, Bytes bytes);

// Opens a file that the model names, from `folder` or the model's own. If the result is false and
// the import has not failed, the file is missing.
bool import_open(Import *import, const char *name, const char *folder, Arena *arena, File *file);

// The image that a model names, from `folder` or the model's own. If it is missing, the rig notes
// that and the result is NULL, but the import has not failed.
const File *import_texture(Import *import, const char *name, const char *folder);

// Scans in map coordinates lie too far out for floats. They are stored relative to this, which is
// zero for a model whose first vertex is near the origin.
Vec3 import_local_origin(Vec3 first_vertex);
