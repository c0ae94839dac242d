#include "model/stl.h"

#include "model/number.h"
#include "model/phong.h"
#include "model/up_axis.h"
#include "model/words.h"

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50, // a normal, three corners and a colour
    CORNERS_OFFSET = 12,
    CORNERS_BYTES = 36,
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

bool stl_size_is_exact(Bytes file) {
    return file.size >= HEADER_BYTES &&
           HEADER_BYTES + declared_facets(file) * FACET_BYTES == file.size;
}

bool stl_is_binary(Bytes file) {
    if (file.size < HEADER_BYTES) {
        return false;
    }
    size_t present = (file.size - HEADER_BYTES) / FACET_BYTES;
    if (stl_size_is_exact(file)) {
        return true;
    }
    // In text, the count's last byte would be a character.
    bool plausible = file.data[HEADER_BYTES - 1] < '\t' && present;
    for (size_t f = 0; plausible && f < present && f < 16; f++) {
        plausible = is_plausible(file.data + HEADER_BYTES + f * FACET_BYTES);
    }
    return plausible;
}

// Stored normals are often zero or wrong, and the corners say the same.
static bool add_facets(Import *import, size_t count, const float *positions, const float *colors,
                       Vec3 origin) {
    if (!count) {
        return REFUSE(import, "the STL has no triangles");
    }
    PhongMaterial plain = phong_material_unset();
    MeshDraft draft = {.mesh = {.topology = TOPOLOGY_TRIANGLES,
                                .vertex_count = 3 * count,
                                .index_count = 3 * count,
                                .positions = positions,
                                .colors = colors}};
    return import_lone_mesh(import, &draft, phong_surface(import, &plain, colors), origin);
}

static unsigned color_bits(Bytes file, size_t facet) {
    return (unsigned)number_load(NUMBER_U16,
                                 file.data + HEADER_BYTES + facet * FACET_BYTES + COLOR_OFFSET);
}

// VisCAM flags the facets that have a colour, with red in the high bits. Magics has a colour in the
// title, flags the facets that take it, and has red in the low bits. NULL without colours.
static const float *read_colors(Bytes file, size_t count, Arena *arena) {
    const uint8_t *title = memmem(file.data, TITLE_BYTES - 4, "COLOR=", strlen("COLOR="));
    bool any = title != NULL;
    for (size_t f = 0; f < count && !any; f++) {
        any = color_bits(file, f) & COLOR_FLAG;
    }
    float *colors = any ? arena_alloc_raw(arena, 3 * count, 4 * sizeof(float)) : NULL;
    for (size_t f = 0; any && f < count; f++) {
        unsigned bits = color_bits(file, f);
        bool has_own = title ? bits && bits < COLOR_FLAG : bits >= COLOR_FLAG;
        float rgba[] = {PHONG_GREY, PHONG_GREY, PHONG_GREY, 1};
        for (size_t c = 0; c < 3; c++) {
            if (has_own) {
                rgba[c] = (float)(bits >> 5 * (title ? c : 2 - c) & 31) / 31;
            } else if (title) {
                rgba[c] = (float)title[strlen("COLOR=") + c] / UINT8_MAX;
            }
        }
        phong_linearize_colors(rgba, 1);
        for (size_t corner = 0; corner < 3; corner++) {
            memcpy(colors + 4 * (3 * f + corner), rgba, sizeof rgba);
        }
    }
    return colors;
}

// Some writers fill the last block of the file with zeros or spaces.
static bool is_padding(Bytes file, size_t from) {
    while (from < file.size && file.data[from] <= ' ') {
        from++;
    }
    return from == file.size;
}

bool stl_read_binary(Import *import, Bytes file) {
    size_t present = (file.size - HEADER_BYTES) / FACET_BYTES;
    size_t count = declared_facets(file);
    // A writer that streams leaves the count at zero.
    if (!count && (file.size - HEADER_BYTES) % FACET_BYTES == 0) {
        count = present;
    }
    if (count != present && !is_padding(file, HEADER_BYTES + count * FACET_BYTES)) {
        return REFUSE(import, "the binary STL is %s: its header says %zu triangles, and it has %zu",
                      count > present ? "cut short" : "damaged", count, present);
    }
    if (!import_has_room(import, count)) {
        return false;
    }
    import->rig->up_axis = up_axis_of_header((Bytes){file.data, TITLE_BYTES});
    float *positions = arena_alloc_raw(&import->scratch, count, CORNERS_BYTES);
    for (size_t f = 0; f < count; f++) {
        memcpy(positions + 9 * f, file.data + HEADER_BYTES + f * FACET_BYTES + CORNERS_OFFSET,
               CORNERS_BYTES);
    }
    return add_facets(import, count, positions, read_colors(file, count, &import->scratch),
                      (Vec3){0});
}

static bool read_corner(Import *import, Bytes *text, size_t facet, Vec3 *corner) {
    double xyz[3] = {0};
    for (size_t axis = 0; axis < 3; axis++) {
        Bytes word = text_take_word(text);
        if (!word_number(word, &xyz[axis])) {
            return REFUSE(import, "the STL is %s: facet %zu has \"%.*s\" for a coordinate",
                          text->size ? "damaged" : "cut short", facet + 1, SHOWN(word));
        }
    }
    *corner = (Vec3){xyz[0], xyz[1], xyz[2]};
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

bool stl_read_ascii(Import *import, Bytes file) {
    Bytes title = {0};
    text_take_line(&(Bytes){file.data, file.size}, &title);
    import->rig->up_axis = up_axis_of_header(title);
    size_t most_corners = file.size / strlen("vertex 0 0 0") + 1;
    float *positions = arena_alloc_raw(&import->scratch, most_corners, 3 * sizeof(float));
    Vec3 origin = {0};
    size_t corners = 0;
    bool closed = false;
    for (Bytes word; (word = text_take_word(&file)).size;) {
        if (word_is(word, "vertex")) {
            Vec3 corner;
            if (!read_corner(import, &file, corners / 3, &corner)) {
                return false;
            }
            origin = corners ? origin : import_local_origin(corner);
            vec3_store(positions + 3 * corners++, vec3_sub(corner, origin));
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
    return add_facets(import, corners / 3, positions, NULL, origin);
}
