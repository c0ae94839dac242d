// Meshes written out in a scene.
#include "field/messages.h"
#include "scene/tables.h"

// A row's first code is how many numbers belong together.
static bool read_numbers(Reader *reader, const Field *field, const json_t *json, void *slot) {
    size_t width = (size_t)field->codes[0];
    size_t entries = json_array_size(json);
    if (entries == 0) {
        return REFUSE_VALUE(reader, field->name, "a list of numbers", json);
    }
    bool nested = json_is_array(json_array_get(json, 0));
    size_t count = nested ? entries * width : entries;
    if (count % width != 0) {
        return REFUSE(reader, "\"%s\" has %zu numbers, which is not a multiple of %zu", field->name,
                      count, width);
    }
    double *numbers = arena_alloc_raw(reader->arena, count, sizeof *numbers);
    *(Numbers *)slot = (Numbers){numbers, count};
    for (size_t i = 0; i < entries; i++) {
        const json_t *entry = json_array_get(json, i);
        if (!(nested ? numbers_read(reader, field, entry, width, numbers + i * width)
                     : number_read(reader, field, entry, numbers + i))) {
            error_locate(reader->error, "/%zu", i);
            return false;
        }
    }
    return true;
}

static json_t *describe_numbers(const Field *field, json_t *definitions) {
    return json_pack("{ss s{s[oo]}}", "type", "array", "items", "anyOf",
                     number_describe(field, definitions),
                     numbers_describe(field, field->codes[0], field->codes[0]));
}

static const FieldType NUMBERS_FIELD = {"numbers", read_numbers, .describe = describe_numbers,
                                        .span = list_span};

// clang-format off
#define AT(member) offsetof(InlineMesh, member)

static const Field MESH_ROWS[] = {
    {"positions", &NUMBERS_FIELD, AT(positions), .codes = CODES(3), .required = true, .unit = "m",
     .help = "x, y and z of each vertex.", .synonyms = WORDS("vertices", "points")},
    {"indices", &NUMBERS_FIELD, AT(indices), .codes = CODES(3), NOT_NEGATIVE,
     .unset = "every three vertices make a triangle", .synonyms = WORDS("faces", "triangles"),
     .help = "Three vertices for each triangle, counted from 0."},
    {"normals", &NUMBERS_FIELD, AT(normals), .codes = CODES(3), .unset = "flat triangles",
     .help = "x, y and z of each vertex's normal."},
    {"uvs", &NUMBERS_FIELD, AT(uvs), .codes = CODES(2),
     .help = "u and v of each vertex, with v down the texture."},
    {"colors", &NUMBERS_FIELD, AT(colors), .codes = CODES(3), RANGE(0, 1),
     .help = "sRGB red, green and blue of each vertex."},
};
// clang-format on

static bool check_one_each(Reader *reader, const char *key, size_t entries, size_t vertices) {
    return entries == 0 || entries == vertices ||
           REFUSE_AT(reader, key, "\"%s\" is for %zu vertices, but \"positions\" has %zu", key,
                     entries, vertices);
}

static bool check_mesh(Reader *reader, const json_t *json, void *value) {
    const InlineMesh *mesh = value;
    size_t vertices = mesh->positions.count / 3;
    if (!mesh->indices.items && vertices % 3 != 0) {
        return REFUSE_AT(reader, "positions",
                         "%zu vertices do not make whole triangles; add \"indices\"", vertices);
    }
    for (size_t i = 0; mesh->indices.items && i < mesh->indices.count; i++) {
        double index = mesh->indices.items[i];
        if (index != floor(index) || index >= (double)vertices) {
            bool nested = json_array_size(json_object_get(json, "indices")) < mesh->indices.count;
            return REFUSE_AT(reader, arena_printf(reader->arena, "indices/%zu", nested ? i / 3 : i),
                             "there is no vertex %.12g: indices are whole numbers from 0 to %zu",
                             index, vertices - 1);
        }
    }
    return check_one_each(reader, "normals", mesh->normals.count / 3, vertices) &&
           check_one_each(reader, "uvs", mesh->uvs.count / 2, vertices) &&
           check_one_each(reader, "colors", mesh->colors.count / 3, vertices);
}

const Table MESH_TABLE = {"mesh", "Mesh",
                          "Triangles. Each list is flat, or nested by vertex or triangle.",
                          TABLE_OF(InlineMesh, MESH_ROWS), .check = check_mesh};
