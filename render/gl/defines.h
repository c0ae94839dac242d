// What a shader program is compiled for: the text of its #defines, which is also its key. Features
// choose programs and numbers are uniforms, so moving a slider compiles nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Defines {
    size_t length;
    char text[2048];
} Defines;

// Adds "#define " and the rest of the line.
__attribute__((format(printf, 2, 3))) void defines_add(Defines *features, const char *format, ...);

void defines_flag(Defines *features, const char *name, bool wanted);
