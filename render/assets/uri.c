#include "assets/uri.h"

#include <sodium.h>
#include <strings.h>

bool uri_is_data(const char *name) {
    return strncasecmp(name, "data:", strlen("data:")) == 0;
}

char *uri_unescape(const char *text, Arena *arena, size_t *size) {
    unsigned char *plain = arena_alloc_raw(arena, strlen(text) + 1, 1);
    size_t length = 0;
    for (; *text; length++) {
        bool escaped = text[0] == '%' && text[1] &&
                       sodium_hex2bin(&plain[length], 1, text + 1, 2, NULL, NULL, NULL) == 0;
        if (!escaped) {
            plain[length] = (unsigned char)*text;
        }
        text += escaped ? 3 : 1;
    }
    plain[length] = '\0';
    if (size) {
        *size = length;
    }
    return (char *)plain;
}

static bool decode_base64(const char *text, size_t length, Arena *arena, Bytes *content,
                          Error *error) {
    int alphabet = strpbrk(text, "-_") ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                       : sodium_base64_VARIANT_ORIGINAL_NO_PADDING;
    size_t capacity = length / 4 * 3 + 3;
    uint8_t *bytes = arena_alloc_raw(arena, capacity, 1);
    content->data = bytes;
    return sodium_base642bin(bytes, capacity, text, length, "= \t\r\n", &content->size, NULL,
                             alphabet) == 0 ||
           FAIL(error, ERROR_INVALID, "the base64 text of a data: URI is damaged or cut short");
}

bool uri_decode_data(const char *uri, Arena *arena, Bytes *content, Error *error) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        return FAIL(error, ERROR_INVALID,
                    "a data: URI needs a comma before its content, as in data:;base64,AAAA");
    }
    size_t length = 0;
    const char *text = uri_unescape(comma + 1, arena, &length);
    const size_t mark = strlen(";base64");
    if ((size_t)(comma - uri) >= mark && strncasecmp(comma - mark, ";base64", mark) == 0) {
        return decode_base64(text, length, arena, content, error);
    }
    *content = (Bytes){(const uint8_t *)text, length};
    return true;
}
