#pragma once

#include "base/bytes.h"

// The text, from "[" to "]", of the list that is the top-level member `key`, found without parsing.
// Empty if there is none. For text that is not JSON it is some part of that text, or empty.
Bytes json_find_list(Bytes text, const char *key);
