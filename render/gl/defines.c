#include "gl/defines.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void append(Defines *features, const char *before, const char *text, const char *after) {
    size_t room = sizeof features->text - features->length;
    size_t added =
        (size_t)snprintf(features->text + features->length, room, "%s%s%s", before, text, after);
    if (added >= room) {
        abort(); // the limits on layers and maps keep every program's features far shorter
    }
    features->length += added;
}

void defines_add(Defines *features, const char *format, ...) {
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    append(features, "#define ", line, "\n");
}

void defines_flag(Defines *features, const char *name, bool wanted) {
    if (wanted) {
        append(features, "#define ", name, "\n");
    }
}

void defines_join(Defines *features, const Defines *more) {
    append(features, "", more->text, "");
}
