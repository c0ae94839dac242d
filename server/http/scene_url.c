#include "http/scene_url.h"

#include <nettle/base64.h>
#include <zlib.h>

#include "assets/uri.h"
#include "base/memory.h"

enum { MOST_EXPANSION = 1032 }; // that deflate is capable of

const char *scene_url_encode(Bytes text, Arena *arena) {
    uLongf size = compressBound(text.size);
    uint8_t *deflated = arena_alloc_raw(arena, size, 1);
    if (compress(deflated, &size, text.data, text.size) != Z_OK) {
        memory_require(NULL);
    }
    struct base64_encode_ctx encoder;
    base64url_encode_init(&encoder);
    char *argument = ARENA_NEW(arena, char, BASE64_ENCODE_RAW_LENGTH(size) + 1);
    size_t length = base64_encode_update(&encoder, argument, size, deflated);
    base64_encode_final(&encoder, argument + length);
    argument[strcspn(argument, "=")] = '\0';
    return argument;
}

// Plain base64 will do too. Its "+" has become a space by the time it gets here.
static bool decode_base64(const char *argument, Arena *arena, Bytes *bytes) {
    char *digits = arena_printf(arena, "%s", argument);
    for (char *space = digits; (space = strchr(space, ' '));) {
        *space = '+';
    }
    return uri_decode_base64(digits, strlen(digits), arena, bytes);
}

bool scene_url_decode(const char *argument, size_t limit, Arena *arena, Bytes *text, Error *error) {
    Bytes deflated;
    if (!decode_base64(argument, arena, &deflated)) {
        return FAIL(error, ERROR_SYNTAX,
                    "\"scene\" is not base64url, or is cut short: it must be the JSON, compressed "
                    "with zlib and then encoded. POST /v1/sign makes such a URL");
    }
    // Pages of the buffer that are never written cost nothing.
    uLongf size = deflated.size * MOST_EXPANSION < limit ? deflated.size * MOST_EXPANSION : limit;
    uint8_t *inflated = arena_alloc_raw(arena, ++size, 1);
    int status = uncompress(inflated, &size, deflated.data, deflated.size);
    if (size > limit) {
        return FAIL(error, ERROR_TOO_LARGE,
                    "the scene inflates to more than %zu bytes, the limit for one in a URL", limit);
    }
    *text = (Bytes){inflated, size};
    return status == Z_OK ||
           FAIL(error, ERROR_SYNTAX,
                "\"scene\" is not a whole zlib stream: the URL may have been cut short, or the "
                "JSON not compressed, or compressed as gzip or raw deflate");
}
