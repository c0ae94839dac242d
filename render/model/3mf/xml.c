#include "model/3mf/xml.h"

#include <expat.h>

#include "base/memory.h"
#include "model/words.h"

// expat 2.9 deprecates the older call.
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
#define XML_GetCurrentLineNumber XML_GetCurrentLineNumber64
#endif

enum { PIECE_BYTES = 1 << 20 };

typedef struct Parsing {
    Import *import;
    XML_Parser parser;
    void (*visit)(void *context, const Element *element);
    void *context;
    size_t depth;
} Parsing;

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static void pass_on(Parsing *parsing, const char *name, const char **attributes) {
    if (!import_failed(parsing->import)) {
        parsing->visit(parsing->context, &(Element){without_prefix(name), attributes});
    }
    if (import_failed(parsing->import)) {
        XML_StopParser(parsing->parser, XML_FALSE);
    }
}

static void start_element(void *context, const char *name, const char **attributes) {
    Parsing *parsing = context;
    if (++parsing->depth > parsing->import->limits->json_depth) {
        error_set(parsing->import->error, ERROR_INVALID, "it nests more than %zu elements",
                  parsing->import->limits->json_depth);
    }
    pass_on(parsing, name, attributes);
}

static void end_element(void *context, const char *name) {
    ((Parsing *)context)->depth--;
    pass_on(context, name, NULL);
}

bool xml_read(Import *import, const File *file,
              void (*visit)(void *context, const Element *element), void *context) {
    Parsing parsing = {import, memory_require(XML_ParserCreate(NULL)), visit, context, 0};
    XML_SetUserData(parsing.parser, &parsing);
    XML_SetElementHandler(parsing.parser, start_element, end_element);
    bool parsed = true;
    for (size_t at = 0; parsed && at <= file->bytes.size; at += PIECE_BYTES) {
        bool is_last = file->bytes.size - at < PIECE_BYTES;
        parsed = XML_Parse(parsing.parser, (const char *)file->bytes.data + at,
                           is_last ? (int)(file->bytes.size - at) : PIECE_BYTES, is_last);
    }
    if (!parsed && !import_failed(import)) {
        error_set(import->error, ERROR_INVALID, "the XML is damaged or cut short: %s",
                  XML_ErrorString(XML_GetErrorCode(parsing.parser)));
    }
    if (import_failed(import)) {
        error_explain(import->error, "line %lu of %.200s", XML_GetCurrentLineNumber(parsing.parser),
                      file->name);
    }
    XML_ParserFree(parsing.parser);
    return !import_failed(import);
}

const char *xml_text(const Element *element, const char *attribute) {
    for (const char **pair = element->attributes; *pair; pair += 2) {
        if (strcmp(without_prefix(pair[0]), attribute) == 0) {
            return pair[1];
        }
    }
    return NULL;
}

size_t xml_numbers(const Element *element, const char *attribute, double *values, size_t most) {
    const char *text = xml_text(element, attribute);
    Bytes rest = {(const uint8_t *)text, text ? strlen(text) : 0};
    size_t count = 0;
    while (text && count < most && word_number(text_take_word(&rest), &values[count]) &&
           isfinite(values[count])) {
        count++;
    }
    return count;
}

double xml_number(Import *import, const Element *element, const char *attribute, double fallback) {
    double value = 0;
    if (xml_numbers(element, attribute, &value, 1)) {
        return value;
    }
    if (!isnan(fallback) && !xml_text(element, attribute)) {
        return fallback;
    }
    error_set(import->error, ERROR_INVALID, "<%.40s> needs a number as its %s", element->name,
              attribute);
    return 0;
}
