// Compresses one piece of a deflate stream by itself. Each piece ends on a byte and only the last
// is final, so pieces made on different threads simply join.
#pragma once

#include <stdbool.h>

#include "base/bytes.h"

// The room that deflate_piece needs for this many bytes.
size_t deflate_piece_bound(size_t size);

// `rows` are filtered PNG rows, with `step` bytes a pixel. Returns where the output ends.
uint8_t *deflate_piece(Bytes rows, size_t step, bool last, uint8_t *out);
