// A PLY file as it is stored: elements with named properties, read row by row. assimp's reader
// drops face colours and takes a file that is cut short.
#pragma once

#include "model/import.h"
#include "model/number.h"

typedef enum PlyEncoding { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

typedef struct PlyProperty {
    Bytes name;
    NumberType type, count_type;
    bool is_list;
    double value;          // in the row last read
    LIST_OF(double) items; // likewise, of a list
} PlyProperty;

typedef struct PlyElement {
    Bytes name;
    size_t count;
    LIST_OF(PlyProperty) properties;
} PlyElement;

typedef struct PlyTable {
    Import *import;
    PlyEncoding encoding;
    LIST_OF(PlyElement) elements;
    LIST_OF(Bytes) textures; // names, from MeshLab's comments
    Bytes rest;              // the rows not yet read
} PlyTable;

// Reads the header, and checks that the file is long enough for its counts.
bool ply_open(Import *import, Bytes file, PlyTable *table);

// Rows must be read in the file's order. `row` is for messages.
bool ply_read_row(PlyTable *table, PlyElement *element, size_t row);

// Data after the last row means that the header does not describe the file.
bool ply_check_end(PlyTable *table);

// The first property with one of the names, which are separated by spaces. NULL if there is none.
const PlyProperty *ply_property(const PlyElement *element, const char *names);
