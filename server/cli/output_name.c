#include "cli/output_name.h"

#include <string.h>

#include "assets/path.h"
#include "base/memory.h"

// Other names for Brume's formats.
static const struct {
    const char *extension, *usual;
} ALIASES[] = {{"apng", "png"}, {"jpeg", "jpg"}, {"jpe", "jpg"},
               {"jfif", "jpg"}, {"npz", "zip"},  {"cbz", "zip"}};

// clang-format off
static const char *const KNOWN[] = {
    "png", "jpg", "webp", "exr", "avif", "bmp", "dds", "gif", "hdr", "heic", "heif", "ico", "jp2",
    "jxl", "ktx", "ktx2", "pam", "pbm", "pfm", "pgm", "pnm", "ppm", "psd", "qoi", "tga", "tif",
    "tiff", "eps", "pdf", "svg",
    "avi", "flv", "m4v", "mkv", "mov", "mp4", "mpeg", "mpg", "ogv", "webm", "wmv", "y4m",
    "npy", "json", "csv", "h5", "hdf5", "html", "mat", "pkl", "pt", "xml", "yaml", "yml",
    "zip", "7z", "bz2", "gz", "rar", "tar", "tgz", "xz", "zst",
    "3mf", "dae", "fbx", "glb", "gltf", "obj", "ply", "stl", "usdz",
};
// clang-format on

// The usual extension of the format that the name promises, or NULL.
static const char *promised_format(const char *path) {
    for (size_t i = 0; i < COUNT_OF(ALIASES); i++) {
        if (path_has_extension(path, ALIASES[i].extension)) {
            return ALIASES[i].usual;
        }
    }
    for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
        if (path_has_extension(path, KNOWN[i])) {
            return KNOWN[i];
        }
    }
    return NULL;
}

bool output_name_check(const char *path, const char *extension, const char *advice, Error *error) {
    const char *promised = promised_format(path);
    return !promised || strcmp(promised, extension) == 0 ||
           FAIL(error, ERROR_INVALID,
                "the result would be a .%s file, so it cannot be named %s: %s", extension,
                path_name(path), advice);
}
