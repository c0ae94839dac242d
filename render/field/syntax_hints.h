// Names for the ways in which text that was meant as JSON fails to be JSON.
#pragma once

#include <jansson.h>

#include "base/bytes.h"
#include "base/error.h"

// Refuses what its first bytes give away: nothing at all, UTF-16, or another kind of file.
bool json_check_start(Bytes text, Error *error);

// Fills `error` with the likely cause of a failure to parse `text`, and its place.
void json_explain_failure(Bytes text, const json_error_t *failure, Error *error);
