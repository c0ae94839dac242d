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

// With forward slashes, and without quotes, outer spaces, "./" or a folder that ".." leaves again.
char *path_tidy(const char *name, Arena *arena);

// The same text for all paths that differ only in letter case, or in how accents are composed.
char *path_fold(const char *path, Arena *arena);
