// Making users' text safe to show.
#pragma once

// Replaces control characters and bytes that are not UTF-8 with '?', in place, so that the text
// can go into JSON, a log line or a terminal.
void text_make_printable(char *text);
