// Finds each photo's depth map, and a camera file of its own, by their names alone.
#pragma once

#include "dataset/pair.h"

// One pair for each photo, in the listing's order. Marks the entries that it uses.
Pairs match_by_name(const Listing *listing, const PairingOptions *options, Arena *arena);
