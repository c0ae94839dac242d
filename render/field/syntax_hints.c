#include "field/syntax_hints.h"

#include <ctype.h>

#include "base/memory.h"

typedef struct Hint {
    const char *start, *cause;
} Hint;

#define COMMENT "JSON has no comments; remove this one"
#define CURLY_QUOTES "these are curly (smart) quotes; use straight double quotes"
#define NOT_FINITE "JSON has no NaN or Infinity; give a finite number, or leave the field out"
#define ODD_SPACE "this is a no-break or invisible space; replace it with a plain one"

static const Hint OTHER_FILES[] = {
    {"\xff\xfe", "the text is UTF-16; save it as UTF-8"},
    {"\xfe\xff", "the text is UTF-16; save it as UTF-8"},
    {"\x1f\x8b", "this is gzip data; unpack it first"},
    {"PK\x03\x04", "this is a ZIP or an office document"},
    {"\x89PNG", "this is a PNG picture"},
    {"\xff\xd8\xff", "this is a JPEG picture"},
    {"glTF", "this is a GLB model; name it in a scene, as an object's \"model\""},
    {"{\\rtf", "this is rich text (RTF); save it as plain text"},
    {"<", "this is HTML or XML"},
    {"%7B", "the text is URL-encoded; send it as it is"},
    {"scene=", "this is a form; send the JSON alone, or as the multipart part \"scene\""},
};

// What may stand outside strings, where the parser gave up.
static const Hint STRAY_TOKENS[] = {
    {"//", COMMENT},
    {"/*", COMMENT},
    {"#", COMMENT},
    {"```", "this is a Markdown code fence; remove the lines with ```"},
    {"'", "JSON takes double quotes, not single quotes"},
    {"\u201c", CURLY_QUOTES},
    {"\u201d", CURLY_QUOTES},
    {"\u201e", CURLY_QUOTES},
    {"\u2018", CURLY_QUOTES},
    {"\u2019", CURLY_QUOTES},
    {"\xc2\xa0", ODD_SPACE},
    {"\u200b", ODD_SPACE},
    {"\u202f", ODD_SPACE},
    {"\u3000", ODD_SPACE},
    {"\ufeff", "this is a second byte order mark; remove it"},
    {"\u2212", "this is a typographic minus sign; use a hyphen"},
    {"\u2013", "this is a dash; use a hyphen"},
    {"NaN", NOT_FINITE},
    {"nan", NOT_FINITE},
    {"Infinity", NOT_FINITE},
    {"-Infinity", NOT_FINITE},
    {"inf,", NOT_FINITE},
    {"inf}", NOT_FINITE},
    {"True", "Python's True is true in JSON; write the text with json.dumps"},
    {"False", "Python's False is false in JSON; write the text with json.dumps"},
    {"None", "Python's None is null in JSON; write the text with json.dumps"},
    {"0x", "JSON has no hexadecimal numbers; write a colour as \"#rrggbb\""},
};

static Bytes from(Bytes text, size_t offset) {
    return (Bytes){text.data + offset, text.size - offset};
}

static size_t skip_space(Bytes text, size_t at) {
    while (at < text.size && isspace(text.data[at])) {
        at++;
    }
    return at;
}

static const char *find_hint(Bytes text, const Hint *hints, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (bytes_start_with(text, hints[i].start)) {
            return hints[i].cause;
        }
    }
    return NULL;
}

static void report(Bytes text, size_t offset, const char *cause, const char *found, Error *error) {
    int line = 1;
    int column = 1;
    for (size_t at = 0; at < offset; at++) {
        bool line_ends = text.data[at] == '\n';
        bool continues_character = (text.data[at] & 0xc0) == 0x80;
        line += line_ends;
        column = line_ends ? 1 : column + !continues_character;
    }
    error_set(error, ERROR_SYNTAX, "not valid JSON at line %d, column %d: %s%s", line, column,
              cause, found);
    error->line = line;
    error->column = column;
}

bool json_check_start(Bytes text, Error *error) {
    const char *cause = find_hint(text, OTHER_FILES, COUNT_OF(OTHER_FILES));
    if (skip_space(text, 0) == text.size) {
        cause = "the text is empty";
    } else if (text.size >= 2 && (text.data[0] == 0 || text.data[1] == 0)) {
        cause = "the text is UTF-16 or UTF-32, or binary; save it as UTF-8";
    }
    if (cause) {
        report(text, 0, cause, "", error);
    }
    return !cause;
}

// `previous` is the last byte before `at` that is not white space.
static const char *hint_at(Bytes text, size_t at, uint8_t previous) {
    uint8_t byte = text.data[at];
    if (byte == ',') {
        size_t next = skip_space(text, at + 1);
        bool closes = next < text.size && (text.data[next] == '}' || text.data[next] == ']');
        return closes ? "this is a trailing comma; remove it" : NULL;
    }
    if (byte == '.' && !isdigit(previous) && previous != '.') {
        return "a number needs a digit before its point, as in 0.5";
    }
    if (byte == '"' &&
        (previous == '"' || previous == ']' || previous == '}' || isdigit(previous))) {
        return "a comma or colon is missing before this";
    }
    if (byte == '#' && previous == ':') {
        return "a colour needs double quotes";
    }
    const char *cause = find_hint(from(text, at), STRAY_TOKENS, COUNT_OF(STRAY_TOKENS));
    if (!cause && previous == '{' && isalpha(byte)) {
        return "keys need double quotes (a shell may have removed them)";
    }
    return cause;
}

// The first known mistake outside strings, among the bytes that the parser read.
static const char *find_stray_token(Bytes text, size_t end, size_t *offset) {
    // The token at fault is the last one, so earlier bytes only tell where strings are.
    enum { LOOK_BACK = 4096 };
    bool in_string = false;
    uint8_t previous = 0;
    for (size_t at = 0; at < end; at++) {
        uint8_t byte = text.data[at];
        if (in_string) {
            at += byte == '\\';
            in_string = byte != '"';
        } else if (!isspace(byte)) {
            const char *cause = at + LOOK_BACK > end ? hint_at(text, at, previous) : NULL;
            if (cause) {
                *offset = at;
                return cause;
            }
            in_string = byte == '"';
            previous = byte;
        }
    }
    return NULL;
}

static const char *advice_for(const json_error_t *failure) {
    switch (json_error_code(failure)) {
    case json_error_invalid_utf8:
        return "the text is not UTF-8; save it as UTF-8: ";
    case json_error_premature_end_of_input:
        return "the text ends early; is it cut short, or a bracket or quote not closed? ";
    case json_error_end_of_input_expected:
        return "more text follows the JSON value: ";
    case json_error_duplicate_key:
        return "a key is given twice; keep one: ";
    case json_error_numeric_overflow:
        return "the number is too large: ";
    case json_error_null_character:
        return "text cannot hold a NUL character: ";
    default:
        return strstr(failure->text, "escape") ? "write a backslash as \\\\, or use / in a path: "
                                               : "";
    }
}

void json_explain_failure(Bytes text, const json_error_t *failure, Error *error) {
    size_t end = (size_t)failure->position < text.size ? (size_t)failure->position : text.size;
    size_t offset = end > 0 ? end - 1 : 0;
    const char *hint = find_stray_token(text, end, &offset);
    if (hint) {
        report(text, offset, hint, "", error);
    } else {
        report(text, offset, advice_for(failure), failure->text, error);
    }
}
