// Files are grouped by their strict keys, then what is left by the loose ones, and then by time.
// Nothing is paired by its place in a listing, where one missing file would shift all the rest.
#include "dataset/matching.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// The most seconds between a photo and its depth map, as in the TUM benchmark's own tools.
#define TIME_TOLERANCE 0.02

typedef struct Candidate {
    Entry *entry;
    const char *key; // in this round
    Role role;
    bool used;
    Pair pair;
} Candidate;

// Candidates with one key, or all that are still open.
typedef struct Group {
    Candidate **items;
    size_t count;
} Group;

typedef struct Matcher {
    Candidate *all;
    size_t count;
    const PairingOptions *options;
    Arena *arena;
} Matcher;

typedef enum Round { ROUND_STRICT, ROUND_LOOSE, ROUND_TIME, ROUND_CAMERA, ROUND_OUTPUT } Round;

static int by_key(const void *left, const void *right) {
    const Candidate *a = *(Candidate *const *)left;
    const Candidate *b = *(Candidate *const *)right;
    double later = a->entry->naming.timestamp - b->entry->naming.timestamp;
    int order = strcmp(a->key, b->key);
    order = order ? order : (later > 0) - (later < 0);
    return order ? order : (a > b) - (a < b);
}

static bool is_jpeg(const Entry *entry) {
    return strncasecmp(strrchr(entry->path, '.'), ".jp", 3) == 0;
}

// Among pictures of one name, one whose path speaks more of depth is the depth map.
static void tell_pictures_apart(Group group) {
    int fewest = INT_MAX;
    for (size_t i = 0; i < group.count; i++) {
        if (group.items[i]->role == ROLE_PICTURE) {
            fewest = (int)fmin(fewest, group.items[i]->entry->naming.depth_words);
        }
    }
    for (size_t i = 0; i < group.count; i++) {
        if (group.items[i]->entry->naming.depth_words > fewest) {
            group.items[i]->role = ROLE_DEPTH;
        }
    }
}

// Whether `a` is the photo and `b` its depth map, when the two seem to be of one kind. That happens
// with a.jpg and a.png, and below a folder with a title such as "nyu_depth".
static bool is_photo_of(const Candidate *a, const Candidate *b) {
    const Entry *photo = a->entry;
    const Entry *depth = b->entry;
    size_t stem = (size_t)(strrchr(photo->path, '.') - photo->path) + 1;
    bool jpeg_beside =
        is_jpeg(photo) && !is_jpeg(depth) && strncmp(photo->path, depth->path, stem) == 0;
    if (a->role == ROLE_PICTURE) {
        return jpeg_beside;
    }
    return photo->naming.by_folder &&
           (jpeg_beside || photo->naming.depth_words < depth->naming.depth_words);
}

static void tell_two_apart(Group group) {
    Candidate **two = group.items;
    for (int i = 0; i < 2 && group.count == 2 && two[0]->role == two[1]->role; i++) {
        if (is_photo_of(two[i], two[1 - i])) {
            two[i]->role = ROLE_PICTURE;
            two[1 - i]->role = ROLE_DEPTH;
        }
    }
}

static const char *describe_ambiguity(Group group, Arena *arena) {
    enum { MOST_NAMED = 4 };
    const char *names = group.items[0]->entry->path;
    for (size_t i = 1; i < group.count && i <= MOST_NAMED; i++) {
        names = arena_printf(arena, "%s, %s", names,
                             i < MOST_NAMED ? group.items[i]->entry->path : "and more");
    }
    return arena_printf(arena,
                        "it is not clear which of these make a pair: %s. Narrow them down with "
                        "--depth or --exclude",
                        names);
}

// Estimators write each map several times over: as numbers, as grey and in false colour.
static int rank_of(const Matcher *matcher, const Entry *depth) {
    const Naming *naming = &depth->naming;
    bool estimated = naming->estimator != ESTIMATOR_NONE || matcher->options->depth_maps;
    return 4 * !naming->preview + 2 * (naming->disparity == matcher->options->disparity) +
           (estimated && naming->array);
}

static void match_names(const Matcher *matcher, Group group) {
    tell_pictures_apart(group);
    size_t photos = 0;
    size_t ties = 0;
    Candidate *photo = NULL;
    const Entry *depth = NULL;
    for (size_t i = 0; i < group.count; i++) {
        Candidate *candidate = group.items[i];
        if (candidate->role == ROLE_PICTURE) {
            photos++;
            photo = candidate;
            continue;
        }
        int lead = depth ? rank_of(matcher, candidate->entry) - rank_of(matcher, depth) : 1;
        depth = lead > 0 ? candidate->entry : depth;
        ties = lead > 0 ? 0 : ties + (lead == 0);
    }
    if (!photo || !depth) {
        return;
    }
    bool clear = photos == 1 && !ties;
    const char *problem = clear ? NULL : describe_ambiguity(group, matcher->arena);
    photo->pair.depth = clear ? depth : NULL;
    for (size_t i = 0; i < group.count; i++) {
        group.items[i]->used = true;
        group.items[i]->pair.problem = problem;
    }
}

// The group is in the order of time, so the nearest depth map is the last seen from either end.
static void match_times(Group group) {
    for (size_t pass = 0; pass < 2; pass++) {
        const Entry *last = NULL;
        for (size_t i = 0; i < group.count; i++) {
            Candidate *candidate = group.items[pass ? group.count - 1 - i : i];
            double time = candidate->entry->naming.timestamp;
            const Entry *best = candidate->pair.depth;
            if (candidate->role == ROLE_DEPTH) {
                last = candidate->entry;
                candidate->used = true;
            } else if (last && fabs(last->naming.timestamp - time) <
                                   (best ? fabs(best->naming.timestamp - time) : TIME_TOLERANCE)) {
                candidate->pair.depth = last;
            }
        }
    }
}

// Where several camera files have one key, they are weighed later, with those that folders share.
static void match_cameras(Group group) {
    Entry *camera = NULL;
    size_t cameras = 0;
    for (size_t i = 0; i < group.count; i++) {
        cameras += group.items[i]->role == ROLE_CAMERA;
        camera = group.items[i]->role == ROLE_CAMERA ? group.items[i]->entry : camera;
    }
    for (size_t i = 0; cameras == 1 && i < group.count; i++) {
        if (group.items[i]->role == ROLE_PICTURE) {
            group.items[i]->pair.camera = camera;
            camera->used = true;
        }
    }
}

// Results are named after their photos, without the extension.
static void refuse_clashes(Group group, Arena *arena) {
    const char *problem = group.count > 1 ? describe_ambiguity(group, arena) : NULL;
    for (size_t i = 0; problem && i < group.count; i++) {
        group.items[i]->pair.depth = NULL;
        group.items[i]->pair.problem = problem;
    }
}

// NULL if the candidate sits this round out.
static const char *key_in(Round round, const Candidate *candidate, Arena *arena) {
    const Naming *naming = &candidate->entry->naming;
    bool open = !candidate->used && candidate->role != ROLE_CAMERA;
    switch (round) {
    case ROUND_STRICT:
        return open ? naming->strict_key : NULL;
    case ROUND_LOOSE:
        return open ? naming->loose_key : NULL;
    case ROUND_TIME:
        return open && naming->timestamp > 0 ? naming->folder_key : NULL;
    case ROUND_CAMERA:
        return candidate->role != ROLE_DEPTH && naming->loose_key[0] ? naming->loose_key : NULL;
    default:
        return candidate->role == ROLE_PICTURE
                   ? path_without_extension(candidate->entry->relative, arena)
                   : NULL;
    }
}

static void play_round(const Matcher *matcher, Round round) {
    Arena scratch = {0};
    Group open = {ARENA_NEW(&scratch, Candidate *, matcher->count), 0};
    for (Candidate *candidate = matcher->all; candidate < matcher->all + matcher->count;
         candidate++) {
        candidate->key = key_in(round, candidate, &scratch);
        if (candidate->key) {
            open.items[open.count++] = candidate;
        }
    }
    qsort((void *)open.items, open.count, sizeof(Candidate *), by_key);
    for (size_t first = 0, end = 0; first < open.count; first = end) {
        while (end < open.count && strcmp(open.items[end]->key, open.items[first]->key) == 0) {
            end++;
        }
        Group group = {open.items + first, end - first};
        if (round == ROUND_STRICT) {
            match_names(matcher, group);
        } else if (round == ROUND_LOOSE) {
            tell_two_apart(group);
            match_names(matcher, group);
        } else if (round == ROUND_TIME) {
            match_times(group);
        } else if (round == ROUND_CAMERA) {
            match_cameras(group);
        } else {
            refuse_clashes(group, matcher->arena);
        }
    }
    arena_free(&scratch);
}

// With a folder of their own, depth maps are the files in it, whatever they are called.
static void add_candidates(Matcher *matcher, const Listing *listing) {
    const Listing *depth_maps = matcher->options->depth_maps;
    for (size_t i = 0; i < listing->entries.count; i++) {
        Entry *entry = &listing->entries.items[i];
        Naming *naming = &entry->naming;
        if (listing == depth_maps && naming->role == ROLE_PICTURE) {
            naming->role = ROLE_DEPTH;
        }
        naming->by_folder &= listing != depth_maps;
        bool passed_over = depth_maps && listing != depth_maps && naming->role == ROLE_DEPTH;
        if (!passed_over && naming->role != ROLE_OTHER && naming->role != ROLE_POINTS) {
            matcher->all[matcher->count++] =
                (Candidate){.entry = entry, .role = naming->role, .pair.photo = entry};
        }
    }
}

Pairs match_by_name(const Listing *listing, const PairingOptions *options, Arena *arena) {
    Arena scratch = {0};
    const Listing *depth_maps = options->depth_maps;
    size_t most = listing->entries.count + (depth_maps ? depth_maps->entries.count : 0);
    Matcher matcher = {ARENA_NEW(&scratch, Candidate, most), 0, options, arena};
    add_candidates(&matcher, listing);
    if (depth_maps) {
        add_candidates(&matcher, depth_maps);
    }
    for (Round round = ROUND_STRICT; round <= ROUND_OUTPUT; round++) {
        play_round(&matcher, round);
    }
    Pairs pairs = {0};
    for (size_t i = 0; i < matcher.count; i++) {
        Candidate *candidate = &matcher.all[i];
        Entry *entry = candidate->entry;
        entry->used |= candidate->used || candidate->pair.depth;
        if (candidate->role == ROLE_PICTURE && (entry->used || !entry->naming.annotation)) {
            *LIST_PUSH(arena, &pairs) = candidate->pair;
        }
    }
    arena_free(&scratch);
    return pairs;
}
