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

// Where a pass over the text has come to.
typedef struct Scan {
    uint8_t previous; // the last byte that is not white space
    bool after_key;   // which ended a key
    size_t depth;
    bool in_object[1024]; // by depth
} Scan;

static bool is_one_of(uint8_t byte, const char *set) {
    return byte && strchr(set, byte);
}

// Whether a value begins here although another has just ended.
static bool lacks_separator(Bytes text, size_t at, const Scan *scan) {
    bool after_word = isalnum(scan->previous);
    if (scan->depth == 0 || !(after_word || is_one_of(scan->previous, "\"]}"))) {
        return false;
    }
    Bytes rest = from(text, at);
    bool begins_word = is_one_of(text.data[at], "-0123456789") || bytes_start_with(rest, "true") ||
                       bytes_start_with(rest, "false") || bytes_start_with(rest, "null");
    return is_one_of(text.data[at], "\"[{") ||
           (begins_word && (!after_word || isspace(text.data[at - 1]))) ||
           (text.data[at] == '-' && isdigit(scan->previous));
}

// Two numbers that have run together cannot be told apart, so the hint is at the first.
static const char *malformed_number(Bytes text, size_t at) {
    at += text.data[at] == '-';
    if (at + 1 < text.size && text.data[at] == '0' && isdigit(text.data[at + 1])) {
        return "this number starts with a needless 0, or a comma is missing in it";
    }
    int points = 0;
    for (; at < text.size && is_one_of(text.data[at], ".0123456789"); at++) {
        points += text.data[at] == '.';
    }
    return points > 1 ? "this number has two points, so a comma may be missing in it" : NULL;
}

static const char *hint_at(Bytes text, size_t at, const Scan *scan) {
    uint8_t byte = text.data[at];
    uint8_t previous = scan->previous;
    if (byte == ',') {
        size_t next = skip_space(text, at + 1);
        bool closes = next < text.size && (text.data[next] == '}' || text.data[next] == ']');
        return closes ? "this is a trailing comma; remove it" : NULL;
    }
    if (byte == '.' && !isdigit(previous) && previous != '.') {
        return "a number needs a digit before its point, as in 0.5";
    }
    if (lacks_separator(text, at, scan)) {
        return scan->after_key ? "a colon is missing before this"
                               : "a comma is missing before this";
    }
    if (byte == '#' && previous == ':') {
        return "a colour needs double quotes";
    }
    const char *cause = find_hint(from(text, at), STRAY_TOKENS, COUNT_OF(STRAY_TOKENS));
    if (!cause && is_one_of(previous, ",:[") && is_one_of(byte, "-0123456789")) {
        return malformed_number(text, at);
    }
    if (!cause && previous == '{' && isalpha(byte)) {
        return "keys need double quotes (a shell may have removed them)";
    }
    return cause;
}

// The offset of the quote, line break or end of the text that ends the string opened at `at`.
static size_t string_end(Bytes text, size_t at) {
    for (at++; at < text.size && !is_one_of(text.data[at], "\"\r\n"); at++) {
        at += text.data[at] == '\\' && at + 1 < text.size;
    }
    return at;
}

// Without its quote, a string swallows punctuation up to the next string or the end of the line.
static bool is_unclosed(Bytes text, size_t start, size_t end) {
    size_t last = end - 1;
    while (last > start && isspace(text.data[last])) {
        last--;
    }
    if (end == text.size) {
        return is_one_of(text.data[last], "}]"); // else the text may be cut short
    }
    size_t next = skip_space(text, end + 1);
    return text.data[end] != '"' || (is_one_of(text.data[last], ",:[{") && next == end + 1 &&
                                     next < text.size && !is_one_of(text.data[next], ",:]}"));
}

static void step(Scan *scan, uint8_t byte) {
    bool in_object = scan->in_object[scan->depth % COUNT_OF(scan->in_object)];
    scan->after_key = byte == '"' && in_object && is_one_of(scan->previous, "{,");
    scan->previous = byte;
    if (is_one_of(byte, "[{")) {
        scan->in_object[++scan->depth % COUNT_OF(scan->in_object)] = byte == '{';
    } else if (is_one_of(byte, "]}") && scan->depth > 0) {
        scan->depth--;
    }
}

// The first known mistake among the bytes that the parser read.
static const char *find_mistake(Bytes text, size_t end, size_t *offset) {
    // The token at fault is the last one, so earlier bytes only give its context.
    enum { LOOK_BACK = 4096 };
    Scan scan = {0};
    for (size_t at = skip_space(text, 0); at < end; at = skip_space(text, at + 1)) {
        bool opens_string = text.data[at] == '"';
        size_t last = opens_string ? string_end(text, at) : at;
        const char *cause = last + LOOK_BACK > end ? hint_at(text, at, &scan) : NULL;
        if (!cause && opens_string && is_unclosed(text, at, last)) {
            cause = "the closing quote of this string is missing";
        }
        if (cause) {
            *offset = at;
            return cause;
        }
        step(&scan, text.data[at]);
        at = last;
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
    const char *hint = find_mistake(text, end, &offset);
    if (hint) {
        report(text, offset, hint, "", error);
    } else {
        report(text, offset, advice_for(failure), failure->text, error);
    }
}
