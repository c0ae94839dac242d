// The elements of an XML file, one after another, without their namespace prefixes.
#pragma once

#include "model/import.h"

typedef struct Element {
    const char *name;
    const char **attributes; // names and values in turn, then NULL; NULL at the element's end
} Element;

// Calls `visit` at the start and the end of each element, until the import fails.
bool xml_read(Import *import, const File *file,
              void (*visit)(void *context, const Element *element), void *context);

// NULL if it is absent.
const char *xml_text(const Element *element, const char *attribute);

// `fallback` if it is absent. If it is no finite number, or is absent with a NAN fallback, the
// import fails and the result is 0.
double xml_number(Import *import, const Element *element, const char *attribute, double fallback);

// Up to `most` numbers with spaces between them. Gives their count.
size_t xml_numbers(const Element *element, const char *attribute, double *values, size_t most);
