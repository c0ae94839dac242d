// The parts that messages about fields are made of. Results live in the reader's arena.
#pragma once

#include "field/field.h"

// Whether two words are the same, apart from letter case, spaces, hyphens and underscores.
bool same_word(const char *a, const char *b);

// The search for the known word that a misspelt one was meant to be. Start with `word` alone.
typedef struct Nearest {
    const char *word;
    const char *found; // NULL while nothing is close
    size_t distance;
} Nearest;

// Takes `meaning` if `spelling` is close to the word, and closer than those before it.
void nearest_consider(Nearest *nearest, const char *spelling, const char *meaning);

// Such as `"a", "b" or "c"`, from the words whose bits are in `among`.
const char *quote_words(Reader *reader, const char *const *words, unsigned among);

// Both fill in the error.
void report_mismatch(Reader *reader, const char *name, const char *expected, const json_t *json);
void report_unknown_key(Reader *reader, const Table *table, const char *key);

// `return REFUSE_VALUE(reader, "fov", "a number", json)`
#define REFUSE_VALUE(reader, name, expected, json)                                                 \
    (report_mismatch((reader), (name), (expected), (json)), false)
