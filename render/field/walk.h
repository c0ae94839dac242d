// Whatever follows the pointers in a tree of structs.
#pragma once

#include "base/bytes.h"
#include "field/field.h"

// The struct and all that it points to, as one block. Equal trees give equal bytes.
Bytes table_pack(const Table *table, const void *value, Arena *arena);

// Turns such a block back into the struct, in place.
void table_unpack(const Table *table, void *packed);

typedef bool FileVisitor(void *context, const char *name, Error *error);

// Calls `visit` for each FILE_FIELD that is set, until it fails. The error gets that pointer.
bool table_visit_files(const Table *table, const void *value, FileVisitor *visit, void *context,
                       Error *error);
