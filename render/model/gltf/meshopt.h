// What KHR_meshopt_compression has beyond the meshoptimizer of Debian 12 and 13.
#pragma once

#include "base/bytes.h"

// Version 0 or 1 of the attribute codec. `stride` is a multiple of 4, up to 256. Gives 0 on
// success, as meshoptimizer's own decoders do.
int meshopt_attributes_decode(void *out, size_t count, size_t stride, const unsigned char *packed,
                              size_t size);

// The COLOR filter, in place. `stride` is 4 or 8.
void meshopt_colors_unfilter(void *data, size_t count, size_t stride);
