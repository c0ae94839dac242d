#include "model/formats.h"

#include "base/memory.h"
#include "model/assimp/fbx.h"
#include "model/gltf/gltf.h"
#include "model/obj/obj.h"
#include "model/ply/ply.h"
#include "model/stl.h"
#include "model/words.h"
#include "model/zip.h"

enum { SNIFFED_BYTES = 1 << 16 };

static const char FORMATS[] = "glTF, GLB, OBJ, STL, PLY, FBX, or a ZIP of one of these";

// What people send in place of a model.
static const char *mistaken_kind(Bytes file) {
    static const char *const kinds[][2] = {
        {"\x89PNG", "a PNG image"},
        {"\xff\xd8\xff", "a JPEG image"},
        {"RIFF", "a WebP image or other media"},
        {"BLENDER", "a Blender project"},
        {"\x1f\x8b", "compressed with gzip"},
        {"Rar!", "a RAR archive"},
        {"7z\xbc\xaf", "a 7z archive"},
        {"<", "HTML or XML"},
        {"version https://git-lfs", "a Git LFS pointer to the real file"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (bytes_start_with(file, kinds[i][0])) {
            return kinds[i][1];
        }
    }
    return file.size ? NULL : "empty";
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
    Bytes text = text_trim(text_start(file));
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
        return fbx_read(import, text_start(file));
    }
    bool is_utf16 = bytes_start_with(file, "\xff\xfe") || bytes_start_with(file, "\xfe\xff");
    if (!is_utf16 && stl_is_binary(file)) {
        return stl_read_binary(import, file);
    }
    if (mistaken_kind(text)) {
        return REFUSE(import, "the file is %s; a model is %s", mistaken_kind(text), FORMATS);
    }
    if (is_text && (word_is(first_word, "solid") || has_statement(head, "facet"))) {
        return stl_read_ascii(import, text);
    }
    if (is_utf16 || has_statement(head, "v") || has_statement(head, "mtllib")) {
        return obj_read(import, file);
    }
    return REFUSE(import, "the file is not a model, or its start is damaged; a model is %s",
                  FORMATS);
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
