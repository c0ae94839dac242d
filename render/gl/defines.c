#include "gl/defines.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void add_line(Defines *features, const char *line) {
    size_t room = sizeof features->text - features->length;
    size_t added = (size_t)snprintf(features->text + features->length, room, "#define %s\n", line);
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
    add_line(features, line);
}

void defines_flag(Defines *features, const char *name, bool wanted) {
    if (wanted) {
        add_line(features, name);
    }
}
