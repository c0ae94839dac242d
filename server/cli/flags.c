#include "cli/flags.h"

#include <ctype.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"

static const char byte_units[] = "KMGT";

// A flag with the place of its value.
typedef struct Setting {
    const Flag *flag;
    void *value;
    const char *twin; // NULL if it has none
} Setting;

typedef LIST_OF(Setting) Settings;

static const char *twin_name(const Flag *flag, Arena *arena) {
    char *name = arena_printf(arena, "BRUME_%s", flag->name);
    for (char *letter = name; *letter; letter++) {
        *letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
    }
    return name;
}

static Settings list_settings(const CommandLine *line, Arena *arena) {
    Settings settings = {0};
    for (size_t i = 0; i < COUNT_OF(line->groups) && line->groups[i].flags; i++) {
        const FlagGroup *group = &line->groups[i];
        for (const Flag *flag = group->flags; flag->name; flag++) {
            *LIST_PUSH(arena, &settings) =
                (Setting){flag, (char *)group->values + flag->offset,
                          group->has_twins ? twin_name(flag, arena) : NULL};
        }
    }
    return settings;
}

static const char *join_choices(const char *const *choices, Arena *arena) {
    const char *joined = choices[0];
    while (*++choices) {
        joined = arena_printf(arena, "%s|%s", joined, *choices);
    }
    return joined;
}

static bool read_choice(const char *const *choices, const char *text, int *index, Arena *arena,
                        Error *error) {
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(choices[i], text) == 0) {
            *index = i;
            return true;
        }
    }
    return FAIL(error, ERROR_INVALID, "must be one of %s, not \"%s\"", join_choices(choices, arena),
                text);
}

// The factor of K, KB or KiB and so on, all powers of 1024; 0 for anything else.
static double byte_unit(const char *text) {
    text += strspn(text, " ");
    const char *unit = *text ? strchr(byte_units, toupper((unsigned char)*text)) : NULL;
    const char *rest = unit ? text + 1 : text;
    if (*rest && strcasecmp(rest, "B") != 0 && strcasecmp(rest, "iB") != 0 &&
        strcmp(rest, "i") != 0) {
        return 0;
    }
    return unit ? (double)(1ULL << (10 * (unit - byte_units + 1))) : 1;
}

static bool read_number(const Flag *flag, const char *text, void *value, Error *error) {
    char *end = NULL;
    double number = strtod(text, &end);
    double unit = flag->kind == FLAG_BYTES ? byte_unit(end) : *end == '\0';
    number *= unit;
    double type_max = flag->kind == FLAG_INTEGER ? INT_MAX : 1e15;
    double max = flag->max != 0 ? flag->max : type_max;
    bool whole = flag->kind == FLAG_INTEGER || flag->kind == FLAG_COUNT;
    if (end == text || unit == 0 || !(number >= flag->min && number <= max) ||
        (whole && number != (double)(int64_t)number)) {
        const char *noun = flag->kind == FLAG_BYTES ? "size in bytes, such as 64M," : "number";
        return FAIL(error, ERROR_INVALID, "must be a %s%s from %.10g to %.10g, not \"%s\"",
                    whole ? "whole " : "", noun, flag->min, max, text);
    }
    if (flag->kind == FLAG_NUMBER) {
        *(double *)value = number;
    } else if (flag->kind == FLAG_INTEGER) {
        *(int *)value = (int)number;
    } else {
        *(size_t *)value = (size_t)number;
    }
    return true;
}

static bool assign(const Setting *setting, const char *text, Arena *arena, Error *error) {
    static const char *const truths[] = {"false", "true", "0", "1", "no", "yes", "off", "on", NULL};
    int truth = 0;
    switch (setting->flag->kind) {
    case FLAG_SWITCH:
        if (!read_choice(truths, text, &truth, arena, error)) {
            return false;
        }
        *(bool *)setting->value = truth % 2;
        return true;
    case FLAG_TEXT:
        *(const char **)setting->value = text;
        return *text || FAIL(error, ERROR_INVALID, "must not be empty");
    case FLAG_CHOICE:
        return read_choice(setting->flag->choices, text, setting->value, arena, error);
    default:
        return read_number(setting->flag, text, setting->value, error);
    }
}

static const char *show_bytes(size_t bytes, Arena *arena) {
    int units = 0;
    for (; bytes % 1024 == 0 && byte_units[units]; units++) {
        bytes /= 1024;
    }
    return arena_printf(arena, "%zu%.*s", bytes, units > 0, &byte_units[units > 0 ? units - 1 : 0]);
}

// NULL if the default is zero or absent.
static const char *show_default(const Setting *setting, Arena *arena) {
    const void *value = setting->value;
    switch (setting->flag->kind) {
    case FLAG_TEXT:
        return *(const char *const *)value;
    case FLAG_INTEGER:
        return *(const int *)value ? arena_printf(arena, "%d", *(const int *)value) : NULL;
    case FLAG_NUMBER:
        return *(const double *)value > 0 ? arena_printf(arena, "%g", *(const double *)value)
                                          : NULL;
    case FLAG_COUNT:
        return *(const size_t *)value ? arena_printf(arena, "%zu", *(const size_t *)value) : NULL;
    case FLAG_BYTES:
        return *(const size_t *)value ? show_bytes(*(const size_t *)value, arena) : NULL;
    case FLAG_CHOICE:
        return setting->flag->choices[*(const int *)value];
    default:
        return NULL;
    }
}

static void print_help(const CommandLine *line, const Settings *settings, Arena *arena) {
    printf("Usage: brume %s\n\n%s\n", line->usage, line->description);
    for (size_t i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        const Flag *flag = setting->flag;
        const char *value = flag->choices ? join_choices(flag->choices, arena) : flag->value;
        const char *shown = show_default(setting, arena);
        printf("  %s--%s%s%s%s\n      %s%s\n",
               flag->letter ? arena_printf(arena, "-%c, ", flag->letter) : "", flag->name,
               value ? " " : "", value ? value : "",
               setting->twin ? arena_printf(arena, "  [%s]", setting->twin) : "", flag->help,
               shown ? arena_printf(arena, " (default: %s)", shown) : "");
    }
}

// `*value` is what is attached to the word, as in --port=80 and -oout.png, or NULL.
static const Setting *find_setting(const Settings *settings, const char *word, const char **value) {
    bool is_long = word[1] == '-';
    size_t length = strcspn(word + 2, "=");
    for (size_t i = 0; i < settings->count; i++) {
        const Flag *flag = settings->items[i].flag;
        if (is_long && strlen(flag->name) == length && strncmp(word + 2, flag->name, length) == 0) {
            *value = word[2 + length] ? word + 3 + length : NULL;
            return &settings->items[i];
        }
        if (!is_long && flag->letter == word[1]) {
            *value = word[2] ? word + 2 : NULL;
            return &settings->items[i];
        }
    }
    return NULL;
}

// Reads the flag at `**words`, and steps over its value.
static const Setting *read_flag(const Settings *settings, char ***words, Arena *arena,
                                Error *error) {
    const char *word = **words;
    const char *value = NULL;
    const Setting *setting = find_setting(settings, word, &value);
    if (!setting) {
        error_set(error, ERROR_INVALID, "there is no flag %.*s", (int)strcspn(word, "="), word);
        return NULL;
    }
    if (!value) {
        value = setting->flag->kind == FLAG_SWITCH ? "true" : *++*words;
    }
    if (value ? assign(setting, value, arena, error)
              : FAIL(error, ERROR_INVALID, "needs a value")) {
        return setting;
    }
    error_set(error, ERROR_INVALID, "--%s %s", setting->flag->name, error->detail);
    return NULL;
}

static bool read_settings(const Settings *settings, char **words, Arena *arena, Operands *operands,
                          Error *error) {
    bool *given = ARENA_NEW(arena, bool, settings->count);
    for (bool flags_ended = false; *words; words++) {
        if (flags_ended || (*words)[0] != '-' || (*words)[1] == '\0') {
            *LIST_PUSH(arena, operands) = *words;
        } else if (strcmp(*words, "--") == 0) {
            flags_ended = true;
        } else {
            const Setting *setting = read_flag(settings, &words, arena, error);
            if (!setting) {
                return false;
            }
            given[setting - settings->items] = true;
        }
    }
    for (size_t i = 0; i < settings->count; i++) {
        const Setting *setting = &settings->items[i];
        const char *text = setting->twin && !given[i] ? getenv(setting->twin) : NULL;
        if (text && *text && !assign(setting, text, arena, error)) {
            return FAIL(error, ERROR_INVALID, "%s %s", setting->twin, error->detail);
        }
    }
    return true;
}

static bool check_operands(const CommandLine *line, const Operands *operands, Error *error) {
    if (operands->count > line->max_operands) {
        return FAIL(error, ERROR_INVALID, "unexpected argument \"%s\"",
                    operands->items[line->max_operands]);
    }
    return operands->count >= line->min_operands ||
           FAIL(error, ERROR_INVALID, "an argument is missing");
}

bool flags_parse(const CommandLine *line, int argc, char **argv, Arena *arena, Operands *operands,
                 int *status) {
    Settings settings = list_settings(line, arena);
    *operands = (Operands){0};
    *status = EXIT_SUCCESS;
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help(line, &settings, arena);
            return false;
        }
    }
    Error error;
    if (read_settings(&settings, argv + 1, arena, operands, &error) &&
        check_operands(line, operands, &error)) {
        return true;
    }
    (void)fprintf(stderr, "brume: %s\nUsage: brume %s\nSee 'brume %s --help'.\n", error.detail,
                  line->usage, argv[0]);
    *status = EXIT_USAGE;
    return false;
}

int command_fail(const char *subject, const Error *error) {
    Error shown = *error;
    if (error->pointer[0]) {
        error_explain(&shown, "%s", error->pointer);
    }
    if (subject && error->line) {
        error_explain(&shown, "%s:%d:%d", subject, error->line, error->column);
    } else if (subject) {
        error_explain(&shown, "%s", subject);
    }
    (void)fprintf(stderr, "brume: %s\n", shown.detail);
    return EXIT_FAILURE;
}
