// The output folder. docs/datasets.md gives its layout.
#pragma once

#include <jansson.h>

#include "base/bytes.h"
#include "dataset/listing.h"
#include "dataset/recipe.h"

// How the names of the COCO files at its top begin.
#define COCO_PREFIX "labels-coco"

typedef struct Results {
    const char *folder;
    const char *shard;    // such as "-0-of-4", or empty
    const char *manifest; // its name, which differs between shards
} Results;

// Makes the folder, and locks this shard's share of it for as long as `arena`. Refuses a folder
// where results could land on the `sources`, or on files that are not an earlier run's.
bool results_open(const Results *results, const Words *sources, const Recipe *recipe, Arena *arena,
                  Error *error);

// Takes away the manifests and COCO files of earlier runs, which may vouch for files that this run
// replaces. Those of the other shards of its own number stay.
void results_withdraw_summaries(const Results *results);

// The path of a file that is named relative to the folder.
const char *results_path(const Results *results, const char *name, Arena *arena);

// Writes a file so that it appears whole or not at all, and so that a killed run leaves nothing
// among the results even on NFS, where output_file_save would. No two threads may use one `lane`
// at once.
bool results_save(const Results *results, size_t lane, const char *name, Bytes bytes, Error *error);

// Renames a file that no longer fits the settings, so that it is neither used nor lost. It goes for
// good when its successor is saved.
void results_retire(const Results *results, const char *name);

// What is known of the files made from a photo, by their folders: an empty object at first. It
// lives as long as `arena`.
json_t *results_load_record(const Results *results, const Entry *photo, Arena *arena);
bool results_save_record(const Results *results, size_t lane, const Entry *photo,
                         const json_t *record, Error *error);
