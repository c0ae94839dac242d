#include "model/formats.h"

#include "model/gltf/gltf.h"
#include "model/zip.h"

static bool read_model(Import *import, Bytes file) {
    return gltf_read(import, file);
}

static bool read_zip(Import *import, Bytes bytes, const char *entry) {
    Zip *zip = zip_unpack(import, bytes);
    File model;
    if (!zip || !zip_choose_model(zip, entry, &model, import->error)) {
        return false;
    }
    FileSource members = zip_source(zip);
    import->files = &members;
    import->referrer = model.name;
    // The ZIP and the data within its model each have the limit to themselves.
    import->unpacked = 0;
    bool read = read_model(import, model.bytes);
    import->files = NULL;
    if (!read) {
        error_explain(import->error, "%.200s", model.name);
    }
    return read;
}

bool formats_read(const ModelRequest *request, const Limits *limits, Arena *arena, Rig *rig,
                  Error *error) {
    Error fault = {0};
    Import import = {limits, request->files,         request->referrer, rig,
                     arena,  .seen = import_index(), .error = &fault};
    Bytes bytes = request->file.bytes;
    bool read = false;
    if (bytes_start_with(bytes, "PK\3\4") || bytes_start_with(bytes, "PK\5\6")) {
        read = read_zip(&import, bytes, request->entry);
    } else if (request->entry) {
        error_set(&fault, ERROR_INVALID, "`entry` names a model in a ZIP, and this is not one");
        error_locate(&fault, "/entry");
    } else {
        read = read_model(&import, bytes);
    }
    cache_destroy(import.seen);
    arena_free(&import.scratch);
    if (!read) {
        *error = fault;
        error_explain(error, "%.200s", request->file.name);
    }
    return read;
}
