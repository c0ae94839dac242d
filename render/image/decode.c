// Tells formats apart by their first bytes.
#include <limits.h>

#include "base/memory.h"
#include "image/reader.h"

typedef struct FileKind {
    const char *name;
    size_t offset;
    const char *magic;
    bool (*read)(const Reader *reader); // NULL for a kind that is known only to be named
} FileKind;

static const FileKind kinds[] = {
    {"PNG", 0, "\x89PNG", read_png},
    {"JPEG", 0, "\xff\xd8\xff", read_jpeg},
    {"WebP", 8, "WEBP", read_webp},
    {"EXR", 0, "v/1\x01", read_exr},
    {"NPY", 0, "\x93NUMPY", read_npy},
    {"KTX2", 1, "KTX 20", read_ktx2},
    {"AVIF", 4, "ftypavi", read_avif},
    {"PFM", 0, "Pf", read_netpbm},
    {"PFM", 0, "PF", read_netpbm},
    {"PGM", 0, "P5", read_netpbm},
    {"PPM", 0, "P6", read_netpbm},
    {"Radiance HDR", 0, "#?R", read_with_stb},
    {"BMP", 0, "BM", read_with_stb},
    {"GIF", 0, "GIF8", read_with_stb},
    {"TIFF", 0, "II*", read_tiff},
    {"TIFF", 0, "II+", read_tiff},
    {"TIFF", 0, "MM", read_tiff},
    {"NPZ", 0, "PK\x03\x04", read_npz},
    {"a HEIC or video file", 4, "ftyp", NULL},
    {"a KTX 1 file", 1, "KTX", NULL},
    {"a DDS file", 0, "DDS ", NULL},
    {"a Photoshop file", 0, "8BPS", NULL},
    {"an HDF5 file", 1, "HDF", NULL},
    {"a MATLAB file", 0, "MATLAB", NULL},
    {"a Git LFS pointer", 0, "version https://git-lfs", NULL},
    {"HTML or XML text", 0, "<", NULL},
};

// TGA has no signature, only a palette flag and one of a few image types.
static bool may_be_tga(Bytes file) {
    return file.size >= 18 && file.data[1] <= 1 && (file.data[2] & ~0x0B) == 0 && file.data[2] & 3;
}

static const FileKind *kind_of(Bytes file) {
    static const FileKind tga = {.name = "TGA", .read = read_with_stb};
    static const FileKind unknown = {.name = "of no known kind"};
    static const FileKind empty = {.name = "empty"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t offset = kinds[i].offset;
        if (file.size > offset &&
            bytes_start_with((Bytes){file.data + offset, file.size - offset}, kinds[i].magic)) {
            return &kinds[i];
        }
    }
    if (!file.size) {
        return &empty;
    }
    return may_be_tga(file) ? &tga : &unknown;
}

bool reader_check_size(const Reader *reader, size_t width, size_t height) {
    if (!width || !height) {
        return FAIL_DAMAGED(reader, "it has no pixels");
    }
    size_t side = reader->limits.side < INT_MAX ? reader->limits.side : INT_MAX;
    if (width > side || height > side) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the image is %zu×%zu, past the limit of %zu pixels along a side", width,
                    height, side);
    }
    if (width * height > reader->limits.pixels) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the image is %zu×%zu, past the limit of %zu pixels", width, height,
                    reader->limits.pixels);
    }
    return true;
}

bool reader_allocate(const Reader *reader, size_t width, size_t height, int channels,
                     SampleType type) {
    if (!reader_check_size(reader, width, height)) {
        return false;
    }
    *reader->image = image_create((int)width, (int)height, channels, type, reader->arena);
    reader->tags->integers = type != SAMPLE_F32;
    return true;
}

void reader_take_profile(const Reader *reader, Bytes profile) {
    reader->tags->profile =
        (Bytes){arena_copy(reader->arena, profile.data, profile.size), profile.size};
}

static bool decode(Bytes file, ImageLimits limits, bool may_borrow, Arena *arena, Image *image,
                   ImageTags *tags, Error *error) {
    const FileKind *kind = kind_of(file);
    if (!kind->read) {
        return FAIL(
            error, ERROR_INVALID,
            "the file is %s, not an image that Brume reads (PNG, JPEG, WebP, AVIF, KTX2, EXR, HDR, "
            "TIFF, PFM, PGM, PPM, NPY, NPZ, BMP, GIF or TGA)",
            kind->name);
    }
    *tags = (ImageTags){.orientation = 1};
    Arena scratch = {0};
    // Other kinds unpack their arrays into `scratch`.
    bool ok = kind->read(&(Reader){file, kind->name, limits, arena, &scratch, image, tags, error,
                                   may_borrow && kind->read == read_npy});
    arena_free(&scratch);
    return ok;
}

bool image_decode(Bytes file, ImageLimits limits, Arena *arena, Image *image, Error *error) {
    ImageTags tags;
    return decode(file, limits, false, arena, image, &tags, error);
}

bool image_decode_tagged(Bytes file, ImageLimits limits, Arena *arena, Image *image,
                         ImageTags *tags, Error *error) {
    return decode(file, limits, true, arena, image, tags, error);
}
