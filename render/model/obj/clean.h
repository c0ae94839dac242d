// Checks an OBJ line by line and writes it again in the one form that assimp reads faithfully. It
// would skip indented lines and numbers like ".5", and take a line that was cut short.
#pragma once

#include "model/import.h"

// Faces that are drawn alike. In the clean text, a material's name is its index among these.
typedef struct ObjStyle {
    Bytes material; // empty: none
    bool smooth;
} ObjStyle;

typedef struct CleanObj {
    Bytes text;
    Arena text_arena;         // the caller frees it, whatever the result
    Vec3 origin;              // of the vertices in the text
    LIST_OF(Bytes) libraries; // what follows each `mtllib`
    LIST_OF(ObjStyle) styles;
} CleanObj;

// The text lives in `text_arena`, and the rest in the import's scratch arena.
bool obj_clean(Import *import, Bytes file, CleanObj *clean);
