// Finding the files that a model names, as its author meant them.
#pragma once

#include "assets/file.h"

typedef struct Reference {
    const char *name;     // as the model spells it
    const char *folder;   // "" or, for a name in a material library, its folder with the slash
    const char *referrer; // the model's File.name
} Reference;

// Tries the places where such a file is usually found. The source is only ever asked for relative
// names: of an absolute path or a URL, just the end counts. ERROR_NOT_FOUND if it is in none.
bool file_search(const FileSource *source, Reference reference, Arena *arena, File *file,
                 Error *error);
