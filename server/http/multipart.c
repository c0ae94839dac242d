#include "http/multipart.h"

#include <strings.h>

enum { MAX_HEADER_BYTES = 8192, MAX_BOUNDARY_LENGTH = 200 };

#define MEDIA_TYPE "multipart/form-data"
#define DISPOSITION "\r\nContent-Disposition:"

bool is_multipart(const char *content_type) {
    return content_type && strncasecmp(content_type, MEDIA_TYPE, strlen(MEDIA_TYPE)) == 0;
}

// Copies the value at `*text`, quoted or not, and steps over it. Browsers and curl write a quote as
// %22 and leave backslashes alone; older clients put a backslash before it.
static void take_value(const char **text, char *value) {
    const char *at = *text;
    if (*at != '"') {
        size_t length = strcspn(at, "; \t\r");
        memcpy(value, at, length);
        value[length] = '\0';
        *text = at + length;
        return;
    }
    for (at++; *at && *at != '"' && *at != '\r'; at++, value++) {
        size_t escape = strncmp(at, "%22", 3) == 0 ? 2 : strncmp(at, "\\\"", 2) == 0;
        *value = (char)(escape ? '"' : *at);
        at += escape;
    }
    *value = '\0';
    *text = at;
}

// The parameter `key` of a header's value, which ends at a NUL or a line's end. NULL if absent.
static const char *find_parameter(const char *header, const char *key, Arena *arena) {
    char *value = arena_alloc_raw(arena, strlen(header) + 1, 1);
    for (const char *at = header; *(at += strcspn(at, ";\r")) == ';';) {
        at += 1 + strspn(at + 1, " \t");
        size_t length = strcspn(at, "=; \t\r");
        bool wanted = length == strlen(key) && strncasecmp(at, key, length) == 0;
        at += length;
        at += strspn(at, " \t=");
        take_value(&at, value);
        if (wanted) {
            return *value ? value : NULL;
        }
    }
    return NULL;
}

static const uint8_t *find(Bytes bytes, const char *text) {
    return bytes.size ? memmem(bytes.data, bytes.size, text, strlen(text)) : NULL;
}

static Bytes after(Bytes bytes, const uint8_t *from) {
    return (Bytes){from, bytes.size - (size_t)(from - bytes.data)};
}

// `bytes` runs from the end of one boundary to the line break before the next.
static bool read_part(Bytes bytes, Arena *arena, Part *part, Error *error) {
    const uint8_t *blank = find(bytes, "\r\n\r\n");
    if (!blank || blank - bytes.data > MAX_HEADER_BYTES) {
        return FAIL(error, ERROR_SYNTAX,
                    "a multipart part's headers do not end with an empty line within %d bytes",
                    MAX_HEADER_BYTES);
    }
    const char *headers = arena_printf(arena, "%.*s", (int)(blank - bytes.data), bytes.data);
    const char *disposition = strcasestr(headers, DISPOSITION);
    disposition = disposition ? disposition + strlen(DISPOSITION) : "";
    *part = (Part){
        find_parameter(disposition, "name", arena), find_parameter(disposition, "filename", arena),
        find_parameter(disposition, "shared", arena), after(bytes, blank + strlen("\r\n\r\n"))};
    return part->name || FAIL(error, ERROR_SYNTAX, "a multipart part has no name");
}

bool multipart_parse(const char *content_type, Bytes body, Arena *arena, Parts *parts,
                     Error *error) {
    *parts = (Parts){0};
    const char *boundary = find_parameter(content_type, "boundary", arena);
    if (!boundary || strlen(boundary) > MAX_BOUNDARY_LENGTH) {
        return FAIL(error, ERROR_SYNTAX,
                    "the Content-Type has no usable boundary: let the HTTP client set that header");
    }
    const char *delimiter = arena_printf(arena, "\r\n--%s", boundary);
    // The first needs no line break before it.
    const uint8_t *first = find(body, delimiter + 2);
    if (!first) {
        return FAIL(error, ERROR_SYNTAX, "the multipart body does not contain its boundary");
    }
    for (Bytes rest = after(body, first + strlen(delimiter) - 2); !bytes_start_with(rest, "--");) {
        const uint8_t *end = find(rest, delimiter);
        if (!end) {
            return FAIL(error, ERROR_SYNTAX,
                        "the multipart body is cut short, or its lines do not end with CR LF");
        }
        if (parts->count == MULTIPART_MAX_PARTS) {
            return FAIL(error, ERROR_TOO_LARGE,
                        "a request may have %d parts: put a model's files in a ZIP",
                        MULTIPART_MAX_PARTS);
        }
        Bytes bytes = {rest.data, (size_t)(end - rest.data)};
        if (!read_part(bytes, arena, LIST_PUSH(arena, parts), error)) {
            return false;
        }
        rest = after(rest, end + strlen(delimiter));
    }
    return true;
}
