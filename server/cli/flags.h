// Command lines. One table row gives a flag's parsing, range, environment twin and help.
#pragma once

#include <stddef.h>

#include "base/arena.h"
#include "base/error.h"

enum { EXIT_USAGE = 2 };

typedef enum FlagKind {
    FLAG_SWITCH,  // bool
    FLAG_TEXT,    // const char *
    FLAG_INTEGER, // int
    FLAG_NUMBER,  // double
    FLAG_COUNT,   // size_t
    FLAG_BYTES,   // size_t, written with or without a unit such as M or GiB
    FLAG_CHOICE   // an enum, by the index of its name in `choices`
} FlagKind;

// A table of these ends with a NULL name.
typedef struct Flag {
    const char *name; // without dashes
    FlagKind kind;
    size_t offset;     // of the value in the group's `values`
    const char *value; // what the help calls the value
    const char *help;
    char letter;                // of the short form, if there is one
    double min, max;            // of a number; a max of 0 is the most that the type holds
    const char *const *choices; // ends with NULL
} Flag;

typedef struct FlagGroup {
    const Flag *flags;
    void *values;   // holds the defaults, which the help shows unless they are zero
    bool has_twins; // --data-dir may also be given as BRUME_DATA_DIR; the flag wins
} FlagGroup;

typedef struct CommandLine {
    const char *usage;       // such as "render SCENE [flags]"
    const char *description; // whole lines
    FlagGroup groups[6];     // up to the first without flags
    size_t min_operands, max_operands;
} CommandLine;

typedef LIST_OF(const char *) Operands;

// `argv[0]` is the command's name. False if the command should end at once with `*status`, because
// the help or a mistake has been printed.
bool flags_parse(const CommandLine *line, int argc, char **argv, Arena *arena, Operands *operands,
                 int *status);

// Prints "brume: [subject: ]detail" with the error's place, and gives EXIT_FAILURE.
int command_fail(const char *subject, const Error *error);
