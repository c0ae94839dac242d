#include "assets/uri.h"

#include <ctype.h>
#include <nettle/base64.h>
#include <stdlib.h>
#include <strings.h>

bool uri_is_data(const char *name) {
    return strncasecmp(name, "data:", strlen("data:")) == 0;
}

char *uri_unescape(const char *text, Arena *arena, size_t *size) {
    unsigned char *plain = arena_alloc_raw(arena, strlen(text) + 1, 1);
    size_t length = 0;
    for (; *text; length++) {
        bool escaped =
            text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        plain[length] = escaped ? (unsigned char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16)
                                : (unsigned char)*text;
        text += escaped ? 3 : 1;
    }
    plain[length] = '\0';
    if (size) {
        *size = length;
    }
    return (char *)plain;
}

bool uri_decode_base64(const char *text, size_t length, Arena *arena, Bytes *content) {
    while (length && (text[length - 1] == '=' || isspace((unsigned char)text[length - 1]))) {
        length--;
    }
    struct base64_decode_ctx decoder;
    (strpbrk(text, "-_") ? base64url_decode_init : base64_decode_init)(&decoder);
    uint8_t *bytes = arena_alloc_raw(arena, BASE64_DECODE_LENGTH(length), 1);
    *content = (Bytes){bytes, BASE64_DECODE_LENGTH(length)};
    // A lone last digit has six bits, which no byte leaves over.
    return base64_decode_update(&decoder, &content->size, bytes, length, text) && decoder.bits < 6;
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
        return uri_decode_base64(text, length, arena, content) ||
               FAIL(error, ERROR_INVALID, "the base64 text of a data: URI is damaged or cut short");
    }
    *content = (Bytes){(const uint8_t *)text, length};
    return true;
}
