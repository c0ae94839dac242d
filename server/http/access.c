#include "http/access.h"

#include <arpa/inet.h>
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <strings.h>

#include "http/routes.h"

enum { STATUS_NO_CONTENT = 204 };

// Entries may end with a slash, as an origin does when it is copied from an address bar.
static bool is_listed(const char *list, const char *word, size_t length) {
    while (list && *(list += strspn(list, ", "))) {
        size_t span = strcspn(list, ", ");
        size_t entry = span - (list[span - 1] == '/');
        if ((entry == 1 && *list == '*') || (entry == length && !strncasecmp(list, word, length))) {
            return true;
        }
        list += span;
    }
    return false;
}

static bool is_allowed_host(const Access *access, const char *host) {
    size_t length = host[0] == '[' ? strcspn(host, "]") + 1 : strcspn(host, ":");
    char name[256];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, host);
    const char *last_label = strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
    struct in_addr address;
    return strcasecmp(last_label, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET) ||
           is_listed(access->hosts, name, strlen(name)) ||
           is_listed(access->hosts, host, strlen(host));
}

static bool is_own_origin(const Request *request, const char *origin) {
    const char *host = request->host;
    const char *authority = strstr(origin, "://");
    // A proxy may have changed the Host, but only a browser sets this, and no page can.
    const char *site = headers_find(&request->headers, "Sec-Fetch-Site");
    return (host && authority && strcasecmp(authority + strlen("://"), host) == 0) ||
           (site && strcmp(site, "same-origin") == 0);
}

bool access_check_site(const Request *request, Error *error) {
    const Access *access = &request->service->options.access;
    const char *host = request->host;
    if (access->checks_host && host && !is_allowed_host(access, host)) {
        return FAIL(error, ERROR_FORBIDDEN,
                    "this service has no token, so it answers only to localhost and not to the "
                    "Host \"%.100s\": start it with --token or --allow-host",
                    host);
    }
    const char *origin = headers_find(&request->headers, "Origin");
    return !origin || is_own_origin(request, origin) ||
           is_listed(access->origins, origin, strlen(origin)) ||
           FAIL(error, ERROR_FORBIDDEN,
                "pages of the Origin \"%.100s\" may not use this service: start it with "
                "--allow-origin",
                origin);
}

void access_add_headers(Request *request) {
    const char *allowed = request->service->options.access.origins;
    const char *origin = headers_find(&request->headers, "Origin");
    if (allowed) {
        reply_header(request, "Vary", "Origin");
    }
    if (origin && is_listed(allowed, origin, strlen(origin))) {
        reply_header(request, "Access-Control-Allow-Origin", origin);
        reply_header(request, "Timing-Allow-Origin", origin);
        reply_header(request, "Access-Control-Expose-Headers",
                     "ETag, Server-Timing, Retry-After, Brume-Scale, Brume-Warning, X-Request-Id");
    }
}

bool handle_preflight(Request *request, Error *error) {
    (void)error;
    request->reply.status = STATUS_NO_CONTENT;
    reply_header(request, "Access-Control-Allow-Methods", "GET, POST, DELETE");
    reply_header(request, "Access-Control-Allow-Headers",
                 "Authorization, Content-Encoding, Content-Type, If-None-Match, X-Request-Id");
    reply_header(request, "Access-Control-Max-Age", "600");
    return true;
}

static void digest_texts(const char *key, const char *const *texts, uint8_t *digest) {
    struct hmac_sha256_ctx hmac;
    hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
    for (; *texts; texts++) {
        hmac_sha256_update(&hmac, strlen(*texts), (const uint8_t *)*texts);
    }
    hmac_sha256_digest(&hmac, SHA256_DIGEST_SIZE, digest);
}

const char *access_sign(const char *token, const char *expires, const char *scene, Arena *arena) {
    uint8_t digest[SHA256_DIGEST_SIZE];
    digest_texts(token, (const char *[]){expires, ".", scene, NULL}, digest);
    char *signature = ARENA_NEW(arena, char, BASE16_ENCODE_LENGTH(sizeof digest) + 1);
    base16_encode_update(signature, sizeof digest, digest);
    return signature;
}

// Takes a time that tells nothing of the secret, not even its length.
static bool equals_secret(const char *given, const char *secret) {
    uint8_t digests[2][SHA256_DIGEST_SIZE];
    digest_texts("", (const char *[]){given, NULL}, digests[0]);
    digest_texts("", (const char *[]){secret, NULL}, digests[1]);
    return memeql_sec(digests[0], digests[1], SHA256_DIGEST_SIZE);
}

static bool check_signature(const Request *request, const char *token, const char *signature,
                            Error *error) {
    const char *expires = headers_find(&request->arguments, "expires");
    const char *scene = headers_find(&request->arguments, "scene");
    Arena arena = {0};
    bool genuine = expires && scene && expires[strspn(expires, "0123456789")] == '\0' &&
                   equals_secret(signature, access_sign(token, expires, scene, &arena));
    arena_free(&arena);
    if (!genuine) {
        return FAIL(error, ERROR_UNAUTHORIZED, "the signature does not match this URL");
    }
    return time(NULL) <= strtoll(expires, NULL, 10) ||
           FAIL(error, ERROR_UNAUTHORIZED, "this signed URL has expired");
}

bool access_check_token(const Request *request, Error *error) {
    const char *token = request->service->options.access.token;
    if (!token || request->route->audience == AUDIENCE_ANYONE) {
        return true;
    }
    const char *signature = headers_find(&request->arguments, "signature");
    if (signature && request->route->audience == AUDIENCE_TOKEN_OR_SIGNATURE) {
        return check_signature(request, token, signature, error);
    }
    const char *credentials = headers_find(&request->headers, "Authorization");
    if (!credentials || strncasecmp(credentials, "Bearer ", strlen("Bearer ")) != 0) {
        return FAIL(
            error, ERROR_UNAUTHORIZED,
            "this service needs its token: send the header \"Authorization: Bearer TOKEN\"");
    }
    credentials += strlen("Bearer ");
    return equals_secret(credentials + strspn(credentials, " "), token) ||
           FAIL(error, ERROR_UNAUTHORIZED, "the token is wrong");
}
