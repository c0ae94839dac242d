// The KTX 2.0 container. Only the first image of the largest level is read.
#include <libdeflate.h>
#include <zstd.h>

#include "base/memory.h"
#include "image/ktx2/blocks.h"
#include "image/reader.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "headers are read as they lie");

enum { SCHEME_NONE, SCHEME_BASIS_LZ, SCHEME_ZSTANDARD, SCHEME_ZLIB };
enum { MODEL_AT = 12, MODEL_ETC1S = 163, MODEL_UASTC = 166 }; // in the data format descriptor

typedef struct Header {
    uint8_t identifier[12];
    uint32_t vk_format, type_size, width, height, depth, layers, faces, levels, scheme;
    uint32_t descriptor_offset, descriptor_size, metadata_offset, metadata_size;
    uint64_t global_offset, global_size;
    uint64_t level_offset, level_size, level_unpacked_size;
} Header;

typedef struct BasisLzHeader {
    uint16_t endpoint_count, selector_count;
    uint32_t endpoints_size, selectors_size, tables_size, extended_size;
} BasisLzHeader;

typedef struct BasisLzImage {
    uint32_t flags, color_offset, color_size, alpha_offset, alpha_size;
} BasisLzImage;

static bool slice(Bytes whole, uint64_t offset, uint64_t size, Bytes *part) {
    bool fits = offset <= whole.size && size <= whole.size - offset;
    *part = fits ? (Bytes){whole.data + offset, size} : (Bytes){0};
    return fits;
}

static bool locate_etc1s(const Header *header, Bytes global, Bytes level, Etc1sData *data) {
    BasisLzHeader books;
    BasisLzImage first;
    if (global.size < sizeof books + sizeof first) {
        return false;
    }
    memcpy(&books, global.data, sizeof books);
    memcpy(&first, global.data + sizeof books, sizeof first);
    *data =
        (Etc1sData){.endpoint_count = books.endpoint_count, .selector_count = books.selector_count};
    uint64_t endpoints = sizeof books + sizeof first * (header->levels ? header->levels : 1);
    uint64_t selectors = endpoints + books.endpoints_size;
    return slice(global, endpoints, books.endpoints_size, &data->endpoints) &&
           slice(global, selectors, books.selectors_size, &data->selectors) &&
           slice(global, selectors + books.selectors_size, books.tables_size, &data->tables) &&
           slice(level, first.color_offset, first.color_size, &data->color) &&
           slice(level, first.alpha_offset, first.alpha_size, &data->alpha);
}

static bool read_etc1s(const Reader *reader, const Header *header, Bytes level) {
    Bytes global;
    Etc1sData data;
    if (!slice(reader->file, header->global_offset, header->global_size, &global)) {
        return FAIL_TRUNCATED(reader);
    }
    if (!locate_etc1s(header, global, level, &data)) {
        return FAIL_DAMAGED(reader, "its codebooks are incomplete");
    }
    return reader_allocate(reader, header->width, header->height, 4, SAMPLE_U8) &&
           (etc1s_decode(&data, reader->image, reader->scratch) ||
            FAIL_DAMAGED(reader, "its ETC1S data cannot be decoded"));
}

// The level's `size` bytes, or NULL.
static const uint8_t *unpack(const Reader *reader, const Header *header, Bytes level, size_t size) {
    if (header->scheme == SCHEME_NONE) {
        return level.size >= size ? level.data : NULL;
    }
    uint8_t *plain = arena_alloc_raw(reader->scratch, size, 1);
    if (header->scheme == SCHEME_ZSTANDARD) {
        return ZSTD_decompress(plain, size, level.data, level.size) == size ? plain : NULL;
    }
    struct libdeflate_decompressor *inflater = memory_require(libdeflate_alloc_decompressor());
    bool whole = header->scheme == SCHEME_ZLIB &&
                 libdeflate_zlib_decompress(inflater, level.data, level.size, plain, size, NULL) ==
                     LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    return whole ? plain : NULL;
}

// Of Vulkan's 8-bit formats R, RGB and RGBA, each as UNORM and as SRGB; 0 for any other.
static int plain_channels(uint32_t vk_format) {
    static const uint32_t formats[][3] = {{9, 15, 1}, {23, 29, 3}, {37, 43, 4}};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (vk_format == formats[i][0] || vk_format == formats[i][1]) {
            return (int)formats[i][2];
        }
    }
    return 0;
}

// Plain samples or, with no `channels`, UASTC blocks.
static bool read_level(const Reader *reader, const Header *header, Bytes level, int channels) {
    if (!reader_allocate(reader, header->width, header->height, channels ? channels : 4,
                         SAMPLE_U8)) {
        return false;
    }
    const Image *image = reader->image;
    size_t size =
        channels ? image_area(image) * (size_t)channels
                 : blocks_along(image->width) * blocks_along(image->height) * UASTC_BLOCK_BYTES;
    const uint8_t *data = unpack(reader, header, level, size);
    if (!data) {
        return FAIL_DAMAGED(reader, "its first level does not unpack to the size of the image");
    }
    if (channels) {
        memcpy(image->pixels, data, size);
    } else {
        uastc_decode(data, image);
    }
    return true;
}

bool read_ktx2(const Reader *reader) {
    Header header;
    Bytes descriptor;
    Bytes level;
    if (reader->file.size < sizeof header) {
        return FAIL_TRUNCATED(reader);
    }
    memcpy(&header, reader->file.data, sizeof header);
    if (!slice(reader->file, header.descriptor_offset, MODEL_AT + 1, &descriptor) ||
        !slice(reader->file, header.level_offset, header.level_size, &level)) {
        return FAIL_TRUNCATED(reader);
    }
    if (header.depth > 1 || header.layers > 1 || header.faces > 1) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the KTX2 file is a cube map, an array or a volume; give one flat image");
    }
    unsigned model = header.vk_format ? 0 : descriptor.data[MODEL_AT];
    if (model == MODEL_ETC1S && header.scheme == SCHEME_BASIS_LZ) {
        return read_etc1s(reader, &header, level);
    }
    if (model != MODEL_UASTC && !plain_channels(header.vk_format)) {
        return FAIL(reader->error, ERROR_INVALID,
                    "the KTX2 file has Vulkan format %u and colour model %u; Brume reads ETC1S, "
                    "UASTC and plain 8-bit samples",
                    header.vk_format, descriptor.data[MODEL_AT]);
    }
    return read_level(reader, &header, level, plain_channels(header.vk_format));
}
