#include "scene/random_fog.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "field/messages.h"
#include "scene/tables.h"

// Each extreme costs a reading of the whole fog, so both factors are bounded.
enum { MAX_EXTREMES = 512, MAX_FOG_BYTES = 64 << 10, DIGITS = 6 };

// Where a value stands.
typedef struct Place {
    const char *name;    // its key
    const Field *field;  // NULL in an engine's layer
    const char *pointer; // in the JSON as given
    const char *path;    // in the drawn fog; it keys the draw
} Place;

typedef struct Sampler {
    Reader *reader;
    uint32_t seed;
    const char *name;
    // To try an extreme: the pointer of one end of a range, or of one option of a choice. All other
    // values then lie at the share `rest` of their way.
    const char *extreme;
    double rest;
} Sampler;

typedef LIST_OF(const char *) Pointers;

static bool is_range(const json_t *json) {
    return is_given(json, "range");
}

static bool is_choice(const json_t *json) {
    return is_given(json, "choice");
}

bool fog_is_random(const json_t *fog) {
    bool found = is_range(fog) || is_choice(fog);
    for (size_t i = 0; !found && i < json_array_size(fog); i++) {
        found = fog_is_random(json_array_get(fog, i));
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)fog, key, member) {
        found = found || fog_is_random(member);
    }
    return found;
}

static Place member_place(Arena *arena, Place parent, const char *key) {
    const Table *table = parent.field ? parent.field->table : NULL;
    // A lone layer draws as the first of a list does.
    const char *path = *parent.path ? parent.path : "/0";
    return (Place){key, table ? table_field(table, key) : NULL,
                   arena_printf(arena, "%s/%.40s", parent.pointer, key),
                   arena_printf(arena, "%s/%.40s", path, key)};
}

static Place element_place(Arena *arena, Place parent, size_t index) {
    return (Place){parent.name, parent.field, arena_printf(arena, "%s/%zu", parent.pointer, index),
                   arena_printf(arena, "%s/%zu", parent.path, index)};
}

static Place option_place(Arena *arena, Place choice, size_t index) {
    choice.pointer = arena_printf(arena, "%s/choice/%zu", choice.pointer, index);
    return choice;
}

static json_t *blame(const Sampler *sampler, Place place) {
    error_locate(sampler->reader->error, "%s", place.pointer);
    return NULL;
}

// Evenly in [0, 1). `salt` tells apart the draws for one path.
static double uniform(const Sampler *sampler, Place place, size_t salt) {
    if (sampler->extreme) {
        return sampler->rest;
    }
    const char *key = arena_printf(sampler->reader->arena, "%s %zu", place.path, salt);
    uint64_t item = XXH64(sampler->name, strlen(sampler->name), sampler->seed);
    return (double)(XXH64(key, strlen(key), item) >> 11) * 0x1p-53;
}

// The index that the extreme under trial has in this value's list `key`, or -1.
static long forced_index(const Sampler *sampler, Place place, const char *key) {
    const char *prefix = arena_printf(sampler->reader->arena, "%s/%s/", place.pointer, key);
    return sampler->extreme && strncmp(sampler->extreme, prefix, strlen(prefix)) == 0
               ? strtol(sampler->extreme + strlen(prefix), NULL, 10)
               : -1;
}

static bool check_keys(Reader *reader, const json_t *json, const char *kind, const char *option) {
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach((json_t *)json, key, member) {
        if (strcmp(key, kind) != 0 && strcmp(key, option) != 0 && !json_is_null(member)) {
            return REFUSE(reader, "only \"%s\" may stand beside \"%s\", not \"%.40s\"", option,
                          kind, key);
        }
    }
    return true;
}

// Short numbers read well in a manifest, and hide the last bits in which maths libraries differ.
static double round_to_digits(double number, double magnitude) {
    double unit = pow(10, DIGITS - 1 - floor(log10(magnitude)));
    return isfinite(number * unit) ? round(number * unit) / unit : number;
}

static json_t *draw_number(Place place, double a, double b, bool in_log, double share) {
    double low = fmin(a, b), high = fmax(a, b);
    bool whole = place.field && place.field->type == &INTEGER_FIELD;
    double end = high + whole;
    share = a <= b ? share : 1 - share;
    double number = in_log ? low * pow(end / low, share) : low * (1 - share) + end * share;
    number = whole ? floor(number)
                   : round_to_digits(number, in_log ? fmin(number, high - low) : high - low);
    return number_to_json(fmin(fmax(number, low), high));
}

// In hexadecimal, which is sRGB to every engine; lists of numbers are linear to some.
static json_t *draw_color(Reader *reader, Place place, const json_t *ends, double share) {
    Color a, b;
    Field field = {.name = place.name};
    if (!color_read(reader, &field, json_array_get(ends, 0), &a) ||
        !color_read(reader, &field, json_array_get(ends, 1), &b)) {
        return NULL;
    }
    const double from[] = {a.r, a.g, a.b}, to[] = {b.r, b.g, b.b};
    long rgb = 0;
    for (size_t i = 0; i < COUNT_OF(from); i++) {
        double part = linear_to_srgb(from[i]) * (1 - share) + linear_to_srgb(to[i]) * share;
        rgb = rgb << 8 | lround(part * UINT8_MAX);
    }
    return json_sprintf("#%06lx", rgb);
}

static bool check_ends(Reader *reader, Place place, const json_t *a, const json_t *b, bool in_log) {
    if (!json_is_number(a) || !json_is_number(b)) {
        return REFUSE(reader,
                      "the ends of a range must be two numbers, two colours, or two lists of "
                      "numbers of one length; for other values use \"choice\"");
    }
    return !in_log || (json_number_value(a) > 0 && json_number_value(b) > 0) ||
           REFUSE(reader,
                  "\"%s\" is drawn evenly in its logarithm, so both ends of its range must be "
                  "above 0",
                  place.name);
}

static bool check_range(Reader *reader, const json_t *json) {
    const json_t *ends = json_object_get(json, "range"), *in_log = json_object_get(json, "log");
    return check_keys(reader, json, "range", "log") &&
           (json_array_size(ends) == 2 || REFUSE_VALUE(reader, "range", "[low, high]", ends)) &&
           (!is_given(json, "log") || json_is_boolean(in_log) ||
            REFUSE_VALUE(reader, "log", "true or false", in_log));
}

static json_t *draw_range(const Sampler *sampler, const json_t *json, Place place) {
    Reader *reader = sampler->reader;
    if (!check_range(reader, json)) {
        return blame(sampler, place);
    }
    const json_t *ends = json_object_get(json, "range");
    json_t *a = json_array_get(ends, 0), *b = json_array_get(ends, 1);
    long forced = forced_index(sampler, place, "range");
    bool is_vector = json_array_size(a) && json_array_size(a) == json_array_size(b);
    // A colour's parts share one draw, so that two greys give a grey.
    bool is_color = strcasestr(place.name, "color");
    if (is_color && !is_vector) {
        json_t *color = draw_color(reader, place, ends, uniform(sampler, place, 0));
        return color ? color : blame(sampler, place);
    }
    bool in_log = is_given(json, "log") ? json_is_true(json_object_get(json, "log"))
                                        : strcmp(place.name, "visibility") == 0;
    json_t *drawn = json_array();
    for (size_t i = 0; i < (is_vector ? json_array_size(a) : 1); i++) {
        json_t *from = is_vector ? json_array_get(a, i) : a;
        json_t *to = is_vector ? json_array_get(b, i) : b;
        if (!check_ends(reader, place, from, to, in_log)) {
            json_decref(drawn);
            return blame(sampler, place);
        }
        json_array_append_new(
            drawn, forced >= 0 ? json_copy(forced ? to : from)
                               : draw_number(place, json_number_value(from), json_number_value(to),
                                             in_log, uniform(sampler, place, is_color ? 0 : i)));
    }
    json_t *value = json_incref(is_vector ? drawn : json_array_get(drawn, 0));
    json_decref(drawn);
    return value;
}

static bool read_weights(Reader *reader, const json_t *json, size_t count, double *weights) {
    if (!is_given(json, "weights")) {
        for (size_t i = 0; i < count; i++) {
            weights[i] = 1;
        }
        return true;
    }
    return numbers_read(reader, &(Field){.name = "weights", POSITIVE},
                        json_object_get(json, "weights"), count, weights);
}

static json_t *draw_value(const Sampler *sampler, const json_t *json, Place place, size_t choices);

// `choices` counts those that this one is an option of, which have the same path.
static json_t *draw_choice(const Sampler *sampler, const json_t *json, Place place,
                           size_t choices) {
    Reader *reader = sampler->reader;
    const json_t *options = json_object_get(json, "choice");
    size_t count = json_array_size(options);
    double *weights = ARENA_NEW(reader->arena, double, count + 1);
    if (!check_keys(reader, json, "choice", "weights") ||
        !(count || REFUSE_VALUE(reader, "choice", "a list of one or more values", options)) ||
        !read_weights(reader, json, count, weights)) {
        return blame(sampler, place);
    }
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        total += weights[i];
    }
    double left = total * uniform(sampler, place, MAX_FOG_BYTES + choices);
    size_t index = 0;
    while (index + 1 < count && left >= weights[index]) {
        left -= weights[index++];
    }
    long forced = forced_index(sampler, place, "choice");
    index = forced >= 0 ? (size_t)forced : index;
    return draw_value(sampler, json_array_get(options, index),
                      option_place(reader->arena, place, index), choices + 1);
}

static json_t *draw_value(const Sampler *sampler, const json_t *json, Place place, size_t choices) {
    if (is_range(json)) {
        return draw_range(sampler, json, place);
    }
    if (is_choice(json)) {
        return draw_choice(sampler, json, place, choices);
    }
    Arena *arena = sampler->reader->arena;
    json_t *drawn = json_copy((json_t *)json), *member = NULL;
    const char *key = NULL;
    size_t index = 0;
    int failed = 0;
    json_array_foreach(json, index, member) {
        failed = failed || json_array_set_new(
                               drawn, index,
                               draw_value(sampler, member, element_place(arena, place, index), 0));
    }
    json_object_foreach((json_t *)json, key, member) {
        failed = failed ||
                 json_object_set_new(
                     drawn, key, draw_value(sampler, member, member_place(arena, place, key), 0));
    }
    if (failed) {
        json_decref(drawn);
        return NULL;
    }
    return drawn;
}

static const Field FOG_ROW = {"fog", &FOG_FIELD, .table = &FOG_LAYER_TABLE};
static const Place FOG_PLACE = {"fog", &FOG_ROW, "/fog", ""};

static void list_extremes(const json_t *json, Place place, Arena *arena, Pointers *extremes) {
    const char *key = NULL;
    json_t *member = NULL;
    size_t index = 0;
    if (is_range(json)) {
        *LIST_PUSH(arena, extremes) = arena_printf(arena, "%s/range/0", place.pointer);
        *LIST_PUSH(arena, extremes) = arena_printf(arena, "%s/range/1", place.pointer);
    } else if (is_choice(json)) {
        json_array_foreach(json_object_get(json, "choice"), index, member) {
            *LIST_PUSH(arena, extremes) = option_place(arena, place, index).pointer;
            list_extremes(member, option_place(arena, place, index), arena, extremes);
        }
    } else {
        json_array_foreach(json, index, member) {
            list_extremes(member, element_place(arena, place, index), arena, extremes);
        }
        json_object_foreach((json_t *)json, key, member) {
            list_extremes(member, member_place(arena, place, key), arena, extremes);
        }
    }
}

static bool try_extreme(const Reader *outer, const json_t *fog, const char *extreme, double rest) {
    Arena arena = {0};
    Reader reader = {outer->limits, &arena, .error = outer->error};
    json_t *drawn =
        draw_value(&(Sampler){&reader, .extreme = extreme, .rest = rest}, fog, FOG_PLACE, 0);
    bool good =
        drawn && (json_is_null(drawn) || FOG_FIELD.read(&reader, &FOG_ROW, drawn, &(Fog){0}));
    if (drawn && !good) {
        error_locate(reader.error, "/fog");
        error_explain(reader.error, "in one of the possible draws");
    }
    json_decref(drawn);
    arena_free(&arena);
    return good;
}

// Each against the low and the high ends of the rest, which finds a `start` that can pass `end`.
static bool try_extremes(Reader *reader, const json_t *fog) {
    if (json_dumpb(fog, NULL, 0, JSON_COMPACT) > MAX_FOG_BYTES) {
        return REFUSE_AT(reader, "fog",
                         "random fog may have %d KiB of JSON; name files in place of data: URIs",
                         MAX_FOG_BYTES >> 10);
    }
    Pointers extremes = {0};
    list_extremes(fog, FOG_PLACE, reader->arena, &extremes);
    if (extremes.count > MAX_EXTREMES) {
        return REFUSE_AT(reader, "fog",
                         "random fog may have %d ends of ranges and options of choices, not %zu",
                         MAX_EXTREMES, extremes.count);
    }
    for (size_t i = 0; i < extremes.count; i++) {
        if (!try_extreme(reader, fog, extremes.items[i], 0) ||
            !try_extreme(reader, fog, extremes.items[i], 1)) {
            return false;
        }
    }
    return true;
}

static json_t *draw_fog(Reader *reader, const json_t *scene) {
    const json_t *name = json_object_get(scene, "name");
    Sampler sampler = {.reader = reader, .name = ""};
    int seed = 0;
    if (!field_read(reader, &(Field){"seed", &INTEGER_FIELD, SEED}, scene, &seed)) {
        return NULL;
    }
    sampler.seed = (uint32_t)seed;
    if (json_is_string(name)) {
        sampler.name = json_string_value(name);
    } else if (json_is_number(name)) {
        sampler.name = arena_printf(reader->arena, "%.17g", json_number_value(name));
    } else if (is_given(scene, "name")) {
        report_mismatch(reader, "name", "text or a number", name);
        error_locate(reader->error, "/name");
        return NULL;
    }
    return draw_value(&sampler, json_object_get(scene, "fog"), FOG_PLACE, 0);
}

json_t *random_fog_read(Reader *reader, const json_t *scene) {
    Arena arena = {0};
    Reader scratch = {reader->limits, &arena, .error = reader->error};
    json_t *drawn =
        try_extremes(&scratch, json_object_get(scene, "fog")) ? draw_fog(&scratch, scene) : NULL;
    arena_free(&arena);
    return drawn;
}

json_t *random_fog_drawn(const json_t *scene) {
    Arena arena = {0};
    json_t *drawn = fog_is_random(json_object_get(scene, "fog"))
                        ? draw_fog(&(Reader){.arena = &arena, .error = &(Error){0}}, scene)
                        : NULL;
    arena_free(&arena);
    return drawn;
}

// clang-format off
#define JSON(...) #__VA_ARGS__
static const char SCHEMA[] = JSON({
    "title": "Random fog",
    "description": "A range, a choice, or a value with one of them somewhere inside.",
    "anyOf": [
        {"type": "object", "required": ["range"], "additionalProperties": false,
         "patternProperties": {"^range$": {"type": "array", "minItems": 2, "maxItems": 2},
                               "^log$": {"type": "boolean"}}},
        {"type": "object", "required": ["choice"], "additionalProperties": false,
         "patternProperties": {"^choice$": {"type": "array", "minItems": 1},
                               "^weights$": {"type": "array", "items": {"type": "number"}}}},
        {"type": "object", "not": {"additionalProperties": {"not": {"$ref": "#/$defs/random_fog"}}}},
        {"type": "array", "contains": {"$ref": "#/$defs/random_fog"}}]});
// clang-format on

json_t *random_fog_describe(json_t *definitions) {
    json_object_set_new(definitions, "random_fog", json_loads(SCHEMA, 0, NULL));
    return json_pack("{ss}", "$ref", "#/$defs/random_fog");
}
