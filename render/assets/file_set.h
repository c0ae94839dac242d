// Finding a file by name among those that came together: the parts of a request, or the members of
// a ZIP. A zeroed set is empty. Once filled, any number of threads may search it.
#pragma once

#include "base/error.h"
#include "base/hash.h"

typedef struct FileSetEntry {
    const char *name;
    const char *folded; // from path_fold
    Hash key;           // equal keys mean equal bytes
    size_t index;       // the owner's number for the file
    bool is_alias;      // a second name of a file, which yields to another file's first name
} FileSetEntry;

typedef struct FileSet {
    const char *title; // for messages, such as "the ZIP"
    LIST_OF(FileSetEntry) entries;
} FileSet;

// Fills in `folded`. The name must outlive the set.
void file_set_add(FileSet *set, FileSetEntry entry, Arena *arena);

// The file that `name` means, in any letter case. With a `referrer`, a model gave the name: it is
// relative to that model, and the nearest file of that name in any folder will do. Without one, a
// user gave it, and it may lack or add leading folders but must not name other ones.
// Gives NULL with ERROR_NOT_FOUND if none fits, and with ERROR_INVALID if two that differ fit
// alike.
const FileSetEntry *file_set_find(const FileSet *set, const char *name, const char *referrer,
                                  Arena *scratch, Error *error);
