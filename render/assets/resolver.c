#include "assets/resolver.h"

#include "assets/uri.h"
#include "base/cache.h"

typedef struct Resolver {
    FileSource host;
    Arena *arena;
    Cache *answers;
} Resolver;

typedef struct Answer {
    File file;
    ErrorKind refusal;
    const char *detail; // of the refusal
} Answer;

// A data: URI can be megabytes long, so one that is asked for again is known by its address.
static Hash key_of(const char *name, const char *referrer) {
    if (uri_is_data(name)) {
        return hash_more((Hash){0}, (const void *)&name, sizeof name);
    }
    return hash_more(hash_bytes(name, strlen(name)), referrer, referrer ? strlen(referrer) + 1 : 0);
}

static Answer *ask(const Resolver *resolver, const char *name, const char *referrer) {
    Answer *answer = ARENA_NEW(resolver->arena, Answer, 1);
    Error error;
    const FileSource *host = &resolver->host;
    if (uri_is_data(name) ? !file_from_data_uri(name, resolver->arena, &answer->file, &error)
                          : !host->open(host->context, arena_printf(resolver->arena, "%s", name),
                                        referrer, resolver->arena, &answer->file, &error)) {
        answer->refusal = error.kind;
        answer->detail = arena_printf(resolver->arena, "%s", error.detail);
    }
    return answer;
}

static bool open_once(void *context, const char *name, const char *referrer, Arena *arena,
                      File *file, Error *error) {
    (void)arena;
    const Resolver *resolver = context;
    Hash key = key_of(name, referrer);
    Answer *answer = cache_get(resolver->answers, key);
    if (!answer) {
        answer = ask(resolver, name, referrer);
        cache_put(resolver->answers, key, answer, 0);
    }
    *file = answer->file;
    return !answer->refusal || FAIL(error, answer->refusal, "%s", answer->detail);
}

FileSource resolver_create(FileSource host, Arena *arena) {
    Resolver *resolver = ARENA_NEW(arena, Resolver, 1);
    *resolver = (Resolver){host, arena, cache_create_index_in(arena)};
    return (FileSource){open_once, resolver};
}
