#include "model/obj/mtl.h"

#include "assets/path.h"
#include "base/memory.h"
#include "model/words.h"

typedef struct Definition {
    const char *library, *folder;
    Bytes text;  // from the line after `newmtl` to the end of the file
    size_t line; // of `newmtl`
    bool is_linear;
} Definition;

typedef struct Reading {
    Import *import;
    const Definition *definition;
    PhongMaterial *material;
    double transparency; // Tr
} Reading;

static bool index_library(Import *import, const char *name, Cache *definitions) {
    Arena *scratch = &import->scratch;
    File file;
    if (!import_open(import, name, "", scratch, &file)) {
        return false;
    }
    Hash key = hash_more(file.key, "library", strlen("library"));
    if (cache_get(definitions, key)) {
        return true;
    }
    cache_put(definitions, key, import, 0);
    file.bytes = text_as_utf8(file.bytes, scratch);
    if (!text_check(import, file.bytes)) {
        error_explain(import->error, "%.200s", file.name);
        return false;
    }
    char *folder = path_tidy(name, scratch);
    folder[path_name(folder) - folder] = '\0';
    Definition definition = {file.name, folder, bytes_without_bom(file.bytes), 0,
                             phong_is_from_blender(file.bytes)};
    for (Bytes line; text_take_line(&definition.text, &line);) {
        definition.line++;
        if (word_is(text_take_word(&line), "newmtl")) {
            key = hash_bytes(text_trim(line).data, text_trim(line).size);
            if (!cache_get(definitions, key)) {
                cache_put(definitions, key, arena_copy(scratch, &definition, sizeof definition), 0);
            }
        }
    }
    return true;
}

// For an OBJ and its library that were renamed together.
static bool index_namesake(Import *import, Cache *definitions) {
    const char *model = path_name(import->referrer);
    const char *dot = strrchr(model, '.');
    return dot && !import_failed(import) &&
           index_library(import,
                         arena_printf(&import->scratch, "%.*s.mtl", (int)(dot - model), model),
                         definitions);
}

bool mtl_open(Import *import, Bytes names, Cache *definitions, bool *missing) {
    // The format lists several names, but exporters write one with spaces in it.
    names = text_trim(names);
    const char *whole = word_copy(names, &import->scratch);
    if (!names.size || index_library(import, whole, definitions)) {
        return true;
    }
    size_t found = 0;
    size_t lost = 0;
    for (Bytes name; !import_failed(import) && (name = text_take_word(&names)).size;) {
        bool is_whole = name.size == strlen(whole);
        *(!is_whole && index_library(import, word_copy(name, &import->scratch), definitions)
              ? &found
              : &lost) += 1;
    }
    if (lost && (found || !index_namesake(import, definitions))) {
        *missing = true;
        import_warn(import, "%s \"%.200s\" is missing, so its materials are plain grey",
                    found ? "one of the material libraries" : "the material library", whole);
    }
    return !import_failed(import);
}

// Takes up to `most` finite numbers off the front.
static size_t take_numbers(Bytes *line, double *values, size_t most) {
    size_t count = 0;
    double value = 0;
    for (Bytes rest = *line;
         count < most && word_number(text_take_word(&rest), &value) && isfinite(value);
         *line = rest) {
        values[count++] = value;
    }
    return count;
}

// Options come first, and the rest of the line is the name.
static TextureUse read_map(Reading *reading, Bytes line) {
    double scale[] = {1, 1, 1};
    double offset[] = {0, 0, 0};
    Wrap wrap = WRAP_REPEAT;
    for (Bytes rest = line;; line = rest) {
        Bytes option = text_take_word(&rest);
        if (word_is(option, "-s") || word_is(option, "-o")) {
            take_numbers(&rest, word_is(option, "-s") ? scale : offset, 3);
        } else if (word_is(option, "-bm")) {
            take_numbers(&rest, &reading->material->bump_strength, 1);
        } else if (word_is(option, "-clamp")) {
            wrap = word_is(text_take_word(&rest), "on") ? WRAP_CLAMP : WRAP_REPEAT;
        } else if (bytes_start_with(option, "-") && text_trim(rest).size) {
            if (!take_numbers(&rest, (double[3]){0}, 3)) {
                text_take_word(&rest);
            }
        } else {
            break;
        }
    }
    const char *name = word_copy(text_trim(line), &reading->import->scratch);
    // Blender writes a lone dot for an image that was never saved.
    if (!*name || strcmp(name, ".") == 0) {
        return (TextureUse){0};
    }
    const File *image = import_texture(reading->import, name, reading->definition->folder);
    TextureUse use = phong_texture(image, scale, offset);
    use.wrap_u = use.wrap_v = wrap;
    return use;
}

// Takes the word off the front if it is there.
static bool take_keyword(Bytes *line, const char *keyword) {
    Bytes rest = *line;
    bool found = word_is(text_take_word(&rest), keyword);
    *line = found ? rest : *line;
    return found;
}

// CIE XYZ with a D65 white, by the matrix of IEC 61966-2-1.
static Color color_from_xyz(Color xyz, bool linear) {
    Color rgb = {3.2406 * xyz.r - 1.5372 * xyz.g - 0.4986 * xyz.b,
                 -0.9689 * xyz.r + 1.8758 * xyz.g + 0.0415 * xyz.b,
                 0.0557 * xyz.r - 0.2040 * xyz.g + 1.0570 * xyz.b};
    return linear ? rgb
                  : (Color){linear_to_srgb(rgb.r), linear_to_srgb(rgb.g), linear_to_srgb(rgb.b)};
}

static bool read_color(const Reading *reading, Bytes line, Color *color) {
    if (take_keyword(&line, "spectral")) {
        import_warn(reading->import, "the spectral colours of %.200s were left out",
                    reading->definition->library);
        return true;
    }
    bool is_xyz = take_keyword(&line, "xyz");
    double values[3];
    size_t count = take_numbers(&line, values, 3);
    if (count != 1 && count != 3) {
        return false;
    }
    Color given = {values[0], values[count / 2], values[count - 1]};
    *color = is_xyz ? color_from_xyz(given, reading->material->is_linear) : given;
    return true;
}

// `d -halo` gives the opacity of a surface that faces the viewer, which then holds for all of it.
static bool read_number(Bytes line, double *number) {
    take_keyword(&line, "-halo");
    return take_numbers(&line, number, 1) == 1;
}

// False if a statement that we use is malformed.
static bool read_statement(Reading *reading, Bytes key, Bytes line) {
    PhongMaterial *material = reading->material;
    TextureUse *maps = material->textures;
    const struct {
        const char *key;
        Color *color;
        double *number;
        TextureUse *map;
    } statements[] = {
        {"kd", .color = &material->diffuse},      {"ks", .color = &material->specular},
        {"ke", .color = &material->emissive},     {"d", .number = &material->opacity},
        {"tr", .number = &reading->transparency}, {"ns", .number = &material->shininess},
        {"pr", .number = &material->roughness},   {"pm", .number = &material->metallic},
        {"map_kd", .map = &maps[SLOT_COLOR]},     {"map_ke", .map = &maps[SLOT_EMISSIVE]},
        {"map_d", .map = &maps[SLOT_OPACITY]},    {"map_pr", .map = &maps[SLOT_METALLIC_ROUGHNESS]},
        {"map_pm", .map = &maps[SLOT_METALLIC]},  {"norm", .map = &maps[SLOT_NORMAL]},
        {"map_kn", .map = &maps[SLOT_NORMAL]},    {"bump", .map = &material->bump},
        {"map_bump", .map = &material->bump}};
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        if (!word_is(key, statements[i].key)) {
            continue;
        }
        if (statements[i].map) {
            *statements[i].map = read_map(reading, line);
            return true;
        }
        return statements[i].color ? read_color(reading, line, statements[i].color)
                                   : read_number(line, statements[i].number);
    }
    return true;
}

bool mtl_read(Import *import, Cache *definitions, Bytes name, PhongMaterial *material) {
    *material = phong_material_unset();
    const Definition *definition = cache_get(definitions, hash_bytes(name.data, name.size));
    if (!definition) {
        return false;
    }
    material->is_linear = definition->is_linear;
    Reading reading = {import, definition, material, .transparency = 0};
    size_t number = definition->line;
    for (Bytes text = definition->text, line;
         !import_failed(import) && text_take_line(&text, &line);) {
        number++;
        Bytes values = line;
        Bytes key = text_take_word(&values);
        if (word_is(key, "newmtl")) {
            break;
        }
        if (!read_statement(&reading, key, values)) {
            error_set(import->error, ERROR_INVALID, "line %zu of %.200s cannot be read: \"%.*s\"",
                      number, definition->library, SHOWN(line));
        }
    }
    // Some exporters write opacity as Tr, and none means an invisible material by `Tr 1`.
    if (isnan(material->opacity) && reading.transparency < 1) {
        material->opacity = 1 - reading.transparency;
    }
    return true;
}
