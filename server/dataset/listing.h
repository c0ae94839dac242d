// The files below a folder that may belong to a data set, on a disk or known only by name.
#pragma once

#include <jansson.h>

#include "base/bytes.h"
#include "base/error.h"
#include "dataset/names.h"

// The folder of Brume's own records, which also marks the folder that holds it as a result.
#define RECORDS_FOLDER ".brume"

typedef struct Entry {
    const char *path;     // to open it by
    const char *relative; // below the folder that was listed
    Naming naming;
    bool used; // set by pairing, once it belongs to a photo
} Entry;

typedef LIST_OF(const char *) Words;

// Lives in the arena that it was made in. Once paired, any number of threads may read it.
typedef struct Listing {
    LIST_OF(Entry) entries; // in a fixed order
    Entry **by_name;        // the same, sorted by `relative`
    const char *root;       // the folder's absolute path, with a slash at its end
    const json_t *texts;    // NULL on a disk; else each name's content, or null
} Listing;

// Follows links. Leaves out hidden files, earlier results, the folder `other` unless it is NULL,
// and whatever matches a glob in `excluded`.
bool listing_of_folder(const char *folder, const char *other, const Words *excluded, Arena *arena,
                       Listing *listing, Error *error);

// `texts` has a member for each relative path, and must outlive the listing. Nothing in such a
// listing ever touches the disk.
Listing listing_of_texts(const json_t *texts, Arena *arena);

const char *listing_absolute(const Listing *listing, const Entry *entry, Arena *arena);

// The file at an absolute path, or NULL. On a disk it may lie outside the folder, as a drive's
// calibration does.
Entry *listing_find(const Listing *listing, const char *absolute, Arena *arena);

// The first listed file whose absolute path starts with `prefix`, or NULL.
Entry *listing_find_first(const Listing *listing, const char *prefix);

// All of a file, followed by a NUL.
bool listing_read(const Listing *listing, const Entry *entry, Arena *arena, Bytes *content,
                  Error *error);

// Absolute, with a slash at its end. NULL if there is no such folder.
const char *real_folder(const char *path, Arena *arena);

// The parts of a list with commas, which may be NULL.
Words split_list(const char *list, Arena *arena);
