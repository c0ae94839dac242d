// Finds each photo's depth map and calibration by their names.
#pragma once

#include "dataset/listing.h"

typedef struct Pair {
    const Entry *photo;
    const Entry *depth;  // NULL if there is a problem
    const Entry *camera; // NULL if there is none
    const char *problem;
} Pair;

typedef struct Pairing {
    LIST_OF(Pair) pairs; // one for each photo, in the order of the entries
    Words unused;        // depth maps and annotations that belong to no photo
} Pairing;

// Of a depth map and a disparity map for one photo, `disparity` says which is taken.
Pairing pair_entries(const Entries *entries, bool disparity, Arena *arena);
