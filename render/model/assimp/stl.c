#include "model/assimp/stl.h"

#include "model/assimp/convert.h"
#include "model/assimp/load.h"
#include "model/classic.h"
#include "model/number.h"
#include "model/words.h"

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50, // a normal, three corners and a colour
    COLOR_OFFSET = 48,
    COLOR_FLAG = 0x8000
};

static size_t declared_facets(Bytes file) {
    return (size_t)number_load(NUMBER_U32, file.data + TITLE_BYTES);
}

static bool is_plausible(const uint8_t *facet) {
    for (size_t i = 3; i < 12; i++) {
        if (!(fabs(number_load(NUMBER_F32, facet + 4 * i)) < 1e9)) {
            return false;
        }
    }
    return !(fabs(number_load(NUMBER_F32, facet)) > 1e9);
}

bool stl_is_binary(Bytes file) {
    if (file.size < HEADER_BYTES) {
        return false;
    }
    size_t present = (file.size - HEADER_BYTES) / FACET_BYTES;
    if (HEADER_BYTES + declared_facets(file) * FACET_BYTES == file.size) {
        return true;
    }
    // In text, the count's last byte would be a character.
    bool plausible = file.data[HEADER_BYTES - 1] < '\t' && present;
    for (size_t f = 0; plausible && f < present && f < 16; f++) {
        plausible = is_plausible(file.data + HEADER_BYTES + f * FACET_BYTES);
    }
    return plausible;
}

static bool read_facets(Import *import, Bytes binary) {
    const struct aiScene *scene = assimp_load(import, binary, "STL");
    ClassicMaterial plain = classic_material_unset();
    for (size_t m = 0; scene && m < scene->mNumMeshes; m++) {
        const struct aiMesh *mesh = scene->mMeshes[m];
        // Stored normals are often zero or wrong, and the corners say the same.
        Conversion conversion = {classic_surface(import, &plain, mesh->mColors[0]), .colors = true,
                                 .flat = true};
        if (!assimp_attach_mesh(import, mesh, conversion, import_node(import, NO_PARENT))) {
            return false;
        }
    }
    return scene != NULL;
}

// Magics flags the facets that have the title's colour, but assimp reads the flag the other way.
static void mend_magics_colors(uint8_t *file, size_t facets, const uint8_t *rgb) {
    uint16_t usual = (uint16_t)(rgb[0] >> 3 | (rgb[1] >> 3) << 5 | (rgb[2] >> 3) << 10);
    for (size_t f = 0; f < facets; f++) {
        uint8_t *place = file + HEADER_BYTES + f * FACET_BYTES + COLOR_OFFSET;
        uint16_t own = (uint16_t)number_load(NUMBER_U16, place);
        uint16_t color = COLOR_FLAG | (own && own < COLOR_FLAG ? own : usual);
        memcpy(place, &color, sizeof color);
    }
}

bool stl_read_binary(Import *import, Bytes file) {
    size_t present = (file.size - HEADER_BYTES) / FACET_BYTES;
    size_t declared = declared_facets(file);
    // A writer that streams leaves the count at zero.
    bool uncounted = !declared && (file.size - HEADER_BYTES) % FACET_BYTES == 0;
    if (declared != present && !uncounted) {
        return REFUSE(import, "the binary STL is %s: its header says %zu triangles, and it has %zu",
                      declared > present ? "cut short" : "damaged", declared, present);
    }
    if (!present || !import_has_room(import, present)) {
        return !present && REFUSE(import, "the STL has no triangles");
    }
    file.size = HEADER_BYTES + present * FACET_BYTES;
    const uint8_t *color = memmem(file.data, TITLE_BYTES - 4, "COLOR=", strlen("COLOR="));
    if (color || uncounted) {
        uint8_t *copy = arena_copy(&import->scratch, file.data, file.size);
        memcpy(copy + TITLE_BYTES, &(uint32_t){(uint32_t)present}, sizeof(uint32_t));
        if (color) {
            mend_magics_colors(copy, present, color + strlen("COLOR="));
        }
        file.data = copy;
    }
    return read_facets(import, file);
}

static bool read_corner(Import *import, Bytes *text, size_t facet, uint8_t *xyz) {
    for (size_t axis = 0; axis < 3; axis++) {
        Bytes word = text_take_word(text);
        double value = 0;
        if (!word_number(word, &value)) {
            return REFUSE(import, "the STL is %s: facet %zu has \"%.*s\" for a coordinate",
                          text->size ? "damaged" : "cut short", facet + 1, SHOWN(word));
        }
        memcpy(xyz + 4 * axis, &(float){(float)value}, sizeof(float));
    }
    return true;
}

// A solid's name ends with its line or, in a file without line breaks, at the next keyword.
static void skip_name(Bytes *text) {
    for (Bytes rest = *text;; *text = rest) {
        Bytes word = text_take_word(&rest);
        size_t gap = (size_t)(word.data - text->data);
        if (!word.size || memchr(text->data, '\n', gap) || memchr(text->data, '\r', gap) ||
            word_is(word, "facet")) {
            return;
        }
    }
}

// assimp takes a file that is cut short, and no capitals, so it is given the binary form.
bool stl_read_ascii(Import *import, Bytes file) {
    const size_t shortest_facet = 3 * strlen("vertex 0 0 0 ");
    size_t capacity = HEADER_BYTES + (file.size / shortest_facet + 1) * FACET_BYTES;
    uint8_t *binary = arena_alloc_raw(&import->scratch, capacity, 1);
    size_t corners = 0;
    bool closed = false;
    for (Bytes word; (word = text_take_word(&file)).size;) {
        uint8_t *facet = binary + HEADER_BYTES + corners / 3 * FACET_BYTES;
        if (word_is(word, "vertex")) {
            memset(facet, 0, corners % 3 ? 0 : FACET_BYTES);
            if (!read_corner(import, &file, corners / 3, facet + 12 * (1 + corners % 3))) {
                return false;
            }
            corners++;
            closed = false;
        } else if (word_is(word, "solid") || word_is(word, "endsolid") || word_is(word, "end")) {
            closed = !word_is(word, "solid") || closed;
            skip_name(&file);
        } else if (word_is(word, "endloop") && corners % 3) {
            return REFUSE(import, "the STL is damaged: facet %zu is not a triangle",
                          corners / 3 + 1);
        }
    }
    if (!closed || corners % 3) {
        return REFUSE(import, "the STL is cut short: it ends after %zu facets, without endsolid",
                      corners / 3);
    }
    memset(binary, 0, HEADER_BYTES);
    return stl_read_binary(import, (Bytes){binary, HEADER_BYTES + corners / 3 * FACET_BYTES});
}
