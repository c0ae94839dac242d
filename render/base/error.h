// What went wrong, in words for the user. A function that can fail takes an Error last, and
// returns false or NULL once it has filled it in.
#pragma once

#include <stdbool.h>

#include "base/list.h"

typedef enum ErrorKind {
    ERROR_NONE,
    ERROR_SYNTAX,       // not JSON, or a malformed request
    ERROR_UNAUTHORIZED, // no token, or a wrong one
    ERROR_FORBIDDEN,    // a foreign origin or host
    ERROR_NOT_FOUND,
    ERROR_TOO_LARGE, // more bytes than a request may have
    ERROR_INVALID,   // a bad field, a damaged file, or work past a limit
    ERROR_BUSY,      // the queue is full
    ERROR_INTERNAL,  // the renderer failed
    ERROR_DEADLINE,
    ERROR_STORE_FULL,
    ERROR_KIND_COUNT
} ErrorKind;

typedef struct Error {
    ErrorKind kind;
    int line, column;  // from 1, for a syntax error; else 0
    char pointer[256]; // JSON pointer to the field at fault; empty if none
    char detail[768];  // the cause and the mend, as valid UTF-8
} Error;

// Fills `error` anew. Use it through FAIL.
__attribute__((format(printf, 3, 4))) void error_set(Error *error, ErrorKind kind,
                                                     const char *format, ...);

// `return FAIL(error, ERROR_INVALID, "...")`. A macro, so that analysers see that it is false.
#define FAIL(error, kind, ...) (error_set((error), (kind), __VA_ARGS__), false)

// Puts a path in front of the pointer, as the failure passes up through a parent field.
__attribute__((format(printf, 2, 3))) void error_locate(Error *error, const char *format, ...);

// Puts "context: " in front of the detail, such as the name of the file being read.
__attribute__((format(printf, 2, 3))) void error_explain(Error *error, const char *format, ...);

// What a successful result still has to tell, such as an extension that was ignored.
typedef LIST_OF(const char *) Warnings;
