#include "model/ply/table.h"

#include <strings.h>

#include "base/memory.h"
#include "model/up_axis.h"
#include "model/words.h"

enum { MOST_PROPERTIES = 1024 };

static bool find_type(Bytes word, NumberType *type) {
    static const char *const names[][2] = {
        {"char", "int8"}, {"uchar", "uint8"}, {"short", "int16"},   {"ushort", "uint16"},
        {"int", "int32"}, {"uint", "uint32"}, {"float", "float32"}, {"double", "float64"}};
    for (*type = 0; *type < COUNT_OF(names); ++*type) {
        if (word_is(word, names[*type][0]) || word_is(word, names[*type][1])) {
            return true;
        }
    }
    return false;
}

static bool read_format(PlyTable *table, Bytes word) {
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    for (table->encoding = 0; table->encoding < COUNT_OF(names); table->encoding++) {
        if (word_is(word, names[table->encoding])) {
            return true;
        }
    }
    return false;
}

static bool is_count(double value) {
    return value >= 0 && value <= UINT32_MAX && value == floor(value);
}

static bool read_element(PlyTable *table, Bytes line) {
    Bytes name = text_take_word(&line);
    double count = 0;
    if (!word_number(text_take_word(&line), &count) || !is_count(count)) {
        return false;
    }
    *LIST_PUSH(&table->import->scratch, &table->elements) =
        (PlyElement){name, .count = (size_t)count};
    return table->elements.count <= MOST_PROPERTIES;
}

static bool read_property(PlyTable *table, Bytes line) {
    Bytes word = text_take_word(&line);
    PlyProperty property = {.is_list = word_is(word, "list")};
    if (!table->elements.count ||
        (property.is_list && !find_type(text_take_word(&line), &property.count_type)) ||
        !find_type(property.is_list ? text_take_word(&line) : word, &property.type)) {
        return false;
    }
    property.name = text_take_word(&line);
    PlyElement *element = &table->elements.items[table->elements.count - 1];
    *LIST_PUSH(&table->import->scratch, &element->properties) = property;
    return element->properties.count <= MOST_PROPERTIES;
}

static bool read_header_line(PlyTable *table, Bytes key, Bytes line) {
    if (word_is(key, "element") || word_is(key, "property")) {
        return word_is(key, "element") ? read_element(table, line) : read_property(table, line);
    }
    Bytes first = text_take_word(&line);
    if (word_is(key, "comment") && word_is(first, "texturefile")) {
        *LIST_PUSH(&table->import->scratch, &table->textures) = text_trim(line);
    }
    return !word_is(key, "format") || read_format(table, first);
}

static bool check_length(PlyTable *table) {
    size_t left = table->rest.size + (table->encoding == PLY_ASCII);
    for (size_t e = 0; e < table->elements.count; e++) {
        PlyElement *element = &table->elements.items[e];
        size_t least = 0;
        for (size_t p = 0; p < element->properties.count; p++) {
            const PlyProperty *property = &element->properties.items[p];
            NumberType first = property->is_list ? property->count_type : property->type;
            least += table->encoding == PLY_ASCII ? strlen("0 ") : number_size(first);
        }
        if (element->count * least > left) {
            return REFUSE(table->import, "the PLY is cut short: it has no room for %zu of \"%.*s\"",
                          element->count, SHOWN(element->name));
        }
        left -= element->count * least;
        element->count = least ? element->count : 0;
    }
    return true;
}

bool ply_open(Import *import, Bytes file, PlyTable *table) {
    *table = (PlyTable){import, .rest = bytes_without_bom(file)};
    size_t number = 1;
    bool crlf = false;
    for (Bytes line; text_take_line(&table->rest, &line); number++) {
        Bytes values = line;
        Bytes key = text_take_word(&values);
        size_t ending = (size_t)(table->rest.data - line.data) - line.size;
        if (word_is(key, "end_header")) {
            // After a header of lone CRs, a LF is the first byte of the data.
            size_t taken = ending == 2 && !crlf;
            table->rest = (Bytes){table->rest.data - taken, table->rest.size + taken};
            import->rig->up_axis =
                up_axis_of_header((Bytes){file.data, (size_t)(line.data - file.data)});
            return check_length(table);
        }
        crlf |= ending == 2 || (ending && line.data[line.size] == '\n');
        if (!read_header_line(table, key, values) && table->rest.size) {
            return REFUSE(import, "line %zu of the PLY's header cannot be read: \"%.*s\"", number,
                          SHOWN(line));
        }
    }
    return REFUSE(import, "the PLY is cut short: its header has no end_header");
}

static bool take_value(const PlyTable *table, Bytes *source, NumberType type, double *value) {
    if (table->encoding == PLY_ASCII) {
        return word_number(text_take_word(source), value);
    }
    size_t size = number_size(type);
    if (source->size < size) {
        source->size = 0;
        return false;
    }
    uint8_t swapped[sizeof(double)] = {0};
    for (size_t i = 0; table->encoding == PLY_BIG_ENDIAN && i < size; i++) {
        swapped[i] = source->data[size - 1 - i];
    }
    *value = number_load(type, table->encoding == PLY_BIG_ENDIAN ? swapped : source->data);
    *source = (Bytes){source->data + size, source->size - size};
    return true;
}

static bool take_property(PlyTable *table, Bytes *source, PlyProperty *property) {
    if (!property->is_list) {
        return take_value(table, source, property->type, &property->value);
    }
    double count = 0;
    bool taken = take_value(table, source, property->count_type, &count) && is_count(count);
    for (property->items.count = 0; taken && property->items.count < (size_t)count;) {
        taken = take_value(table, source, property->type,
                           LIST_PUSH(&table->import->scratch, &property->items));
    }
    return taken;
}

bool ply_read_row(PlyTable *table, PlyElement *element, size_t row) {
    // In text a row is a line, so that a missing number does not shift all that follow.
    Bytes line = {table->rest.data, 0};
    while (table->encoding == PLY_ASCII && !text_trim(line).size &&
           text_take_line(&table->rest, &line)) {
    }
    Bytes *source = table->encoding == PLY_ASCII ? &line : &table->rest;
    for (size_t p = 0; p < element->properties.count; p++) {
        PlyProperty *property = &element->properties.items[p];
        if (!take_property(table, source, property)) {
            return REFUSE(table->import, "the PLY is %s: %.*s %zu of %zu has no valid \"%.*s\"",
                          table->rest.size ? "damaged" : "cut short", SHOWN(element->name), row + 1,
                          element->count, SHOWN(property->name));
        }
    }
    return true;
}

bool ply_check_end(PlyTable *table) {
    for (size_t i = 0; i < table->rest.size; i++) {
        if (table->rest.data[i] > ' ') {
            return REFUSE(table->import,
                          "the PLY is damaged: it has %zu bytes more than its header describes",
                          table->rest.size);
        }
    }
    return true;
}

const PlyProperty *ply_property(const PlyElement *element, const char *names) {
    Bytes rest = {(const uint8_t *)names, strlen(names)};
    for (Bytes name; (name = text_take_word(&rest)).size;) {
        for (size_t p = 0; p < element->properties.count; p++) {
            const PlyProperty *property = &element->properties.items[p];
            if (property->name.size == name.size &&
                strncasecmp((const char *)property->name.data, (const char *)name.data,
                            name.size) == 0) {
                return property;
            }
        }
    }
    return NULL;
}
