// Lines, words and numbers of the text formats, as views of the file.
#pragma once

#include "model/import.h"

// For "%.*s", short enough for a message.
#define SHOWN(bytes) (int)((bytes).size < 60 ? (bytes).size : 60), (const char *)(bytes).data

// Takes a line off the front, which may end in LF, CR LF or CR. False if there is no text left.
bool text_take_line(Bytes *text, Bytes *line);

// Takes a word off the front. It is empty if there is none left.
Bytes text_take_word(Bytes *text);

Bytes text_trim(Bytes text);

// In any letter case. `keyword` is in lower case.
bool word_is(Bytes word, const char *keyword);

// The whole word as a number, with a point or a comma before its decimals. It may be infinite or
// NaN. `value` stays as it is if the word is no number.
bool word_number(Bytes word, double *value);

char *word_copy(Bytes word, Arena *arena);

// Converts a file that starts with UTF-16's byte order mark. Any other stays as it is.
Bytes text_as_utf8(Bytes file, Arena *arena);

// Refuses binary data.
bool text_check(Import *import, Bytes file);
