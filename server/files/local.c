#include "files/local.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/disk.h"
#include "store/store.h"

static char *path_from(const char *folder, const char *name, Arena *arena) {
    return name[0] == '/' || strcmp(folder, ".") == 0 ? arena_printf(arena, "%s", name)
                                                      : arena_printf(arena, "%s/%s", folder, name);
}

// The entry of `folder` that differs from `name` only as path_fold allows, or else `name`.
static const char *stored_spelling(const char *folder, const char *name, Arena *arena) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return name;
    }
    Arena scratch = {0};
    const char *wanted = path_fold(name, &scratch);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (strcmp(path_fold(entry->d_name, &scratch), wanted) == 0) {
            name = arena_printf(arena, "%s", entry->d_name);
            break;
        }
    }
    arena_free(&scratch);
    closedir(listing);
    return name;
}

// Respells each step of the path that does not exist as written.
static const char *stored_path(const char *path, Arena *arena) {
    if (access(path, F_OK) == 0 || errno != ENOENT || strcmp(path, ".") == 0) {
        return path;
    }
    const char *folder = stored_path(path_folder(path, arena), arena);
    const char *name = path_name(path);
    const char *written = path_from(folder, name, arena);
    return access(written, F_OK) == 0
               ? written
               : path_from(folder, stored_spelling(folder, name, arena), arena);
}

static bool open_path(const char *path, Arena *arena, SharedFile *file, Error *error) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        bool absent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG;
        return FAIL(error, absent ? ERROR_NOT_FOUND : ERROR_INVALID, "cannot read %s: %s", path,
                    strerror(errno));
    }
    disk_close_with(arena, descriptor);
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        return FAIL(error, ERROR_NOT_FOUND, "%s is not a file", path);
    }
    const uint64_t version[] = {status.st_dev, status.st_ino, (uint64_t)status.st_size,
                                (uint64_t)status.st_ctim.tv_sec, (uint64_t)status.st_ctim.tv_nsec};
    *file = (SharedFile){.name = path,
                         .descriptor = descriptor,
                         .size = (uint64_t)status.st_size,
                         .key = file_key(FILE_KEY_INODE, version, sizeof version)};
    return true;
}

static bool lies_below(const char *path, const char *root, Arena *arena) {
    char folder[PATH_MAX];
    char top[PATH_MAX];
    if (!root || !realpath(path_folder(path, arena), folder) || !realpath(root, top)) {
        return false;
    }
    size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    return strncmp(folder, top, length) == 0 && (folder[length] == '/' || !folder[length]);
}

// Symbolic links on the way down are the user's own, and may lead anywhere.
static bool leads_down(const char *name, Arena *arena) {
    return name[0] != '/' && !strstr(arena_printf(arena, "/%s", name), "/../");
}

static bool open_for_model(const LocalFiles *files, const char *name, const char *folder,
                           Arena *arena, SharedFile *file, Error *error) {
    const char *path = stored_path(path_from(folder, name, arena), arena);
    if (!open_path(path, arena, file, error)) {
        return false;
    }
    if (leads_down(name, arena)) {
        return true;
    }
    const char *textures = stored_path(path_from(folder, "../textures", arena), arena);
    const char *const roots[] = {folder, textures, files->folder, files->allowed};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        if (lies_below(path, roots[i], arena)) {
            return true;
        }
    }
    return FAIL(error, ERROR_INVALID,
                "the model asks for %s, outside its own folder: if it may read that, give "
                "--allow-folder %s",
                path, path_folder(path, arena));
}

static bool open_local(const void *context, const char *name, const char *referrer, Arena *arena,
                       SharedFile *file, Error *error) {
    const LocalFiles *files = context;
    const char *folder = files->folder ? files->folder : ".";
    if (referrer) {
        return open_for_model(files, name, *referrer ? path_folder(referrer, arena) : folder, arena,
                              file, error);
    }
    if (files->data_dir && store_names_asset(name)) {
        return store_open(&(Store){.folder = files->data_dir}, name, arena, file, error);
    }
    return open_path(path_from(folder, name, arena), arena, file, error);
}

JobFiles local_files(const LocalFiles *files) {
    return (JobFiles){open_local, files};
}

bool local_read(const char *path, Arena *arena, Bytes *bytes, Error *error) {
    bool standard = strcmp(path, "-") == 0;
    int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    uint8_t *data = NULL;
    size_t size = 0;
    ssize_t count = descriptor < 0 ? -1 : 1;
    for (size_t capacity = 0; count > 0; size += count > 0 ? (size_t)count : 0) {
        if (size == capacity) {
            capacity = capacity ? 2 * capacity : 1 << 16;
            data = memory_resize(data, capacity + 1, 1);
        }
        count = read(descriptor, data + size, capacity - size);
    }
    arena_defer(arena, free, data);
    if (descriptor >= 0 && !standard) {
        disk_close_with(arena, descriptor);
    }
    if (count < 0) {
        return FAIL(error, ERROR_INVALID, "cannot read %s: %s", path, strerror(errno));
    }
    data[size] = '\0';
    *bytes = (Bytes){data, size};
    return true;
}
