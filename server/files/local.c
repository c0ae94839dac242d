#include "files/local.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "files/disk.h"
#include "files/store.h"

const char *path_folder(const char *path, Arena *arena) {
    const char *slash = strrchr(path, '/');
    if (!slash) {
        return ".";
    }
    return slash == path ? "/" : arena_printf(arena, "%.*s", (int)(slash - path), path);
}

// Respells `name` in place as the entry of `folder` that differs from it only in letter case.
static void match_case(const char *folder, char *name) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        if (strcasecmp(entry->d_name, name) == 0) {
            memcpy(name, entry->d_name, strlen(entry->d_name));
            break;
        }
    }
    closedir(listing);
}

// Does that for each part of the path that does not exist as written.
static void mend_case(char *path, Arena *arena) {
    for (char *name = path; *name;) {
        char *end = strchrnul(name, '/');
        char separator = *end;
        *end = '\0';
        if (*name && access(path, F_OK) != 0) {
            match_case(path_folder(path, arena), name);
        }
        *end = separator;
        name = separator ? end + 1 : end;
    }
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
                         .identity = file_identity(IDENTITY_INODE, version, sizeof version)};
    return true;
}

static bool open_local(const void *context, const char *name, const char *referrer, Arena *arena,
                       SharedFile *file, Error *error) {
    const LocalFiles *files = context;
    if (files->data_dir && !referrer && store_names_asset(name)) {
        return store_open(&(Store){.folder = files->data_dir}, name, arena, file, error);
    }
    const char *folder = referrer && *referrer ? path_folder(referrer, arena) : files->folder;
    char *path = name[0] == '/' || !folder || strcmp(folder, ".") == 0
                     ? arena_printf(arena, "%s", name)
                     : arena_printf(arena, "%s/%s", folder, name);
    if (referrer && access(path, F_OK) != 0) {
        mend_case(path, arena);
    }
    return open_path(path, arena, file, error);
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
