#include "field/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_WORD = 48 };

static const char *skip_separators(const char *text) {
    while (*text == '_' || *text == '-' || *text == ' ') {
        text++;
    }
    return text;
}

bool same_word(const char *a, const char *b) {
    for (;; a++, b++) {
        a = skip_separators(a);
        b = skip_separators(b);
        if (!*a || !*b || tolower((unsigned char)*a) != tolower((unsigned char)*b)) {
            return !*a && !*b;
        }
    }
}

static size_t fold(const char *word, char *folded) {
    size_t length = 0;
    for (word = skip_separators(word); *word && length < LONGEST_WORD;
         word = skip_separators(word + 1)) {
        folded[length++] = (char)tolower((unsigned char)*word);
    }
    folded[length] = '\0';
    return length;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

// Insertions, deletions, substitutions and swaps of neighbours.
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                  cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            cost[i][j] = swapped ? smaller(best, cost[i - 2][j - 2] + 1) : best;
        }
    }
    return cost[rows][columns];
}

void nearest_consider(Nearest *nearest, const char *spelling, const char *meaning) {
    char word[LONGEST_WORD + 1] = "";
    char known[LONGEST_WORD + 1] = "";
    size_t word_length = fold(nearest->word, word);
    size_t known_length = fold(spelling, known);
    size_t distance = edit_distance(word, word_length, known, known_length);
    bool contained =
        smaller(word_length, known_length) >= 3 && (strstr(word, known) || strstr(known, word));
    bool close = distance <= (word_length + 1) / 3 || contained;
    if (close && (!nearest->found || distance < nearest->distance)) {
        nearest->found = meaning;
        nearest->distance = distance;
    }
}

const char *quote_words(Reader *reader, const char *const *words, unsigned among) {
    const char *text = "";
    const char *last = NULL;
    for (unsigned i = 0; words[i]; i++) {
        if (among & BIT(i)) {
            if (last) {
                text = arena_printf(reader->arena, "%s%s\"%s\"", text, *text ? ", " : "", last);
            }
            last = words[i];
        }
    }
    return arena_printf(reader->arena, "%s%s\"%s\"", text, *text ? " or " : "", last ? last : "");
}

// Such as `the text "abc"` or `a list of 2`.
static const char *quote_value(Reader *reader, const json_t *json) {
    switch (json_typeof(json)) {
    case JSON_OBJECT:
        return "an object";
    case JSON_ARRAY:
        return arena_printf(reader->arena, "a list of %zu", json_array_size(json));
    case JSON_STRING:
        return arena_printf(reader->arena, "the text \"%.60s\"", json_string_value(json));
    case JSON_INTEGER:
    case JSON_REAL:
        return arena_printf(reader->arena, "%.12g", json_number_value(json));
    case JSON_TRUE:
        return "true";
    case JSON_FALSE:
        return "false";
    default:
        return "null";
    }
}

// Whether a string holds other JSON, as when a value was quoted or encoded twice.
static bool is_quoted_json(const json_t *json) {
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    char *end = NULL;
    (void)strtod(text, &end);
    return *text &&
           (!*end || strchr("[{", *text) || same_word(text, "true") || same_word(text, "false"));
}

void report_mismatch(Reader *reader, const char *name, const char *expected, const json_t *json) {
    error_set(reader->error, ERROR_INVALID, "\"%s\" must be %s, not %s%s", name, expected,
              quote_value(reader, json), is_quoted_json(json) ? "; remove the quotes" : "");
}

static Nearest nearest_key(const Table *table, const char *key) {
    Nearest nearest = {.word = key};
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        nearest_consider(&nearest, field->name, field->name);
        for (const char *const *other = field->synonyms; other && *other; other++) {
            if (same_word(*other, key)) {
                nearest_consider(&nearest, *other, field->name);
            }
        }
    }
    return nearest;
}

static const char *advise_on_key(Reader *reader, const Table *table, const char *key) {
    Nearest nearest = nearest_key(table, key);
    const char *known = "";
    for (const Field *field = table->fields; field < table->fields + table->count; field++) {
        bool is_typo = nearest.found && nearest.distance <= 1;
        if (!is_typo && field->table && table_field(field->table, key)) {
            return arena_printf(reader->arena, "it belongs inside \"%s\"", field->name);
        }
        known = arena_printf(reader->arena, "%s%s%s", known, *known ? ", " : "", field->name);
    }
    return nearest.found ? arena_printf(reader->arena, "did you mean \"%s\"?", nearest.found)
                         : arena_printf(reader->arena, "the fields here are %s", known);
}

void report_unknown_key(Reader *reader, const Table *table, const char *key) {
    error_set(reader->error, ERROR_INVALID, "unknown field \"%.60s\"; %s", key,
              advise_on_key(reader, table, key));
    // RFC 6901 escapes, built from the end because each piece goes in front.
    for (size_t i = strnlen(key, sizeof reader->error->pointer); i > 0;) {
        size_t end = i;
        while (i > 0 && key[i - 1] != '~' && key[i - 1] != '/') {
            i--;
        }
        const char *escape = "";
        if (i > 0) {
            escape = key[i - 1] == '~' ? "~0" : "~1";
        }
        error_locate(reader->error, "%s%.*s", escape, (int)(end - i), key + i);
        i -= i > 0;
    }
    error_locate(reader->error, "/");
}
