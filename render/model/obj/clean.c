#include "model/obj/clean.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "model/classic.h"
#include "model/words.h"

typedef enum Kind { KIND_POSITION, KIND_UV, KIND_NORMAL, KIND_COUNT } Kind;

enum { MOST_POLYGON_CORNERS = 32767 }; // assimp's limit

typedef struct Cleaner {
    Import *import;
    CleanObj *clean;
    FILE *out;
    Cache *known_styles;
    Bytes material, smoothing_group;
    bool restyle; // the next face needs a `usemtl`
    size_t counts[KIND_COUNT], highest_used[KIND_COUNT];
    size_t colored, elements;
    bool fill_colors; // assimp needs a colour on every vertex or on none
    bool has_curves;
} Cleaner;

static const char *const kind_names[] = {"vertex", "texture coordinate", "normal"};

static void put(const Cleaner *cleaner, const char *text) {
    (void)fputs_unlocked(text, cleaner->out);
}

static void put_word(const Cleaner *cleaner, Bytes word) {
    (void)fwrite_unlocked(word.data, 1, word.size, cleaner->out);
}

// As it was written, if assimp will read that alike.
static void put_number(const Cleaner *cleaner, Bytes word, double value, double origin) {
    size_t sign = word.size && word.data[0] == '-';
    bool plain = origin == 0 && isfinite(value) && word.size > sign && word.size < 20;
    for (size_t i = sign; plain && i < word.size; i++) {
        bool inner_point = word.data[i] == '.' && i > sign && i + 1 < word.size;
        plain = inner_point || (word.data[i] >= '0' && word.data[i] <= '9');
    }
    if (plain) {
        put(cleaner, " ");
        put_word(cleaner, word);
    } else {
        (void)fprintf(cleaner->out, " %.9e", isfinite(value) ? value - origin : 0);
    }
}

static bool clean_vertex(Cleaner *cleaner, Kind kind, Bytes line) {
    static const char *const keywords[] = {"v", "vt", "vn"};
    Bytes words[7] = {0};
    double values[COUNT_OF(words)] = {0};
    size_t count = 0;
    for (; count < COUNT_OF(words) && (words[count] = text_take_word(&line)).size; count++) {
        if (!word_number(words[count], &values[count]) ||
            (kind == KIND_POSITION && !isfinite((float)values[count]))) {
            return REFUSE(cleaner->import, "\"%.*s\" is not a finite number", SHOWN(words[count]));
        }
    }
    if (count < (kind == KIND_UV ? 1 : 3)) {
        return REFUSE(cleaner->import, "a %s has only %zu numbers", kind_names[kind], count);
    }
    if (!cleaner->counts[kind]++ && kind == KIND_POSITION) {
        cleaner->clean->origin = classic_local_origin((Vec3){values[0], values[1], values[2]});
    }
    Vec3 origin = kind == KIND_POSITION ? cleaner->clean->origin : (Vec3){0};
    const double origins[] = {origin.x, origin.y, origin.z, 0, 0, 0};
    bool colored = kind == KIND_POSITION && count >= 6;
    cleaner->colored += colored;
    put(cleaner, keywords[kind]);
    for (size_t i = 0; i < (colored ? 6U : 3U) - (kind == KIND_UV); i++) {
        put_number(cleaner, words[i], values[i], origins[i]);
    }
    put(cleaner, kind == KIND_POSITION && cleaner->fill_colors && !colored ? " 1 1 1\n" : "\n");
    return true;
}

static void put_style(Cleaner *cleaner) {
    Arena *scratch = &cleaner->import->scratch;
    // Smoothing groups matter only in a file without normals.
    Bytes group = cleaner->counts[KIND_NORMAL] ? (Bytes){0} : cleaner->smoothing_group;
    Hash key = hash_more(hash_bytes(group.data, group.size), cleaner->material.data,
                         cleaner->material.size);
    size_t *index = cache_get(cleaner->known_styles, key);
    if (!index) {
        index = arena_copy(scratch, &cleaner->clean->styles.count, sizeof *index);
        cache_put(cleaner->known_styles, key, index, 0);
        *LIST_PUSH(scratch, &cleaner->clean->styles) =
            (ObjStyle){cleaner->material, group.size > 0};
    }
    (void)fprintf(cleaner->out, "usemtl %zu\n", *index);
    cleaner->restyle = false;
}

static void put_index(const Cleaner *cleaner, size_t index) {
    uint8_t digits[20];
    size_t start = sizeof digits;
    for (; index; index /= 10) {
        digits[--start] = (uint8_t)('0' + index % 10);
    }
    put_word(cleaner, (Bytes){digits + start, sizeof digits - start});
}

// "v", "v/t", "v//n" or "v/t/n". Gives each index from 1, or 0 where there is none.
static bool read_corner(Cleaner *cleaner, Bytes corner, size_t indices[KIND_COUNT]) {
    Bytes rest = corner;
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        const uint8_t *slash = kind < KIND_NORMAL ? memchr(rest.data, '/', rest.size) : NULL;
        Bytes word = {rest.data, slash ? (size_t)(slash - rest.data) : rest.size};
        rest = (Bytes){word.data + word.size + !!slash, rest.size - word.size - !!slash};
        double index = 0;
        // Some exporters write indices for UVs and normals that they do not have.
        if (kind != KIND_POSITION && (!word.size || !cleaner->counts[kind] || word_is(word, "0"))) {
            indices[kind] = 0;
            continue;
        }
        bool is_whole = word_number(word, &index) && index == floor(index);
        index += index < 0 ? (double)cleaner->counts[kind] + 1 : 0;
        if (!is_whole || index < 1 || index > INT32_MAX) {
            return REFUSE(cleaner->import, "\"%.*s\" does not name a %s", SHOWN(corner),
                          kind_names[kind]);
        }
        indices[kind] = (size_t)index;
        if (indices[kind] > cleaner->highest_used[kind]) {
            cleaner->highest_used[kind] = indices[kind];
        }
    }
    return true;
}

// A point, a line or a face, by the fewest corners that it can have.
static bool clean_element(Cleaner *cleaner, size_t fewest, Bytes line) {
    if (cleaner->restyle) {
        put_style(cleaner);
    }
    put(cleaner, (const char *[]){"p", "l", "f"}[fewest - 1]);
    size_t count = 0;
    for (Bytes corner; (corner = text_take_word(&line)).size; count++) {
        size_t indices[KIND_COUNT];
        if (!read_corner(cleaner, corner, indices)) {
            return false;
        }
        put(cleaner, " ");
        put_index(cleaner, indices[KIND_POSITION]);
        for (Kind kind = KIND_UV; fewest == 3 && kind < KIND_COUNT; kind++) {
            put(cleaner, indices[kind] || indices[KIND_NORMAL] ? "/" : "");
            put_index(cleaner, indices[kind]);
        }
    }
    put(cleaner, "\n");
    if (count < fewest || (fewest == 3 && count > MOST_POLYGON_CORNERS)) {
        return REFUSE(cleaner->import, "a face or line cannot have %zu corners", count);
    }
    cleaner->elements += count + 1 - fewest;
    return import_has_room(cleaner->import, cleaner->elements);
}

static bool clean_statement(Cleaner *cleaner, Bytes line) {
    Bytes key = text_take_word(&line);
    Bytes name = text_trim(line);
    for (size_t i = 1; i < line.size; i++) {
        line.size = line.data[i] == '#' && line.data[i - 1] <= ' ' ? i : line.size;
    }
    static const char *const vertices[] = {"v", "vt", "vn"};
    static const char *const elements[] = {"p", "l", "f"};
    for (size_t i = 0; i < KIND_COUNT; i++) {
        if (word_is(key, vertices[i]) || word_is(key, elements[i])) {
            return word_is(key, vertices[i]) ? clean_vertex(cleaner, i, line)
                                             : clean_element(cleaner, i + 1, line);
        }
    }
    if (word_is(key, "mtllib")) {
        *LIST_PUSH(&cleaner->import->scratch, &cleaner->clean->libraries) = name;
    } else if (word_is(key, "usemtl")) {
        cleaner->material = name;
        cleaner->restyle = true;
    } else if (word_is(key, "s")) {
        Bytes group = text_take_word(&line);
        cleaner->smoothing_group =
            word_is(group, "off") || word_is(group, "0") ? (Bytes){0} : group;
        cleaner->restyle = true;
    }
    cleaner->has_curves |= word_is(key, "cstype");
    return true;
}

// A backslash at the end of a line continues it, except in a comment, which may end in a folder.
static Bytes join_lines(Bytes line, Bytes *text, size_t *number, Arena *arena) {
    const uint8_t *start = line.data;
    for (Bytes next; !bytes_start_with(text_trim(line), "#") && line.size &&
                     line.data[line.size - 1] == '\\' && text_take_line(text, &next);) {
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

static bool clean_lines(Cleaner *cleaner, Bytes text) {
    size_t number = 0;
    for (Bytes line; text_take_line(&text, &line);) {
        number++;
        if (!clean_statement(cleaner,
                             join_lines(line, &text, &number, &cleaner->import->scratch))) {
            error_explain(cleaner->import->error, "line %zu of the OBJ%s", number,
                          text.size ? "" : ", where it may be cut short");
            return false;
        }
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        if (cleaner->highest_used[kind] > cleaner->counts[kind]) {
            return REFUSE(cleaner->import, "the OBJ is damaged: a face names %s %zu of only %zu",
                          kind_names[kind], cleaner->highest_used[kind], cleaner->counts[kind]);
        }
    }
    return true;
}

// Vertices alone are a point cloud, unless there are signs that faces were to follow.
static bool add_points(Cleaner *cleaner, Bytes text) {
    size_t count = cleaner->counts[KIND_POSITION];
    if (cleaner->has_curves) {
        return REFUSE(cleaner->import, "the OBJ has only curves; export it as polygons");
    }
    if (!count || cleaner->counts[KIND_UV] || cleaner->clean->libraries.count ||
        text.data[text.size - 1] > ' ') {
        return REFUSE(cleaner->import, "the OBJ seems cut short: it has %zu vertices and no faces",
                      count);
    }
    import_warn(cleaner->import, "the OBJ has no faces, so its vertices are drawn as points");
    put_style(cleaner);
    for (size_t v = 1; v <= count; v++) {
        (void)fprintf(cleaner->out, "p %zu\n", v);
    }
    return import_has_room(cleaner->import, count);
}

static bool clean_file(Cleaner *cleaner, Bytes text) {
    char *buffer = NULL;
    arena_free(&cleaner->clean->text_arena);
    *cleaner->clean = (CleanObj){0};
    cleaner->out = memory_require(open_memstream(&buffer, &cleaner->clean->text.size));
    cleaner->known_styles = import_index();
    cleaner->restyle = true;
    put(cleaner, "o model\n");
    bool cleaned = clean_lines(cleaner, text) && (cleaner->elements || add_points(cleaner, text));
    cache_destroy(cleaner->known_styles);
    bool lost = ferror(cleaner->out) | fclose(cleaner->out);
    cleaner->clean->text.data = memory_require(lost ? NULL : buffer);
    arena_defer(&cleaner->clean->text_arena, free, buffer);
    return cleaned;
}

bool obj_clean(Import *import, Bytes file, CleanObj *clean) {
    Cleaner cleaner = {import, .clean = clean};
    *clean = (CleanObj){0};
    if (!text_check(import, file) || !clean_file(&cleaner, text_start(file))) {
        return false;
    }
    if (cleaner.has_curves) {
        import_warn(import, "the curves and free-form surfaces of the OBJ were ignored");
    }
    bool partly_colored = cleaner.colored && cleaner.colored < cleaner.counts[KIND_POSITION];
    return !partly_colored ||
           clean_file(&(Cleaner){import, clean, .fill_colors = true}, text_start(file));
}
