// Small scenes that between them need each common program, the most common first. llvmpipe makes a
// program's machine code at its first draw, so they must really be drawn.
#pragma once

#include "base/arena.h"

// The programs of so many stay loaded.
enum { LOADED_WARM_SCENES = 8 };

// The JSON of one, counted from 0; NULL past the last.
const char *warm_scene(size_t step, Arena *arena);
