#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

// Formats in front of what `text` holds, and cuts what no longer fits.
__attribute__((format(printf, 4, 0))) static void
prepend(char *text, size_t size, const char *separator, const char *format, va_list arguments) {
    char joined[2 * sizeof((Error){0}).detail + 2];
    (void)vsnprintf(joined, size, format, arguments);
    size_t length = strlen(joined);
    (void)snprintf(joined + length, sizeof joined - length, "%s%s", separator, text);
    joined[size - 1] = '\0';
    memcpy(text, joined, strlen(joined) + 1);
    text_make_printable(text);
}

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    // Built aside, because an argument may be the old detail.
    Error fresh = {.kind = kind};
    va_list arguments;
    va_start(arguments, format);
    prepend(fresh.detail, sizeof fresh.detail, "", format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_locate(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    prepend(error->pointer, sizeof error->pointer, "", format, arguments);
    va_end(arguments);
}

void error_explain(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    prepend(error->detail, sizeof error->detail, ": ", format, arguments);
    va_end(arguments);
}
