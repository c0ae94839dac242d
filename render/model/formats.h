// Knows a model file by its content, and hands it to its reader.
#pragma once

#include "model/rig.h"

typedef struct ModelRequest {
    File file;
    const char *entry;       // which model in a ZIP; may be NULL
    const char *variant;     // of a glTF's materials; may be NULL
    const FileSource *files; // for the files that the model names
    const char *referrer;    // what their names are relative to
} ModelRequest;

// The rig lives in `arena`, and keeps nothing of the request.
bool formats_read(const ModelRequest *request, const Limits *limits, Arena *arena, Rig *rig,
                  Error *error);
