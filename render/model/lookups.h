// The side files that an import asked for, found or not. A kept model is still right as long as
// each of those names gives the same answer.
#pragma once

#include "assets/file.h"

typedef struct Lookup {
    const char *name;
    Hash key; // zero: there was no such file
} Lookup;

typedef LIST_OF(Lookup) Lookups;

typedef struct Recorder {
    const FileSource *source;
    Lookups *lookups;
    Arena *arena; // of the list
} Recorder;

// A source that passes on to the recorder's, and notes each answer.
FileSource recorder_source(Recorder *recorder);

// Asks again. If an answer differs, `key` is changed by that answer and the result is false.
bool lookups_still_hold(const Lookups *lookups, const FileSource *source, const char *referrer,
                        Hash *key);
