#include "model/library.h"

#include <stdlib.h>

#include "assets/uri.h"
#include "base/cache.h"
#include "base/memory.h"
#include "model/formats.h"
#include "model/inline_mesh.h"
#include "model/lookups.h"
#include "model/terrain.h"

struct ModelLibrary {
    Cache *cache;
    Limits limits;
};

// Either a file as it was read, or a model: a pose of such a file, an inline mesh or terrain.
typedef struct Entry {
    Arena arena;
    Hash key;
    Rig rig;
    Lookups lookups;
    Hash contents; // the key of the file together with its side files
    Model model;
} Entry;

static void entry_free(void *entry) {
    arena_free(&((Entry *)entry)->arena);
    free(entry);
}

ModelLibrary *model_library_create(size_t budget_bytes, const Limits *limits) {
    ModelLibrary *library = memory_zeroed(1, sizeof *library);
    *library = (ModelLibrary){cache_create(budget_bytes, entry_free), *limits};
    return library;
}

void model_library_destroy(ModelLibrary *library) {
    cache_destroy(library->cache);
    free(library);
}

void model_library_trim(ModelLibrary *library) {
    cache_trim(library->cache);
}

// Caches an entry that was filled, and frees one that was not.
static Entry *keep_if(bool filled, ModelLibrary *library, Hash key, Entry *entry) {
    if (!filled) {
        entry_free(entry);
        return NULL;
    }
    entry->key = entry->model.key = key;
    cache_put(library->cache, key, entry, sizeof *entry + entry->arena.bytes);
    return entry;
}

static Entry *keep_mesh(ModelLibrary *library, Hash key, Entry *entry, const Mesh *mesh) {
    if (mesh) {
        Part part = {.mesh = mesh, .transform = TRANSFORM_IDENTITY};
        entry->model.parts = arena_copy(&entry->arena, &part, sizeof part);
        entry->model.part_count = 1;
        entry->model.triangle_count = mesh_element_count(mesh);
    }
    return keep_if(mesh != NULL, library, key, entry);
}

static Entry *load_mesh(ModelLibrary *library, const InlineMesh *source, Error *error) {
    Hash key = inline_mesh_key(source);
    Entry *entry = cache_get(library->cache, key);
    if (!entry) {
        entry = memory_zeroed(1, sizeof *entry);
        entry = keep_mesh(library, key, entry, inline_mesh_build(source, &entry->arena, error));
    }
    if (!entry) {
        error_locate(error, "/mesh");
    }
    return entry;
}

static Entry *load_terrain(ModelLibrary *library, const Terrain *terrain, const FileSource *files,
                           Arena *scratch, Error *error) {
    File file;
    const File *map = terrain->height_map ? &file : NULL;
    if (map && !file_open(files, terrain->height_map, NULL, scratch, &file, error)) {
        error_locate(error, "/terrain/height_map");
        return NULL;
    }
    Hash key = terrain_key(terrain, map);
    Entry *entry = cache_get(library->cache, key);
    if (!entry) {
        entry = memory_zeroed(1, sizeof *entry);
        const Mesh *mesh = terrain_build(terrain, map, &library->limits, &entry->arena,
                                         &entry->model.warnings, error);
        entry = keep_mesh(library, key, entry, mesh);
    }
    if (!entry) {
        error_locate(error, "/terrain");
    }
    return entry;
}

static Entry *read_file(ModelLibrary *library, Hash key, const ModelRequest *request,
                        Error *error) {
    Entry *entry = memory_zeroed(1, sizeof *entry);
    Recorder recorder = {request->files, &entry->lookups, &entry->arena};
    FileSource recording = recorder_source(&recorder);
    ModelRequest recorded = *request;
    recorded.files = &recording;
    bool read = formats_read(&recorded, &library->limits, &entry->arena, &entry->rig, error);
    entry->contents = key;
    for (size_t i = 0; i < entry->lookups.count; i++) {
        entry->contents = hash_more(entry->contents, &entry->lookups.items[i].key, sizeof(Hash));
    }
    return keep_if(read, library, key, entry);
}

static Entry *load_file(ModelLibrary *library, const ModelUse *use, const FileSource *files,
                        Arena *scratch, Error *error) {
    ModelRequest request = {.entry = use->entry, .variant = use->variant, .files = files};
    // The text of a data: URI identifies it, so it is decoded only if it is new.
    bool is_data = uri_is_data(use->file);
    if (!is_data && !file_open(files, use->file, NULL, scratch, &request.file, error)) {
        return NULL;
    }
    request.referrer = is_data ? "" : request.file.name;
    Hash key = is_data ? hash_bytes(use->file, strlen(use->file)) : request.file.key;
    key = hash_more(key, use->entry, use->entry ? strlen(use->entry) + 1 : 0);
    key = hash_more(key, use->variant, use->variant ? strlen(use->variant) + 1 : 0);
    // The same file with other side files is kept under a key that follows from the difference.
    for (Entry *entry = NULL; (entry = cache_get(library->cache, key));) {
        if (lookups_still_hold(&entry->lookups, files, request.referrer, &key)) {
            return entry;
        }
    }
    if (is_data && !file_from_data_uri(use->file, scratch, &request.file, error)) {
        return NULL;
    }
    return read_file(library, key, &request, error);
}

static bool choose_pose(const Rig *rig, const ModelUse *use, double scene_time, Pose *pose,
                        Error *error) {
    static const Transform uprights[] = {
        [UP_AXIS_Y] = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}},
        [UP_AXIS_Z] = {.x = {1, 0, 0}, .y = {0, 0, -1}, .z = {0, 1, 0}},
        [UP_AXIS_X] = {.x = {0, 1, 0}, .y = {-1, 0, 0}, .z = {0, 0, 1}}};
    *pose = (Pose){.root = uprights[use->up_axis == UP_AXIS_AUTO ? rig->up_axis : use->up_axis]};
    if (!use->animation) {
        return true;
    }
    pose->clip = rig_find_clip(rig, use->animation, error);
    if (pose->clip && pose->clip->fault) {
        error_set(error, ERROR_INVALID, "the animation is damaged: %s", pose->clip->fault);
    }
    if (!pose->clip || pose->clip->fault) {
        error_locate(error, "/animation");
        return false;
    }
    double duration = pose->clip->duration;
    if (!isnan(use->animation_time)) {
        pose->time = use->animation_time;
    } else if (duration > 0) {
        pose->time = scene_time - duration * floor(scene_time / duration);
    }
    return true;
}

static Entry *load_pose(ModelLibrary *library, const Entry *file, const Pose *pose, UpAxis up_axis,
                        Error *error) {
    const double choices[] = {pose->clip ? (double)(pose->clip - file->rig.clips.items) : -1,
                              pose->time, up_axis};
    Hash key = hash_more(file->contents, choices, sizeof choices);
    Entry *entry = cache_get(library->cache, key);
    if (!entry) {
        entry = memory_zeroed(1, sizeof *entry);
        bool posed =
            rig_pose(&file->rig, pose, &library->limits, &entry->arena, &entry->model, error);
        entry = keep_if(posed, library, key, entry);
    }
    // A pose points into its file. Using the file last makes it outlive all of its poses.
    cache_get(library->cache, file->key);
    return entry;
}

// A scene that paints the model itself does not depend on the model's own textures.
static bool check_textures(const Rig *rig, const Material *material, Error *error) {
    return !rig->missing_textures || material->texture || !isnan(material->color.r) ||
           FAIL(error, ERROR_INVALID,
                "the model needs textures that are missing: %.500s. Send them with it (as parts, "
                "in a ZIP or beside it), or give the object a material color to do without",
                rig->missing_textures);
}

static Entry *load_model(ModelLibrary *library, const Object *object, double scene_time,
                         const FileSource *files, Arena *scratch, Error *error) {
    const Entry *file = load_file(library, &object->model, files, scratch, error);
    Entry *entry = NULL;
    Pose pose;
    if (file && check_textures(&file->rig, &object->material, error) &&
        choose_pose(&file->rig, &object->model, scene_time, &pose, error)) {
        entry = load_pose(library, file, &pose, object->model.up_axis, error);
    }
    if (!entry && !error->pointer[0]) {
        error_locate(error, "/model");
    }
    return entry;
}

const Model *model_library_load(ModelLibrary *library, const Object *object, double scene_time,
                                const FileSource *files, Error *error) {
    Arena scratch = {0};
    const Entry *entry = NULL;
    if (object->kind == OBJECT_MESH) {
        entry = load_mesh(library, object->mesh, error);
    } else if (object->kind == OBJECT_TERRAIN) {
        entry = load_terrain(library, object->terrain, files, &scratch, error);
    } else {
        entry = load_model(library, object, scene_time, files, &scratch, error);
    }
    arena_free(&scratch);
    return entry ? &entry->model : NULL;
}
