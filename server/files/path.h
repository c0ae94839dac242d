// The parts of a path, from its text alone.
#pragma once

#include <stdbool.h>

#include "base/arena.h"

// "." if it has none.
const char *path_folder(const char *path, Arena *arena);

// What follows the folder.
const char *path_name(const char *path);

// `extension` has no dot, and matches in any letter case.
bool path_has_extension(const char *path, const char *extension);
