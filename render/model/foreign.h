// Formats that are not read, known well enough to name them and the way to convert them.
#pragma once

#include "base/bytes.h"

typedef struct ForeignFormat {
    const char *title;  // follows "the file is"
    const char *advice; // NULL if it is no model at all
} ForeignFormat;

// NULL if the content is of no such format.
const ForeignFormat *foreign_by_content(Bytes file);

// For the members of a ZIP. NULL unless it is a model's extension.
const ForeignFormat *foreign_by_name(const char *name);
