#include "dataset/shared_cameras.h"

#include <fnmatch.h>

#include "assets/path.h"
#include "base/memory.h"
#include "dataset/calibration.h"

// More camera files than this in one folder belong to single frames.
enum { MOST_IN_FOLDER = 32 };

typedef struct Shared {
    Entry *entry;
    Naming naming; // of the file's name alone
    bool probed, usable;
} Shared;

typedef LIST_OF(Shared) Scope;

typedef struct Scopes {
    const Listing *listing;
    LIST_OF(Scope) all;
    json_t *by_folder; // each one's index, by a relative path that is empty or ends with a slash
    Arena *arena;
} Scopes;

// Stands for the folder above the one that was listed.
#define OUTSIDE "../"

static void add_file(Scopes *scopes, const char *folder, size_t length, Entry *entry) {
    if (!json_object_getn(scopes->by_folder, folder, length)) {
        json_object_setn_new_nocheck(scopes->by_folder, folder, length,
                                     json_integer((json_int_t)scopes->all.count));
        *LIST_PUSH(scopes->arena, &scopes->all) = (Scope){0};
    }
    Scope *scope =
        &scopes->all.items[json_integer_value(json_object_getn(scopes->by_folder, folder, length))];
    *LIST_PUSH(scopes->arena, scope) =
        (Shared){.entry = entry, .naming = naming_of(path_name(entry->path), scopes->arena)};
}

// A file in a folder such as "intrinsic" or "calib" serves the folder above.
static void add_listed(Scopes *scopes, Entry *entry) {
    const char *name = path_name(entry->relative);
    bool of_one_frame = fnmatch("*[0-9][0-9][0-9][0-9][0-9]*", name, 0) == 0;
    if (entry->naming.role != ROLE_CAMERA || (of_one_frame && entry->used)) {
        return;
    }
    const char *folder = path_folder(entry->relative, scopes->arena);
    const char *as_file = arena_printf(scopes->arena, "%s.txt", path_name(folder));
    Naming naming = naming_of(as_file, scopes->arena);
    bool raised = naming.role == ROLE_CAMERA && !naming.loose_key[0];
    if (!of_one_frame && (!entry->used || !naming_of(name, scopes->arena).loose_key[0])) {
        add_file(scopes, entry->relative,
                 (size_t)(raised ? path_name(folder) - folder : name - entry->relative), entry);
    }
}

// When the listed folder is just "rgb" or "images", its camera file lies beside it.
static void add_outside(Scopes *scopes) {
    static const char *const names[] = {"camera.json",
                                        "calib.txt",
                                        "intrinsics.txt",
                                        "intrinsic.json",
                                        "intrinsics.json",
                                        "camera_intrinsic.json",
                                        "intrinsic/intrinsic_color.txt"};
    Arena *arena = scopes->arena;
    const char *root = path_folder(scopes->listing->root, arena);
    const char *name = path_name(root);
    bool generic = !naming_of(arena_printf(arena, "%s.png", name), arena).loose_key[0];
    for (size_t i = 0; generic && name[0] && i < COUNT_OF(names); i++) {
        Entry *entry =
            listing_find(scopes->listing,
                         arena_printf(arena, "%.*s%s", (int)(name - root), root, names[i]), arena);
        if (entry) {
            add_file(scopes, OUTSIDE, strlen(OUTSIDE), entry);
        }
    }
}

// A file that cannot be read counts as usable, so that the pair fails with the cause.
static bool is_usable(const Scopes *scopes, Shared *shared, const Pair *pair) {
    if (!shared->probed) {
        Arena scratch = {0};
        Pair trial = {.photo = pair->photo, .camera = shared->entry};
        Calibration calibration;
        Error error;
        shared->usable =
            !calibration_read(scopes->listing, &trial, false, &scratch, &calibration, &error) ||
            !calibration.warning;
        shared->probed = true;
        arena_free(&scratch);
    }
    return shared->usable;
}

// A file is the likelier if it names the photo's camera, as "left" does, or colour and not depth.
static int rank_of(const Naming *file, const Pair *pair) {
    bool general = !file->loose_key[0];
    bool named = !general && strstr(pair->photo->naming.loose_key, file->loose_key);
    bool of_color = strcmp(file->strict_key, file->loose_key) != 0;
    return 8 * !file->depth_words + 4 * named + 2 * general + of_color;
}

static void choose_in(const Scopes *scopes, const Scope *scope, Pair *pair, Arena *arena) {
    Entry *best = NULL;
    const Entry *rival = NULL;
    int best_rank = -1;
    for (size_t i = 0; i < scope->count; i++) {
        Shared *shared = &scope->items[i];
        int rank = is_usable(scopes, shared, pair) ? rank_of(&shared->naming, pair) : -2;
        if (rank > best_rank) {
            best = shared->entry;
            best_rank = rank;
            rival = NULL;
        } else if (rank == best_rank) {
            rival = shared->entry;
        }
    }
    if (best) {
        pair->camera = best;
        best->used = true;
        pair->camera_warning =
            rival ? arena_printf(
                        arena,
                        "the camera is that of %s, though %s could be meant too; see --exclude",
                        best->path, rival->path)
                  : NULL;
    } else if (!pair->camera_warning) {
        pair->camera_warning = calibration_unknown_layout(scope->items[0].entry, arena);
    }
}

static void choose_at(const Scopes *scopes, const char *folder, size_t length, Pair *pair,
                      Arena *arena) {
    const json_t *index = json_object_getn(scopes->by_folder, folder, length);
    if (index && !pair->camera && !pair->calibration &&
        scopes->all.items[json_integer_value(index)].count <= MOST_IN_FOLDER) {
        choose_in(scopes, &scopes->all.items[json_integer_value(index)], pair, arena);
    }
}

void shared_cameras_assign(const Listing *listing, const Pairs *pairs, Arena *arena) {
    Scopes scopes = {.listing = listing, .by_folder = json_object(), .arena = arena};
    LIST_RESERVE(arena, &scopes.all, 1);
    for (size_t i = 0; i < listing->entries.count; i++) {
        add_listed(&scopes, &listing->entries.items[i]);
    }
    add_outside(&scopes);
    for (size_t i = 0; i < pairs->count; i++) {
        Pair *pair = &pairs->items[i];
        const char *path = pair->photo->relative;
        for (size_t length = strlen(path); length-- > 0;) {
            if (!length || path[length - 1] == '/') {
                choose_at(&scopes, path, length, pair, arena);
            }
        }
        choose_at(&scopes, OUTSIDE, strlen(OUTSIDE), pair, arena);
        if (pair->points && !pair->camera && !pair->calibration) {
            pair->problem =
                arena_printf(arena, "its sweep %s has no calibration file", pair->points->path);
        }
    }
    json_decref(scopes.by_folder);
}
