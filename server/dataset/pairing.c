#include "dataset/pairing.h"

#include "assets/path.h"
#include "dataset/layouts/layouts.h"
#include "dataset/matching.h"
#include "dataset/shared_cameras.h"

// A picture that turned out to be another's mask is no photo either.
static void drop_extras(Pairs *pairs) {
    size_t kept = 0;
    for (size_t i = 0; i < pairs->count; i++) {
        const Pair *pair = &pairs->items[i];
        bool mask = pair->photo->used && !pair->depth && !pair->points && !pair->problem;
        if (!mask && !pair->extra) {
            pairs->items[kept++] = *pair;
        }
    }
    pairs->count = kept;
}

static Pairs match_chosen(const PairingOptions *options, Arena *arena) {
    Pair pair = {.photo = options->chosen_photo};
    Entry *depth = options->chosen_depth;
    if (depth) {
        depth->used = true;
        *(depth->naming.role == ROLE_POINTS ? &pair.points : &pair.depth) = depth;
    }
    return (Pairs){arena_copy(arena, &pair, sizeof pair), 1, 1};
}

// The only file that came with its text is meant as the camera's.
static void take_lone_camera(const Listing *listing, Pair *pair) {
    Entry *camera = NULL;
    size_t count = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        Entry *entry = &listing->entries.items[i];
        if (strcmp(path_name(entry->path), "calib_velo_to_cam.txt") == 0) {
            pair->lidar_camera = entry;
            entry->used = true;
        } else if (json_is_string(json_object_get(listing->texts, entry->relative))) {
            camera = entry;
            count++;
        }
    }
    if (count == 1) {
        pair->camera = camera;
        camera->used = true;
    }
}

static void settle_missing_depth(Pair *pair, const PairingOptions *options) {
    bool lacking = !pair->depth && !pair->points && (!pair->problem || pair->skipped);
    pair->skipped &= lacking && !options->estimate;
    if (lacking && options->estimate) {
        pair->estimated = true;
        pair->problem = NULL;
    } else if (lacking && !pair->problem) {
        pair->problem = "no depth map has a matching name; see --depth and --estimate-depth";
    }
}

static const char *group_name(const Pair *pair, Grouping grouping) {
    if (pair->problem || grouping == GROUP_PHOTO) {
        return NULL;
    }
    return grouping == GROUP_RIG ? pair->instant : pair->sequence_name;
}

// The sample is of the whole listing, so that every shard takes the same.
static void gather_sequences(const Pairs *pairs, Grouping grouping, Arena *arena) {
    typedef struct Gathering {
        Sequence sequence;
        size_t count, seen;
    } Gathering;
    Gathering *all = ARENA_NEW(arena, Gathering, pairs->count);
    json_t *firsts = json_object();
    for (size_t i = 0; i < pairs->count; i++) {
        const char *name = group_name(&pairs->items[i], grouping);
        if (name && !json_object_get(firsts, name)) {
            json_object_set_new_nocheck(firsts, name, json_integer((json_int_t)i));
            all[i].sequence.name = name;
        }
        if (name) {
            all[json_integer_value(json_object_get(firsts, name))].count++;
        }
    }
    for (size_t i = 0; i < pairs->count; i++) {
        Pair *pair = &pairs->items[i];
        const char *name = group_name(pair, grouping);
        if (!name) {
            continue;
        }
        Gathering *own = &all[json_integer_value(json_object_get(firsts, name))];
        pair->sequence = &own->sequence;
        if (own->seen++ * AIRLIGHT_PHOTOS % own->count < AIRLIGHT_PHOTOS) {
            own->sequence.airlight_photos[own->sequence.airlight_count++] = pair->photo;
        }
    }
    json_decref(firsts);
}

static void list_unused(const Listing *listing, Arena *arena, Words *unused) {
    for (size_t i = 0; listing && i < listing->entries.count; i++) {
        const Entry *entry = &listing->entries.items[i];
        if (!entry->used && entry->naming.role != ROLE_OTHER) {
            *LIST_PUSH(arena, unused) = entry->path;
        }
    }
}

bool pairing_make(const Listing *listing, const PairingOptions *options, Arena *arena,
                  Pairing *pairing, Error *error) {
    *pairing = (Pairing){.pairs = options->chosen_photo ? match_chosen(options, arena)
                                                        : match_by_name(listing, options, arena)};
    Pairs *pairs = &pairing->pairs;
    if (!layouts_apply(listing, options, pairs, arena, error)) {
        return false;
    }
    drop_extras(pairs);
    if (options->chosen_photo && pairs->count && !pairs->items[0].camera) {
        take_lone_camera(listing, pairs->items);
    }
    shared_cameras_assign(listing, pairs, arena);
    for (size_t i = 0; i < pairs->count; i++) {
        Pair *pair = &pairs->items[i];
        ((Entry *)pair->photo)->used = true;
        settle_missing_depth(pair, options);
        if (options->grouping == GROUP_SEQUENCE && !pair->sequence_name) {
            pair->sequence_name = path_folder(pair->photo->relative, arena);
        }
    }
    gather_sequences(pairs, options->grouping, arena);
    list_unused(listing, arena, &pairing->unused);
    list_unused(options->depth_maps, arena, &pairing->unused);
    return true;
}
