#include "model/formats.h"

#include "model/3mf/3mf.h"
#include "model/assimp/collada.h"
#include "model/assimp/fbx.h"
#include "model/foreign.h"
#include "model/gltf/gltf.h"
#include "model/obj/obj.h"
#include "model/ply/ply.h"
#include "model/stl.h"
#include "model/words.h"
#include "model/zip.h"

enum { SNIFFED_BYTES = 1 << 16 };

static const char FORMATS[] =
    "glTF, GLB, OBJ, STL, PLY, FBX, Collada, 3MF, or a ZIP of one of these";

static bool refuse_foreign(Import *import, const ForeignFormat *format) {
    return format->advice ? REFUSE(import, "the file is %s, which Brume does not read: %s",
                                   format->title, format->advice)
                          : REFUSE(import, "the file is %s; a model is %s", format->title, FORMATS);
}

static bool is_zip(Bytes file) {
    return bytes_start_with(file, "PK\3\4") || bytes_start_with(file, "PK\5\6");
}

static bool has_statement(Bytes text, const char *keyword) {
    for (Bytes line; text_take_line(&text, &line);) {
        if (word_is(text_take_word(&line), keyword)) {
            return true;
        }
    }
    return false;
}

static bool read_model(Import *import, Bytes file) {
    if (!stl_size_is_exact(file) && !foreign_by_content(file)) {
        file = text_as_utf8(file, &import->scratch);
    }
    Bytes text = text_trim(bytes_without_bom(file));
    Bytes head = {text.data, text.size < SNIFFED_BYTES ? text.size : SNIFFED_BYTES};
    Bytes first_word = text_take_word(&(Bytes){head.data, head.size});
    bool has_header = !stl_is_binary(file) || has_statement(head, "format");
    bool is_text = !memchr(head.data, 0, head.size);
    if (bytes_start_with(file, "glTF") || (is_text && bytes_start_with(text, "{"))) {
        return gltf_read(import, file);
    }
    if (word_is(first_word, "ply") && has_header) {
        return ply_read(import, file);
    }
    if (bytes_start_with(file, "Kaydara FBX") ||
        (is_text && has_statement(head, "fbxheaderextension:"))) {
        return fbx_read(import, bytes_without_bom(file));
    }
    if (bytes_start_with(text, "<") &&
        memmem(head.data, head.size, "<COLLADA", strlen("<COLLADA"))) {
        return collada_read(import, text);
    }
    const ForeignFormat *foreign = foreign_by_content(text);
    // A binary STL has no signature, so another model's outweighs all but an exact size.
    if (foreign && foreign->advice ? stl_size_is_exact(file) : stl_is_binary(file)) {
        return stl_read_binary(import, file);
    }
    if (foreign) {
        return refuse_foreign(import, foreign);
    }
    if (is_text && (word_is(first_word, "solid") || has_statement(head, "facet"))) {
        return stl_read_ascii(import, text);
    }
    if (has_statement(head, "v") || has_statement(head, "mtllib")) {
        return obj_read(import, file);
    }
    return REFUSE(import, "the file is not a model, or its start is damaged; a model is %s",
                  FORMATS);
}

static bool read_zip(Import *import, Bytes bytes, const char *entry, bool is_inner);

static bool read_member(Import *import, Zip *zip, const char *entry, bool is_inner) {
    const File *foreign = entry ? NULL : zip_foreign_model(zip);
    File model;
    if (foreign) {
        const ForeignFormat *format = foreign_by_name(foreign->name);
        // A USDZ is a ZIP that starts with a USD layer.
        bool is_usdz = strcmp(format->title, "USD") == 0 && foreign == zip_first_member(zip);
        refuse_foreign(import, is_usdz ? foreign_by_name(".usdz") : format);
        if (!is_usdz) {
            error_explain(import->error, "%.200s", foreign->name);
        }
        return false;
    }
    if (!zip_choose_model(zip, entry, &model, import->error)) {
        return false;
    }
    import->referrer = model.name;
    bool read = is_zip(model.bytes) && !is_inner ? read_zip(import, model.bytes, NULL, true)
                                                 : read_model(import, model.bytes);
    if (!read) {
        error_explain(import->error, "%.200s", model.name);
    }
    return read;
}

static bool read_zip(Import *import, Bytes bytes, const char *entry, bool is_inner) {
    Zip *zip = zip_unpack(import, bytes);
    if (!zip) {
        return false;
    }
    FileSource members = zip_source(zip);
    import->files = &members;
    import->referrer = "";
    // The ZIP and the data within its model each have the limit to themselves.
    import->unpacked = 0;
    bool read = three_mf_is_package(zip) ? three_mf_read(import, zip)
                                         : read_member(import, zip, entry, is_inner);
    import->files = NULL;
    return read;
}

bool formats_read(const ModelRequest *request, const Limits *limits, Arena *arena, Rig *rig,
                  Error *error) {
    Error fault = {0};
    Import import = {limits,
                     request->files,
                     request->referrer,
                     rig,
                     arena,
                     .seen = cache_create_index(),
                     .variant = request->variant,
                     .error = &fault};
    Bytes bytes = request->file.bytes;
    bool read = false;
    if (is_zip(bytes)) {
        read = read_zip(&import, bytes, request->entry, false);
    } else if (request->entry) {
        error_set(&fault, ERROR_INVALID, "`entry` names a model in a ZIP, and this is not one");
        error_locate(&fault, "/entry");
    } else {
        read = read_model(&import, bytes);
    }
    if (read && import.variant) {
        read = FAIL(&fault, ERROR_INVALID, "only a glTF model can have material variants");
        error_locate(&fault, "/variant");
    }
    cache_destroy(import.seen);
    arena_free(&import.scratch);
    if (!read) {
        *error = fault;
        error_explain(error, "%.200s", request->file.name);
    }
    return read;
}
