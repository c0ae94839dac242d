#include "model/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>

#include "assets/file_set.h"
#include "assets/path.h"
#include "base/memory.h"
#include "model/foreign.h"

enum { MOST_MEMBERS = 20000 };

struct Zip {
    Import *import;
    LIST_OF(File) members;
    FileSet names;
};

typedef bool (*MemberVisitor)(Zip *zip, struct archive *reader, const char *name, size_t size);

// 0 for what is no model. Downloads often repeat a model as Collada or 3MF, so those rank lower.
static int model_rank(const File *member) {
    static const char *const extensions[] = {"dae", "3mf", "gltf", "glb",
                                             "obj", "stl", "ply",  "fbx"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (path_has_extension(member->name, extensions[i])) {
            return i < 2 ? 1 : 2;
        }
    }
    return 0;
}

static int best_rank(const Zip *zip) {
    int best = 0;
    for (size_t i = 0; i < zip->members.count; i++) {
        int rank = model_rank(&zip->members.items[i]);
        best = rank > best ? rank : best;
    }
    return best;
}

static bool refuse_damaged(Zip *zip, struct archive *reader) {
    const char *cause = archive_error_string(reader);
    return REFUSE(zip->import, "the ZIP is damaged or cut short: %s",
                  cause ? cause : "a file is not as long as its header says");
}

static bool count_member(Zip *zip, struct archive *reader, const char *name, size_t size) {
    (void)name;
    if (archive_file_count(reader) > MOST_MEMBERS) {
        return REFUSE(zip->import, "the ZIP has more than the limit of %d files", MOST_MEMBERS);
    }
    return import_unpack(zip->import, size, 1);
}

static bool read_member(Zip *zip, struct archive *reader, const char *name, size_t size) {
    Arena *scratch = &zip->import->scratch;
    // Asking for a byte more reaches the end of the data, where its checksum is tested.
    uint8_t *data = arena_alloc_raw(scratch, size + 1, 1);
    if (archive_read_data(reader, data, size + 1) != (la_ssize_t)size) {
        return refuse_damaged(zip, reader);
    }
    File member = {name, {data, size}, hash_bytes(data, size)};
    file_set_add(&zip->names, (FileSetEntry){name, .key = member.key, .index = zip->members.count},
                 scratch);
    *LIST_PUSH(scratch, &zip->members) = member;
    return true;
}

static bool visit_member(Zip *zip, struct archive *reader, struct archive_entry *header,
                         const char *folder, MemberVisitor visit) {
    Arena *scratch = &zip->import->scratch;
    const char *stored = archive_entry_pathname(header);
    if (!stored || archive_entry_filetype(header) != AE_IFREG) {
        return true;
    }
    const char *name = path_tidy(arena_printf(scratch, "%s%s", folder, stored), scratch);
    // macOS adds a file of attributes for each real one.
    if (strstr(name, "__MACOSX/") || strncmp(path_name(name), "._", 2) == 0) {
        return true;
    }
    if (archive_entry_is_encrypted(header)) {
        return REFUSE(zip->import, "the ZIP is encrypted; pack it without a password");
    }
    return visit(zip, reader, name, (size_t)archive_entry_size(header));
}

static bool visit_members(Zip *zip, Bytes bytes, const char *folder, MemberVisitor visit) {
    struct archive *reader = memory_require(archive_read_new());
    // The central directory has every size up front, and is the first thing that truncation loses.
    archive_read_support_format_zip_seekable(reader);
    bool read = archive_read_open_memory(reader, bytes.data, bytes.size) == ARCHIVE_OK ||
                REFUSE(zip->import, "the ZIP is empty, damaged or cut short: it has no directory");
    struct archive_entry *header = NULL;
    for (int status = 0;
         read && (status = archive_read_next_header(reader, &header)) != ARCHIVE_EOF;) {
        read = status >= ARCHIVE_WARN ? visit_member(zip, reader, header, folder, visit)
                                      : refuse_damaged(zip, reader);
    }
    archive_read_free(reader);
    return read;
}

static bool add_members(Zip *zip, Bytes bytes, const char *folder) {
    // libarchive gives names in the thread's character set, and drops those that do not fit it.
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    bool added = visit_members(zip, bytes, folder, count_member) &&
                 visit_members(zip, bytes, folder, read_member);
    uselocale(before);
    if (utf8) {
        freelocale(utf8);
    }
    return added;
}

const File *zip_first_member(const Zip *zip) {
    return zip->members.count ? zip->members.items : NULL;
}

const File *zip_member_named(const Zip *zip, const char *name) {
    for (size_t i = 0; i < zip->members.count; i++) {
        if (strcmp(zip->members.items[i].name, name) == 0) {
            return &zip->members.items[i];
        }
    }
    return NULL;
}

const File *zip_member_of_kind(const Zip *zip, const char *extension) {
    for (size_t i = zip->members.count; i-- > 0;) {
        if (path_has_extension(zip->members.items[i].name, extension)) {
            return &zip->members.items[i];
        }
    }
    return NULL;
}

Zip *zip_unpack(Import *import, Bytes bytes) {
    Zip *zip = ARENA_NEW(&import->scratch, Zip, 1);
    *zip = (Zip){import, .names = {.title = "the ZIP"}};
    if (!add_members(zip, bytes, "")) {
        return NULL;
    }
    const File *inner = best_rank(zip) == 2 ? NULL : zip_member_of_kind(zip, "zip");
    // Model sites pack the author's own ZIP inside theirs, beside the textures.
    bool added = !inner ||
                 add_members(zip, inner->bytes, arena_printf(&import->scratch, "%s/", inner->name));
    return added ? zip : NULL;
}

static bool open_member(void *context, const char *name, const char *referrer, Arena *arena,
                        File *file, Error *error) {
    const Zip *zip = context;
    const FileSetEntry *found = file_set_find(&zip->names, name, referrer, arena, error);
    if (found) {
        *file = zip->members.items[found->index];
    }
    return found != NULL;
}

FileSource zip_source(Zip *zip) {
    return (FileSource){open_member, zip};
}

const File *zip_foreign_model(const Zip *zip) {
    for (size_t i = 0, count = best_rank(zip) ? 0 : zip->members.count; i < count; i++) {
        if (foreign_by_name(zip->members.items[i].name)) {
            return &zip->members.items[i];
        }
    }
    return NULL;
}

bool zip_choose_model(Zip *zip, const char *entry, File *model, Error *error) {
    if (entry && open_member(zip, entry, NULL, &zip->import->scratch, model, error)) {
        return true;
    }
    char names[sizeof error->detail] = "no .gltf, .glb, .obj, .stl, .ply, .fbx, .dae or .3mf file";
    int rank = best_rank(zip);
    size_t count = 0;
    for (size_t i = 0, used = 0; i < zip->members.count && used < sizeof names; i++) {
        if (rank && model_rank(&zip->members.items[i]) == rank) {
            *model = zip->members.items[i];
            used += (size_t)snprintf(names + used, sizeof names - used, "%s\"%.200s\"",
                                     count++ ? ", " : "", model->name);
        }
    }
    if (!entry) {
        return count == 1 || FAIL(error, ERROR_INVALID, "the ZIP holds %s%s",
                                  count ? "several models, so `entry` must name one: " : "", names);
    }
    if (error->kind == ERROR_NOT_FOUND) {
        error_set(error, ERROR_INVALID, "the ZIP has no \"%.200s\"; it holds %s", entry, names);
    }
    error_locate(error, "/entry");
    return false;
}
