// Finding the files that a model names, as its author meant them.
#pragma once

#include "model/import.h"

// `folder` is "" or, for a name in a material library, that library's folder with its slash. The
// source is only ever asked for relative names: of an absolute path or a URL, just the end counts.
// If the result is false and the import has not failed, the file is missing.
bool side_file_open(Import *import, const char *name, const char *folder, Arena *arena, File *file);

// With forward slashes, and without quotes, outer spaces, "./" or a folder that ".." leaves again.
char *path_tidy(const char *name, Arena *arena);

// What follows the last slash.
const char *path_leaf(const char *path);
