// The files below a folder that may belong to a data set.
#pragma once

#include "base/error.h"
#include "dataset/names.h"

// The folder of Brume's own records, which also marks the folder that holds it as a result.
#define RECORDS_FOLDER ".brume"

typedef struct Entry {
    const char *path;     // to open it by
    const char *relative; // below the folder that was listed
    Naming naming;
} Entry;

typedef LIST_OF(Entry) Entries;
typedef LIST_OF(const char *) Words;

// Appends them in a fixed order, following links. Leaves out hidden files, earlier results, the
// folder `other` unless it is NULL, and whatever matches a glob in `excluded`.
bool list_entries(const char *folder, const char *other, const Words *excluded, Arena *arena,
                  Entries *entries, Error *error);

// The parts of a list with commas, which may be NULL.
Words split_list(const char *list, Arena *arena);
