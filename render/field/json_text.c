#include "field/json_text.h"

#include "field/syntax_hints.h"

// An empty object is three bytes of text and over 200 in jansson, so brackets are counted too.
enum { BYTES_PER_CONTAINER = 16, CONTAINERS_ALWAYS_ALLOWED = 1 << 16 };

enum { LONGEST_PLAIN_STRING = 1024 }; // anything longer is embedded data

// The offset of the quote that closes the string opened at `at`, or the end of the text.
static size_t skip_string(Bytes text, size_t at) {
    for (;;) {
        const uint8_t *quote = memchr(text.data + at + 1, '"', text.size - at - 1);
        if (!quote) {
            return text.size;
        }
        at = (size_t)(quote - text.data);
        size_t backslashes = 0;
        while (text.data[at - 1 - backslashes] == '\\') {
            backslashes++;
        }
        if (backslashes % 2 == 0) {
            return at;
        }
    }
}

static bool check_size(size_t size, const Limits *limits, Error *error) {
    return size <= limits->json_bytes ||
           FAIL(error, ERROR_TOO_LARGE, "the JSON has %zu bytes, and the limit is %zu", size,
                limits->json_bytes);
}

static bool check_structure(Bytes text, const Limits *limits, Error *error) {
    size_t most = limits->json_bytes / BYTES_PER_CONTAINER;
    most = most < CONTAINERS_ALWAYS_ALLOWED ? CONTAINERS_ALWAYS_ALLOWED : most;
    size_t depth = 0;
    size_t containers = 0;
    size_t embedded = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.data[at];
        if (byte == '"') {
            size_t length = skip_string(text, at) - at;
            embedded += length > LONGEST_PLAIN_STRING ? length : 0;
            at += length;
        } else if (byte == '[' || byte == '{') {
            if (++depth > limits->json_depth) {
                return FAIL(error, ERROR_INVALID, "the JSON is nested more than %zu levels deep",
                            limits->json_depth);
            }
            if (++containers > most) {
                return FAIL(error, ERROR_INVALID, "the JSON has more than %zu lists and objects",
                            most);
            }
        } else if ((byte == ']' || byte == '}') && depth > 0) {
            depth--;
        }
    }
    return check_size(text.size - embedded, limits, error);
}

// The costs are jansson's blocks with malloc's overhead, and the structs that a scene is read into.
size_t json_text_memory(Bytes text) {
    static const uint16_t COSTS[256] = {[','] = 64, [':'] = 96, ['['] = 192, ['{'] = 640};
    enum { STRING_COST = 48, STRING_COPIES = 3 };
    size_t bytes = 0;
    for (size_t at = 0; at < text.size; at++) {
        bytes += COSTS[text.data[at]];
        if (text.data[at] == '"') {
            size_t length = skip_string(text, at) - at;
            bytes += STRING_COST + STRING_COPIES * length;
            at += length;
        }
    }
    return bytes;
}

static json_t *parse(Bytes text, size_t flags, const Limits *limits, Error *error) {
    text = bytes_without_bom(text);
    if (!json_check_start(text, error) || !check_structure(text, limits, error)) {
        return NULL;
    }
    json_error_t failure;
    json_t *json =
        json_loadb((const char *)text.data, text.size, flags | JSON_DECODE_ANY, &failure);
    if (!json) {
        json_explain_failure(text, &failure, error);
    }
    return json;
}

json_t *json_text_parse(Bytes text, const Limits *limits, Error *error) {
    return check_size(text.size, limits, error) ? parse(text, JSON_REJECT_DUPLICATES, limits, error)
                                                : NULL;
}

json_t *json_text_parse_exported(Bytes text, const Limits *limits, Error *error) {
    return parse(text, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, limits, error);
}
