// Keeps a result from being saved under a name that promises another format.
#pragma once

#include "base/error.h"

// `extension`, without its dot, is the usual one of the result's format, and `advice` ends the
// message. A name that promises nothing, such as "out" or "frame.001", passes.
bool output_name_check(const char *path, const char *extension, const char *advice, Error *error);
