// From a list of files to photos with their depth, calibration and labels. `brume dataset` and the
// route /v1/pairs both go through here.
#pragma once

#include "dataset/pair.h"

typedef struct Pairing {
    Pairs pairs;  // one for each photo, in the listing's order
    Words unused; // depth maps, sweeps, camera files and annotations that belong to no photo
} Pairing;

// The result lives in `arena`, and points into the listings. It fails only if a data set's own
// tables cannot be read; what is wrong with one photo is that pair's problem.
bool pairing_make(const Listing *listing, const PairingOptions *options, Arena *arena,
                  Pairing *pairing, Error *error);
