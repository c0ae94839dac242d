// Solves the symmetric, positive definite linear systems that elliptic equations give on a cubic
// lattice, where each cell is coupled to its six neighbours. Four systems are solved side by side.
#pragma once

#include "base/arena.h"

typedef float Float4 __attribute__((vector_size(16)));

// For each cell, diagonal · x − Σ coupling · the neighbour's x = right_side. Arrays have a value
// for each cell, with x running fastest.
typedef struct PoissonSystem {
    size_t side;
    const Float4 *coupling; // with the next cell: an array for each axis, 0 at the far face
    const Float4 *diagonal, *right_side;
} PoissonSystem;

// The solution lives in `arena`. Thread-safe, and the same on every run.
Float4 *poisson_solve(const PoissonSystem *system, Arena *arena);
