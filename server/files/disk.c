#include "files/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "assets/path.h"

struct OutputFile {
    const char *path;
    const char *temporary; // NULL if the path is written directly, and after a commit
    bool is_unnamed;       // the file gets its temporary name only when it is complete
    int descriptor;
};

bool disk_make_folders(const char *path) {
    Arena arena = {0};
    size_t length = strlen(path);
    bool made = true;
    for (size_t end = 1; made && end <= length; end++) {
        if (end == length || path[end] == '/') {
            const char *prefix = arena_printf(&arena, "%.*s", (int)end, path);
            made = access(prefix, F_OK) == 0 || mkdir(prefix, 0777) == 0 || errno == EEXIST;
        }
    }
    arena_free(&arena);
    return made;
}

bool disk_write_all(int descriptor, Bytes bytes) {
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written < 0 ? 0 : (size_t)written;
    }
    return true;
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

void disk_close_with(Arena *arena, int descriptor) {
    arena_defer(arena, close_descriptor, arena_copy(arena, &descriptor, sizeof descriptor));
}

bool disk_sync_folder(const char *path, Arena *arena) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        disk_close_with(arena, descriptor);
    }
    return descriptor >= 0 && fsync(descriptor) == 0;
}

static bool cannot_write(const OutputFile *file, Error *error) {
    return FAIL(error, ERROR_INTERNAL, "cannot write %s: %s", file->path, strerror(errno));
}

static void discard(void *resource) {
    const OutputFile *file = resource;
    if (file->temporary) {
        unlink(file->temporary);
    }
}

static void open_temporary(OutputFile *file, const struct stat *replaced, Arena *arena) {
    // The target of a symbolic link is replaced, not the link.
    char *target = realpath(file->path, NULL);
    if (target) {
        file->path = target;
        arena_defer(arena, free, target);
    }
    const char *folder = path_folder(file->path, arena);
    mode_t mode = replaced ? replaced->st_mode & 0777 : 0666;
    file->temporary =
        arena_printf(arena, "%s/.brume-%08x%08x.tmp", folder, arc4random(), arc4random());
    // Where the file system can, so that not even a killed process leaves half a file behind.
    file->descriptor = open(folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    file->is_unnamed = file->descriptor >= 0;
    if (!file->is_unnamed) {
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    }
}

static bool give_name(const OutputFile *file) {
    char link[64];
    (void)snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
    return linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
}

OutputFile *output_file_open(const char *path, Arena *arena, Error *error) {
    OutputFile *file = ARENA_NEW(arena, OutputFile, 1);
    file->path = path;
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        file->descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(status.st_mode)) {
        file->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        open_temporary(file, exists ? &status : NULL, arena);
    }
    if (file->descriptor < 0) {
        cannot_write(file, error);
        return NULL;
    }
    disk_close_with(arena, file->descriptor);
    arena_defer(arena, discard, file);
    return file;
}

bool output_file_write(OutputFile *file, Bytes bytes, Error *error) {
    return disk_write_all(file->descriptor, bytes) || cannot_write(file, error);
}

bool output_file_commit(OutputFile *file, Error *error) {
    if ((file->is_unnamed && !give_name(file)) ||
        (file->temporary && rename(file->temporary, file->path) != 0)) {
        return cannot_write(file, error);
    }
    file->temporary = NULL;
    return true;
}

bool output_file_save(const char *path, Bytes bytes, Error *error) {
    Arena arena = {0};
    OutputFile *file = output_file_open(path, &arena, error);
    bool saved = file && output_file_write(file, bytes, error) && output_file_commit(file, error);
    arena_free(&arena);
    return saved;
}
