#include "image/npz.h"

#include <archive.h>
#include <archive_entry.h>
#include <math.h>
#include <strings.h>

#include "base/memory.h"
#include "image/reader.h"

enum { MOST_MEMBERS = 1000 };

typedef struct Member {
    int index;   // in the archive; -1: none
    size_t rank; // its place among the wanted names
    size_t size;
} Member;

static void close_archive(void *archive) {
    archive_read_free(archive);
}

// A failure to open shows at the first header.
static struct archive *open_archive(Bytes file, Arena *arena) {
    struct archive *archive = memory_require(archive_read_new());
    arena_defer(arena, close_archive, archive);
    archive_read_support_format_zip_seekable(archive);
    (void)archive_read_open_memory(archive, file.data, file.size);
    return archive;
}

static bool next_header(struct archive *archive, struct archive_entry **header) {
    int status = archive_read_next_header(archive, header);
    return status == ARCHIVE_OK || status == ARCHIVE_WARN;
}

static Member choose_member(struct archive *archive, const char *const *names) {
    Member best = {.index = -1, .rank = SIZE_MAX};
    struct archive_entry *header = NULL;
    for (int i = 0; i < MOST_MEMBERS && next_header(archive, &header); i++) {
        const char *name = archive_entry_pathname(header);
        const char *dot = name ? strrchr(name, '.') : NULL;
        if (!dot || strcmp(dot, ".npy") != 0) {
            continue;
        }
        Member member = {.index = i, .size = (size_t)archive_entry_size(header)};
        size_t length = (size_t)(dot - name);
        while (names[member.rank] && (strlen(names[member.rank]) != length ||
                                      strncasecmp(names[member.rank], name, length) != 0)) {
            member.rank++;
        }
        if (member.rank < best.rank || (member.rank == best.rank && member.size > best.size)) {
            best = member;
        }
    }
    return best;
}

static bool unpack(struct archive *archive, Member member, Arena *arena, Bytes *npy) {
    struct archive_entry *header = NULL;
    for (int i = 0; i <= member.index; i++) {
        (void)next_header(archive, &header);
    }
    // Asking for a byte more reaches the end of the data, where its checksum is tested.
    uint8_t *data = arena_alloc_raw(arena, member.size + 1, 1);
    *npy = (Bytes){data, member.size};
    return archive_read_data(archive, data, member.size + 1) == (la_ssize_t)member.size &&
           bytes_start_with(*npy, "\x93NUMPY");
}

bool npz_member(Bytes file, const char *const *names, size_t most_bytes, Arena *arena, Bytes *npy,
                Error *error) {
    Arena scratch = {0};
    Member member = choose_member(open_archive(file, &scratch), names);
    bool ok =
        (member.index >= 0 ||
         FAIL(error, ERROR_INVALID,
              "the file is a truncated NPZ file, or a ZIP that holds no NumPy array")) &&
        (member.size <= most_bytes ||
         FAIL(error, ERROR_INVALID, "the NPZ file's array has %zu bytes, past the limit of %zu",
              member.size, most_bytes)) &&
        (unpack(open_archive(file, &scratch), member, arena, npy) ||
         FAIL(error, ERROR_INVALID, "the NPZ file is damaged: its array cannot be unpacked"));
    arena_free(&scratch);
    return ok;
}

bool read_npz(const Reader *reader) {
    static const char *const names[] = {"depth", "depth_map", "depths", "disparity", "disp",
                                        "pred",  "data",      "arr_0",  NULL};
    enum { HEADER_ROOM = 4096 };
    size_t most = (size_t)fmin((double)reader->limits.pixels * 2 * sizeof(double), INT32_MAX);
    Reader inner = *reader;
    inner.may_borrow = false;
    return npz_member(reader->file, names, most + HEADER_ROOM, reader->scratch, &inner.file,
                      reader->error) &&
           read_npy(&inner);
}
