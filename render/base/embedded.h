// Files compiled into the program by cmake/embed.cmake.
#pragma once

#include <stddef.h>
#include <string.h>

#include "base/bytes.h"

// A table of these ends with a NULL name. Each file's bytes are followed by a NUL.
typedef struct EmbeddedFile {
    const char *name;
    Bytes bytes;
} EmbeddedFile;

// NULL if absent.
static inline const EmbeddedFile *embedded_find(const EmbeddedFile *table, const char *name) {
    while (table->name && strcmp(table->name, name) != 0) {
        table++;
    }
    return table->name ? table : NULL;
}
