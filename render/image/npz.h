// NumPy's archive of several arrays: a ZIP of NPY files.
#pragma once

#include "base/arena.h"
#include "base/bytes.h"
#include "base/error.h"

// Unpacks one array's NPY file into `arena`: the first of `names` that the archive has, or else its
// largest. `names` lack ".npy" and end with NULL. Fails past `most_bytes`. Thread-safe.
bool npz_member(Bytes file, const char *const *names, size_t most_bytes, Arena *arena, Bytes *npy,
                Error *error);
