#include "model/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unicase.h>

#include "base/memory.h"
#include "model/side_file.h"

enum { MOST_MEMBERS = 20000 };

typedef struct Member {
    File file;
    const char *folded; // the name without case, for comparing
} Member;

struct Zip {
    Import *import;
    LIST_OF(Member) members;
};

typedef bool (*MemberVisitor)(Zip *zip, struct archive *reader, const char *name, size_t size);

static const char *fold(const char *name, Arena *arena) {
    size_t size = 0;
    uint8_t *folded = memory_require(
        u8_casefold((const uint8_t *)name, strlen(name) + 1, NULL, UNINORM_NFC, NULL, &size));
    const char *copy = arena_copy(arena, folded, size);
    free(folded);
    return copy;
}

static bool has_extension(const char *name, const char *extension) {
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static bool is_model(const Member *member) {
    static const char *const extensions[] = {"gltf", "glb", "obj", "stl", "ply", "fbx"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (has_extension(member->folded, extensions[i])) {
            return true;
        }
    }
    return false;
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
    *LIST_PUSH(scratch, &zip->members) =
        (Member){{name, {data, size}, hash_bytes(data, size)}, fold(name, scratch)};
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
    if (strstr(name, "__MACOSX/") || strncmp(path_leaf(name), "._", 2) == 0) {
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

Zip *zip_unpack(Import *import, Bytes bytes) {
    Zip *zip = ARENA_NEW(&import->scratch, Zip, 1);
    zip->import = import;
    if (!add_members(zip, bytes, "")) {
        return NULL;
    }
    const File *inner = NULL;
    for (size_t i = 0; i < zip->members.count; i++) {
        if (is_model(&zip->members.items[i])) {
            return zip;
        }
        if (has_extension(zip->members.items[i].folded, "zip")) {
            inner = &zip->members.items[i].file;
        }
    }
    // Model sites pack the author's own ZIP inside theirs, beside the textures.
    bool added = !inner ||
                 add_members(zip, inner->bytes, arena_printf(&import->scratch, "%s/", inner->name));
    return added ? zip : NULL;
}

// How many whole steps, the leaf first, two paths share at their ends.
static size_t shared_ending(const char *a, const char *b) {
    size_t steps = 0;
    size_t i = strlen(a);
    size_t j = strlen(b);
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--) {
        steps += a[i - 1] == '/';
    }
    return steps + ((!i || a[i - 1] == '/') && (!j || b[j - 1] == '/'));
}

static size_t shared_folders(const char *a, const char *b) {
    size_t steps = 0;
    for (; *a && *a == *b; a++, b++) {
        steps += *a == '/';
    }
    return steps;
}

// Zero unless the leaves match. The very path is best, then the longest ending, then the nearest.
static size_t likeness(const Member *member, const char *path, const char *folded) {
    size_t ending = shared_ending(member->folded, folded);
    if (!ending) {
        return 0;
    }
    size_t exact = (strcmp(member->folded, folded) == 0) + (strcmp(member->file.name, path) == 0);
    return exact << 32 | ending << 16 | shared_folders(member->folded, folded);
}

static bool find_member(Zip *zip, const char *path, File *file, Error *error) {
    const char *folded = fold(path, &zip->import->scratch);
    const File *best = NULL;
    const File *rival = NULL;
    size_t best_likeness = 0;
    for (size_t i = 0; i < zip->members.count; i++) {
        const Member *member = &zip->members.items[i];
        size_t alike = likeness(member, path, folded);
        if (alike > best_likeness) {
            best_likeness = alike;
            best = &member->file;
            rival = NULL;
        } else if (best && alike == best_likeness &&
                   !hash_equal(best->identity, member->file.identity)) {
            rival = &member->file;
        }
    }
    if (!best) {
        return FAIL(error, ERROR_NOT_FOUND, "the ZIP has no \"%.200s\"", path);
    }
    *file = *best;
    return !rival || FAIL(error, ERROR_INVALID,
                          "\"%.200s\" could be \"%.200s\" or \"%.200s\" in the ZIP, which differ",
                          path, best->name, rival->name);
}

static bool open_member(void *context, const char *name, const char *referrer, Arena *arena,
                        File *file, Error *error) {
    int folder = (int)(path_leaf(referrer) - referrer);
    const char *path = path_tidy(arena_printf(arena, "%.*s%s", folder, referrer, name), arena);
    return find_member(context, path, file, error);
}

FileSource zip_source(Zip *zip) {
    return (FileSource){open_member, zip};
}

// An entry may leave out folders at its start, but must not name other ones.
static bool choose_entry(Zip *zip, const char *entry, File *model, Error *error) {
    Arena *scratch = &zip->import->scratch;
    const char *path = path_tidy(entry, scratch);
    const char *folded = fold(path, scratch);
    Error search;
    if (find_member(zip, path, model, &search)) {
        return shared_ending(fold(model->name, scratch), folded) == shared_ending(folded, folded);
    }
    if (search.kind != ERROR_NOT_FOUND) {
        *error = search;
    }
    return false;
}

bool zip_choose_model(Zip *zip, const char *entry, File *model, Error *error) {
    if (entry && choose_entry(zip, entry, model, error)) {
        return true;
    }
    char names[sizeof error->detail] = "no .gltf, .glb, .obj, .stl, .ply or .fbx file";
    size_t count = 0;
    for (size_t i = 0, used = 0; i < zip->members.count && used < sizeof names; i++) {
        if (is_model(&zip->members.items[i])) {
            *model = zip->members.items[i].file;
            used += (size_t)snprintf(names + used, sizeof names - used, "%s\"%.200s\"",
                                     count++ ? ", " : "", model->name);
        }
    }
    if (!entry) {
        return count == 1 || FAIL(error, ERROR_INVALID, "the ZIP holds %s%s",
                                  count ? "several models, so `entry` must name one: " : "", names);
    }
    if (error->kind == ERROR_NONE) {
        error_set(error, ERROR_INVALID, "the ZIP has no \"%.200s\"; it holds %s", entry, names);
    }
    error_locate(error, "/entry");
    return false;
}
