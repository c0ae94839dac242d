// What a shader program is compiled for: the text of its #defines, which is also its key. Features
// choose programs and numbers are uniforms, so moving a slider compiles nothing.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct Features {
    size_t length;
    char text[2048];
} Features;

// Adds "#define " and the rest of the line.
__attribute__((format(printf, 2, 3))) void features_define(Features *features, const char *format,
                                                           ...);

void features_flag(Features *features, const char *name, bool wanted);
void features_join(Features *features, const Features *more);
