#include "json/member.h"

// The index of the quote that closes the string opened at `at`, or at least the text's size.
static size_t string_end(Bytes text, size_t at) {
    for (at++; at < text.size && text.data[at] != '"'; at++) {
        at += text.data[at] == '\\';
    }
    return at;
}

Bytes json_find_list(Bytes text, const char *key) {
    size_t length = strlen(key);
    long depth = 0;
    bool follows_key = false;
    const uint8_t *start = NULL;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.data[at];
        if (byte == '"') {
            size_t end = string_end(text, at);
            follows_key = depth == 1 && end < text.size && end - at - 1 == length &&
                          memcmp(text.data + at + 1, key, length) == 0;
            at = end;
        } else if (byte == '[' || byte == '{') {
            if (++depth == 2 && follows_key && byte == '[') {
                start = text.data + at;
            }
        } else if ((byte == ']' || byte == '}') && --depth == 1 && start) {
            return (Bytes){start, (size_t)(text.data + at + 1 - start)};
        }
    }
    return (Bytes){0};
}
