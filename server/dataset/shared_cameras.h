// Camera files that serve all the photos of a folder.
#pragma once

#include "dataset/pair.h"

// Gives each pair that has no camera yet the nearest such file in its photo's folder or above it,
// or a warning that names the files that could not be used.
void shared_cameras_assign(const Listing *listing, const Pairs *pairs, Arena *arena);
