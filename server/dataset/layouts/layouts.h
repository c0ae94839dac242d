// What the folders of known data sets say beyond the names of a photo and its depth map: where
// sweeps, calibration, poses and labels lie, and which frames belong together.
#pragma once

#include "dataset/calibration.h"

// Completes the pairs that were matched by name.
bool layouts_apply(const Listing *listing, const PairingOptions *options, const Pairs *pairs,
                   Arena *arena, Error *error);

// The rest is for the layouts themselves.

// One photo, while its layout is looked at.
typedef struct Probe {
    const Listing *listing;
    Pair *pair;
    const char *path; // the photo's absolute one
    const char *stem; // its file's name without the extension
    Arena *arena;     // for what the pair keeps
    Arena *scratch;
} Probe;

// The file at an absolute path, marked as used; or NULL.
__attribute__((format(printf, 2, 3))) Entry *probe_file(const Probe *probe, const char *format,
                                                        ...);

// Says that the data set has no depth for this frame, unless some was found.
void probe_skip(const Probe *probe, const char *reason);

// Does nothing unless the photo is in one of the layouts of KITTI.
void kitti_recognise(const Probe *probe);
bool kitti_is_calibration(const char *text);
bool kitti_read_calibration(const Listing *listing, const Pair *pair, const char *text,
                            bool with_pose, Arena *arena, Calibration *calibration, Error *error);

// These describe many photos in one set of tables. `photos` has, by its path below `folder`, the
// index of each photo's pair.
typedef struct TableJob {
    const Listing *listing;
    const char *folder; // absolute, without a slash at its end
    const json_t *photos;
    const Pairs *pairs;
    Arena *arena, *scratch;
    Error *error;
} TableJob;

bool nuscenes_read_tables(const TableJob *job);
bool ddad_read_tables(const TableJob *job);

// The pair of the photo that a table names, or NULL.
Pair *table_pair(const TableJob *job, const char *name);

// Gives a pair its calibration and, unless it has depth already, the sweep that a table names.
void table_assign(const TableJob *job, Pair *pair, const Calibration *calibration,
                  const char *sweep);
