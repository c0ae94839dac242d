#include "model/lookups.h"

static bool open_and_note(void *context, const char *name, const char *referrer, Arena *arena,
                          File *file, Error *error) {
    const Recorder *recorder = context;
    const FileSource *source = recorder->source;
    bool found = source->open(source->context, name, referrer, arena, file, error);
    *LIST_PUSH(recorder->arena, recorder->lookups) =
        (Lookup){arena_printf(recorder->arena, "%s", name), found ? file->key : (Hash){0}};
    return found;
}

FileSource recorder_source(Recorder *recorder) {
    return (FileSource){open_and_note, recorder};
}

bool lookups_still_hold(const Lookups *lookups, const FileSource *source, const char *referrer,
                        Hash *key) {
    for (size_t i = 0; i < lookups->count; i++) {
        Arena scratch = {0};
        File file;
        Error error;
        const Lookup *lookup = &lookups->items[i];
        bool found = source->open(source->context, lookup->name, referrer, &scratch, &file, &error);
        Hash found_key = found ? file.key : (Hash){0};
        arena_free(&scratch);
        if (!hash_equal(found_key, lookup->key)) {
            *key = hash_more(hash_more(*key, &i, sizeof i), &found_key, sizeof found_key);
            return false;
        }
    }
    return true;
}
