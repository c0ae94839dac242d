#include "model/obj/parse.h"

#include "base/memory.h"
#include "model/phong.h"
#include "model/polygon.h"
#include "model/up_axis.h"
#include "model/words.h"

enum { FEW_VERTICES = 8 };

typedef struct Parser {
    Import *import;
    ObjContent *content;
    Cache *batch_indices;
    ObjBatch *batch; // the last one used; NULL once the material or smoothing changes
    Bytes material, smoothing_group;
    size_t counts[OBJ_KIND_COUNT], highest_used[OBJ_KIND_COUNT];
    size_t elements;
    bool has_curves;
} Parser;

static const char *const kind_names[] = {"vertex", "texture coordinate", "normal"};

static void push_values(Parser *parser, ObjValues *list, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        *LIST_PUSH(&parser->import->scratch, list) = (float)values[i];
    }
}

// Once any vertex has a colour, those without one are white.
static void push_color(Parser *parser, const double *rgb) {
    static const double white[] = {1, 1, 1, 1};
    ObjValues *colors = &parser->content->colors;
    while ((rgb || colors->count) && colors->count / 4 <= parser->counts[OBJ_POSITION]) {
        bool is_own = rgb && colors->count / 4 == parser->counts[OBJ_POSITION];
        push_values(parser, colors, is_own ? rgb : white, 3);
        push_values(parser, colors, white, 1);
    }
}

static bool read_vertex(Parser *parser, ObjKind kind, Bytes line) {
    double values[6] = {0};
    size_t count = 0;
    for (Bytes word; count < COUNT_OF(values) && (word = text_take_word(&line)).size; count++) {
        if (!word_number(word, &values[count]) ||
            (kind == OBJ_POSITION && !isfinite((float)values[count]))) {
            return REFUSE(parser->import, "\"%.*s\" is not a finite number", SHOWN(word));
        }
    }
    if (count < (kind == OBJ_UV ? 1 : 3)) {
        return REFUSE(parser->import, "a %s has only %zu numbers", kind_names[kind], count);
    }
    parser->counts[kind]++;
    ObjContent *content = parser->content;
    Vec3 v = {values[0], kind == OBJ_UV ? 1 - values[1] : values[1], values[2]};
    if (kind == OBJ_POSITION) {
        content->origin = parser->counts[kind] == 1 ? import_local_origin(v) : content->origin;
        v = vec3_sub(v, content->origin);
        push_color(parser, count == 6 ? values + 3 : NULL);
    }
    push_values(parser, &content->values[kind], (double[]){v.x, v.y, v.z}, kind == OBJ_UV ? 2 : 3);
    return true;
}

static ObjBatch *find_batch(Parser *parser, Topology topology) {
    if (parser->batch && parser->batch->topology == topology) {
        return parser->batch;
    }
    Arena *scratch = &parser->import->scratch;
    // Smoothing groups matter only in a file without normals.
    Bytes group = parser->counts[OBJ_NORMAL] ? (Bytes){0} : parser->smoothing_group;
    Hash key = hash_more(hash_bytes(&topology, sizeof topology), group.data, group.size);
    key = hash_more(key, parser->material.data, parser->material.size);
    size_t *index = cache_get(parser->batch_indices, key);
    if (!index) {
        index = arena_copy(scratch, &parser->content->batches.count, sizeof *index);
        cache_put(parser->batch_indices, key, index, 0);
        *LIST_PUSH(scratch, &parser->content->batches) =
            (ObjBatch){parser->material, group.size > 0, .topology = topology};
    }
    return parser->batch = &parser->content->batches.items[*index];
}

// "v", "v/t", "v//n" or "v/t/n". A negative index counts back from the latest.
static bool read_corner(Parser *parser, Bytes text, ObjCorner *corner) {
    *corner = (ObjCorner){0};
    Bytes rest = text;
    for (ObjKind kind = 0; kind < OBJ_KIND_COUNT; kind++) {
        Bytes word = {rest.data, 0};
        while (word.size < rest.size && rest.data[word.size] != '/') {
            word.size++;
        }
        size_t taken = word.size + (word.size < rest.size);
        rest = (Bytes){rest.data + taken, rest.size - taken};
        // Some exporters write indices for UVs and normals that they do not have.
        if (kind != OBJ_POSITION && (!word.size || !parser->counts[kind] || word_is(word, "0"))) {
            continue;
        }
        double index = 0;
        word_number(word, &index);
        index += index < 0 ? (double)parser->counts[kind] + 1 : 0;
        if (!(index >= 1 && index <= INT32_MAX) || index != (int32_t)index) {
            return REFUSE(parser->import, "\"%.*s\" does not name a %s", SHOWN(text),
                          kind_names[kind]);
        }
        corner->indices[kind] = (uint32_t)index;
        if (corner->indices[kind] > parser->highest_used[kind]) {
            parser->highest_used[kind] = corner->indices[kind];
        }
    }
    return true;
}

// Points, a chain of lines, or a face.
static bool read_element(Parser *parser, Topology topology, Bytes line) {
    Arena *scratch = &parser->import->scratch;
    ObjBatch *batch = find_batch(parser, topology);
    size_t count = 0;
    for (Bytes word; (word = text_take_word(&line)).size; count++) {
        if (topology == TOPOLOGY_LINES && count >= 2) {
            ObjCorner joint = batch->corners.items[batch->corners.count - 1];
            *LIST_PUSH(scratch, &batch->corners) = joint;
        }
        if (!read_corner(parser, word, LIST_PUSH(scratch, &batch->corners))) {
            return false;
        }
    }
    size_t fewest = topology_corners(topology);
    if (count < fewest) {
        return REFUSE(parser->import, "a face or line has only %zu corners", count);
    }
    if (topology == TOPOLOGY_TRIANGLES) {
        if (count > MOST_CORNERS) {
            return REFUSE(parser->import, "a face has %zu corners, and the limit is %d", count,
                          MOST_CORNERS);
        }
        *LIST_PUSH(scratch, &batch->polygon_sizes) = (uint16_t)count;
    }
    parser->elements += count + 1 - fewest;
    return import_has_room(parser->import, parser->elements);
}

// A # after a point is no comment: there is the number "1.#IND".
static Bytes without_comment(Bytes line) {
    const uint8_t *mark = memchr(line.data, '#', line.size);
    for (size_t i = mark ? (size_t)(mark - line.data) : line.size; i < line.size; i++) {
        line.size = line.data[i] == '#' && (!i || line.data[i - 1] != '.') ? i : line.size;
    }
    return line;
}

static bool is_garbled(Bytes key) {
    for (size_t i = 0; i < key.size && key.data[i] != '#'; i++) {
        if (key.data[i] > '~') {
            return true;
        }
    }
    return false;
}

static bool read_statement(Parser *parser, Bytes line) {
    static const char *const vertices[] = {"v", "vt", "vn"};
    static const char *const elements[] = {"f", "l", "p"};
    Bytes key = bytes_without_bom(text_take_word(&line)); // files may have been joined
    for (size_t i = 0; i < COUNT_OF(vertices); i++) {
        if (word_is(key, vertices[i])) {
            return read_vertex(parser, i, without_comment(line));
        }
        if (word_is(key, elements[i])) {
            return read_element(parser, i, without_comment(line));
        }
    }
    if (word_is(key, "mtllib")) {
        *LIST_PUSH(&parser->import->scratch, &parser->content->libraries) = text_trim(line);
    } else if (word_is(key, "usemtl")) {
        parser->material = text_trim(line);
        parser->batch = NULL;
    } else if (word_is(key, "s")) {
        Bytes group = text_take_word(&line);
        parser->smoothing_group = word_is(group, "off") || word_is(group, "0") ? (Bytes){0} : group;
        parser->batch = NULL;
    }
    parser->has_curves |= word_is(key, "cstype");
    // Other statements are skipped, but a vertex that is lost would shift all indices after it.
    return !is_garbled(key) ||
           REFUSE(parser->import,
                  "\"%.*s\" has a character that is not ASCII, such as a no-break space",
                  SHOWN(key));
}

// A backslash at the end of a line continues it, except in a comment, which may end in a folder.
static Bytes join_lines(Bytes line, Bytes *text, size_t *number, Arena *arena) {
    const uint8_t *start = line.data;
    for (Bytes next; line.size && line.data[line.size - 1] == '\\' &&
                     !memchr(line.data, '#', line.size) && text_take_line(text, &next);) {
        line = next;
        ++*number;
    }
    if (line.data == start) {
        return line;
    }
    size_t size = (size_t)(line.data - start) + line.size;
    uint8_t *joined = arena_copy(arena, start, size);
    for (size_t i = 0; i + 1 < size; i++) {
        joined[i] = joined[i] == '\\' && joined[i + 1] < ' ' ? ' ' : joined[i];
    }
    return (Bytes){joined, size};
}

static bool read_lines(Parser *parser, Bytes text) {
    size_t number = 0;
    for (Bytes line; text_take_line(&text, &line);) {
        number++;
        if (!read_statement(parser, join_lines(line, &text, &number, &parser->import->scratch))) {
            error_explain(parser->import->error, "line %zu of the OBJ%s", number,
                          text.size ? "" : ", where it may be cut short");
            return false;
        }
    }
    for (ObjKind kind = 0; kind < OBJ_KIND_COUNT; kind++) {
        if (parser->highest_used[kind] > parser->counts[kind]) {
            return REFUSE(parser->import, "the OBJ is damaged: a face names %s %zu of only %zu",
                          kind_names[kind], parser->highest_used[kind], parser->counts[kind]);
        }
    }
    return true;
}

static size_t count_unused_vertices(const Parser *parser) {
    const ObjContent *content = parser->content;
    size_t unused = parser->counts[OBJ_POSITION];
    bool *used = ARENA_NEW(&parser->import->scratch, bool, unused + 1);
    for (size_t b = 0; b < content->batches.count; b++) {
        const ObjBatch *batch = &content->batches.items[b];
        for (size_t c = 0; c < batch->corners.count; c++) {
            bool *mark = &used[batch->corners.items[c].indices[OBJ_POSITION]];
            unused -= !*mark;
            *mark = true;
        }
    }
    return unused;
}

// The comments before the first statement.
static Bytes header_of(Bytes text) {
    Bytes rest = text;
    for (Bytes line; text_take_line(&rest, &line);) {
        if (text_trim(without_comment(line)).size) {
            return (Bytes){text.data, (size_t)(line.data - text.data)};
        }
    }
    return text;
}

// MeshLab, LightWave and others write "# Faces: 12". Without that it is 0.
static double declared_faces(Bytes header) {
    double count = 0;
    for (Bytes word; !count && (word = text_take_word(&header)).size;) {
        if (word_is(word, "faces:")) {
            word_number(text_take_word(&header), &count);
        }
    }
    return count;
}

static Bytes last_line_of(Bytes text) {
    size_t start = text.size;
    while (start && text.data[start - 1] != '\n' && text.data[start - 1] != '\r') {
        start--;
    }
    return (Bytes){text.data + start, text.size - start};
}

static bool is_statement(Bytes line) {
    line = text_trim(without_comment(line));
    return line.size && line.data[0];
}

// A file that was cut has vertices that were meant for the faces that are lost, stops within a line
// or falls short of its header's count. People's own files may show any one sign, but hardly two.
static bool check_whole(const Parser *parser, Bytes text) {
    if (!is_statement(last_line_of(text_trim(text)))) {
        return true;
    }
    size_t vertices = parser->counts[OBJ_POSITION], unused = count_unused_vertices(parser);
    double declared = declared_faces(header_of(text));
    bool has_spare = unused > FEW_VERTICES && unused * 20 >= vertices;
    bool lacks_faces = declared > (double)parser->elements;
    bool stops_within = is_statement(last_line_of(text));
    if (lacks_faces && (has_spare || stops_within)) {
        return REFUSE(parser->import,
                      "the OBJ seems cut short: its header says %.0f faces, and it has only %zu "
                      "triangles. If it is whole, remove that comment",
                      declared, parser->elements);
    }
    if (has_spare && stops_within) {
        return REFUSE(parser->import,
                      "the OBJ seems cut short: it stops within a line, and no face uses %zu of "
                      "its %zu vertices. If it is whole, end it with a line break",
                      unused, vertices);
    }
    if (lacks_faces) {
        import_warn(parser->import,
                    "the OBJ may be cut short: its header says %.0f faces, and it has only %zu "
                    "triangles",
                    declared, parser->elements);
    } else if (has_spare) {
        import_warn(parser->import,
                    "the OBJ may be cut short: no face uses %zu of its %zu vertices", unused,
                    vertices);
    }
    return true;
}

// Vertices alone are a point cloud, unless there are signs that faces were to follow.
static bool add_points(Parser *parser, Bytes text) {
    size_t count = parser->counts[OBJ_POSITION];
    if (parser->has_curves) {
        return REFUSE(parser->import, "the OBJ has only curves; export it as polygons");
    }
    if (!count || parser->counts[OBJ_UV] || parser->content->libraries.count ||
        text.data[text.size - 1] > ' ') {
        return REFUSE(parser->import, "the OBJ seems cut short: it has %zu vertices and no faces",
                      count);
    }
    if (!import_has_room(parser->import, count)) {
        return false;
    }
    import_warn(parser->import, "the OBJ has no faces, so its vertices are drawn as points");
    ObjBatch *batch = find_batch(parser, TOPOLOGY_POINTS);
    for (uint32_t v = 1; v <= count; v++) {
        *LIST_PUSH(&parser->import->scratch, &batch->corners) = (ObjCorner){{v}};
    }
    return true;
}

bool obj_parse(Import *import, Bytes file, ObjContent *content) {
    *content = (ObjContent){0};
    Parser parser = {import, content, .batch_indices = cache_create_index()};
    for (ObjKind kind = 0; kind < OBJ_KIND_COUNT; kind++) {
        push_values(&parser, &content->values[kind], (double[3]){0}, kind == OBJ_UV ? 2 : 3);
    }
    Bytes text = bytes_without_bom(file);
    import->rig->up_axis = up_axis_of_header(header_of(text));
    bool read = text_check(import, file) && read_lines(&parser, text) &&
                (parser.elements ? check_whole(&parser, text) : add_points(&parser, text));
    cache_destroy(parser.batch_indices);
    if (parser.has_curves) {
        import_warn(import, "the curves and free-form surfaces of the OBJ were ignored");
    }
    return read;
}
