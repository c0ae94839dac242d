#include "model/ply/content.h"

#include "model/polygon.h"
#include "model/words.h"

// Properties that are read together, such as x, y and z. Only alpha may be NULL.
typedef struct Group {
    const PlyProperty *members[4];
    bool found;
} Group;

static Group find_group(const PlyElement *element, const char *const *names, size_t count) {
    Group group = {.found = true};
    for (size_t i = 0; i < count; i++) {
        group.members[i] = ply_property(element, names[i]);
        group.found &= group.members[i] || i == 3;
    }
    return group;
}

static Group find_colors(const PlyElement *element) {
    static const char *const names[] = {"red r diffuse_red f_dc_0", "green g diffuse_green f_dc_1",
                                        "blue b diffuse_blue f_dc_2", "alpha a diffuse_alpha"};
    return find_group(element, names, 4);
}

static Vec3 group_vector(const Group *group) {
    return (Vec3){group->members[0]->value, group->members[1]->value, group->members[2]->value};
}

static float color_value(const PlyProperty *property) {
    if (!property) {
        return 1;
    }
    // A Gaussian splat keeps its colour as the weight of the constant spherical harmonic.
    if (bytes_start_with(property->name, "f_dc_")) {
        return (float)clamp(0.5 + property->value / (2 * sqrt(M_PI)), 0, 1);
    }
    if (property->type == NUMBER_U16 || property->type >= NUMBER_F32) {
        return (float)number_normalize(property->type, property->value);
    }
    return (float)((property->value < 0 ? property->value + 256 : property->value) / UINT8_MAX);
}

// Converters from LAS keep 8-bit values in its 16-bit fields.
static void mend_narrow_colors(const Group *color, float *colors, size_t count) {
    const float narrow_white = (float)UINT8_MAX / UINT16_MAX;
    for (size_t first = 0; color->found && first < 4; first += 3) {
        size_t end = first ? 4 : 3;
        bool is_narrow = color->members[first] && color->members[first]->type == NUMBER_U16;
        for (size_t i = 0; is_narrow && i < 4 * count; i++) {
            is_narrow = i % 4 < first || i % 4 >= end || colors[i] < 1.001F * narrow_white;
        }
        for (size_t i = 0; is_narrow && i < 4 * count; i++) {
            colors[i] /= i % 4 >= first && i % 4 < end ? narrow_white : 1;
        }
    }
}

// Training leaves a haze of nearly clear splats, which as solid points would hide the subject.
static bool is_faint_splat(const PlyProperty *logit) {
    return logit && 1 / (1 + exp(-logit->value)) < 0.1;
}

static float *new_floats(PlyTable *table, bool wanted, size_t count, size_t width) {
    return wanted ? arena_alloc_raw(&table->import->scratch, count, width * sizeof(float)) : NULL;
}

static bool read_vertices(PlyTable *table, PlyElement *element, PlyContent *content) {
    Group position = find_group(element, (const char *[]){"x", "y", "z"}, 3);
    Group normal =
        find_group(element, (const char *[]){"nx normal_x", "ny normal_y", "nz normal_z"}, 3);
    Group uv = find_group(
        element, (const char *[]){"s u texture_u texture_s", "t v texture_v texture_t"}, 2);
    Group color = find_colors(element);
    const PlyProperty *opacity =
        ply_property(element, "f_dc_0") ? ply_property(element, "opacity") : NULL;
    if (!position.found) {
        return REFUSE(table->import, "the PLY's vertices have no x, y and z");
    }
    size_t count = content->vertex_count = element->count;
    if (!import_unpack(table->import, count, 3 * sizeof(float))) {
        return false;
    }
    content->positions = new_floats(table, true, count, 3);
    content->normals = new_floats(table, normal.found, count, 3);
    content->uvs = new_floats(table, uv.found, count, 2);
    content->colors = new_floats(table, color.found, count, 4);
    for (size_t v = 0; v < count; v++) {
        if (!ply_read_row(table, element, v)) {
            return false;
        }
        content->origin = v ? content->origin : import_local_origin(group_vector(&position));
        vec3_store(content->positions + 3 * v, vec3_sub(group_vector(&position), content->origin));
        if (is_faint_splat(opacity)) {
            content->positions[3 * v] = NAN;
        }
        if (content->normals) {
            vec3_store(content->normals + 3 * v, group_vector(&normal));
        }
        if (content->uvs) {
            content->uvs[2 * v] = (float)uv.members[0]->value;
            content->uvs[2 * v + 1] = 1 - (float)uv.members[1]->value;
        }
        for (size_t c = 0; content->colors && c < 4; c++) {
            content->colors[4 * v + c] = color_value(color.members[c]);
        }
    }
    mend_narrow_colors(&color, content->colors, count);
    return true;
}

static void push_index(PlyTable *table, PlyIndices *list, double value) {
    *LIST_PUSH(&table->import->scratch, list) =
        value >= 0 && value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static void push_uvs(PlyTable *table, const PlyProperty *uvs, size_t corners, PlyContent *content) {
    for (size_t i = 0; uvs && i < 2 * corners; i++) {
        double value = i < uvs->items.count ? uvs->items.items[i] : 0;
        *LIST_PUSH(&table->import->scratch, &content->corner_uvs) =
            (float)(i % 2 ? 1 - value : value);
    }
}

static bool read_faces(PlyTable *table, PlyElement *element, PlyContent *content) {
    const PlyProperty *corners = ply_property(element, "vertex_indices vertex_index");
    const PlyProperty *uvs = ply_property(element, "texcoord");
    const PlyProperty *texture = ply_property(element, "texnumber");
    Group color = find_colors(element);
    if (!corners || !corners->is_list) {
        return REFUSE(table->import, "the PLY's faces have no list of vertex_indices");
    }
    for (size_t f = 0, triangles = 0; f < element->count; f++) {
        if (!ply_read_row(table, element, f)) {
            return false;
        }
        size_t count = corners->items.count;
        if (count < 3) {
            import_warn(table->import, "faces of the PLY with under three corners were left out");
            continue;
        }
        if (count > MOST_CORNERS) {
            return REFUSE(table->import, "face %zu of the PLY has %zu corners, and the limit is %d",
                          f + 1, count, MOST_CORNERS);
        }
        if (!import_has_room(table->import, triangles += count - 2)) {
            return false;
        }
        push_index(table, &content->sizes, (double)count);
        for (size_t c = 0; c < count; c++) {
            push_index(table, &content->corners, corners->items.items[c]);
        }
        for (size_t c = 0; color.found && c < 4; c++) {
            *LIST_PUSH(&table->import->scratch, &content->face_colors) =
                color_value(color.members[c]);
        }
        if (texture) {
            push_index(table, &content->face_textures, texture->value);
        }
        push_uvs(table, uvs, count, content);
    }
    mend_narrow_colors(&color, content->face_colors.items, content->face_colors.count / 4);
    return true;
}

// −1 starts a new strip.
static bool read_strips(PlyTable *table, PlyElement *element, PlyContent *content) {
    const PlyProperty *strip = ply_property(element, "vertex_indices vertex_index");
    for (size_t row = 0; row < element->count; row++) {
        if (!ply_read_row(table, element, row)) {
            return false;
        }
        for (size_t i = 0, run = 0; strip && i < strip->items.count; i++) {
            const double *last = &strip->items.items[i];
            run = *last < 0 ? 0 : run + 1;
            if (run >= 3) {
                push_index(table, &content->sizes, 3);
                push_index(table, &content->corners, last[run % 2 ? -2 : -1]);
                push_index(table, &content->corners, last[run % 2 ? -1 : -2]);
                push_index(table, &content->corners, *last);
            }
        }
    }
    return import_has_room(table->import, content->sizes.count);
}

// Any other element is read too, to get past it.
static bool read_edges(PlyTable *table, PlyElement *element, PlyContent *content) {
    Group ends = find_group(element, (const char *[]){"vertex1", "vertex2"}, 2);
    for (size_t row = 0; row < element->count; row++) {
        if (!ply_read_row(table, element, row)) {
            return false;
        }
        for (size_t end = 0; ends.found && end < 2; end++) {
            push_index(table, &content->edges, ends.members[end]->value);
        }
    }
    return true;
}

bool ply_read_content(PlyTable *table, PlyContent *content) {
    *content = (PlyContent){0};
    bool read = true;
    for (size_t e = 0; read && e < table->elements.count; e++) {
        PlyElement *element = &table->elements.items[e];
        bool is_face = word_is(element->name, "face");
        if (!element->count) {
            continue;
        }
        if (word_is(element->name, "vertex")) {
            read = read_vertices(table, element, content);
        } else if (!is_face && !word_is(element->name, "tristrips")) {
            read = read_edges(table, element, content);
        } else if (content->sizes.count) {
            read = REFUSE(table->import, "the PLY has more than one element of faces");
        } else {
            read = (is_face ? read_faces : read_strips)(table, element, content);
        }
    }
    return read && ply_check_end(table) &&
           (content->vertex_count || REFUSE(table->import, "the PLY has no vertices"));
}
