#pragma once

#include <jansson.h>

// RFC 7396. Gives a new reference that shares all unchanged values with `target`, which may be
// NULL, so the cost follows the size of the patch. Neither argument is changed.
json_t *merge_patch(json_t *target, json_t *patch);
