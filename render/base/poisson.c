// Conjugate gradients, preconditioned by a modified incomplete Cholesky factorisation (Gustafsson
// 1978, "A class of first order factorization methods").
#include "base/poisson.h"

#include <stdbool.h>
#include <string.h>

enum { MOST_ITERATIONS = 200 };
static const float TOLERANCE = 2e-4F; // of the residual's first size
static const float MODIFICATION = 0.95F;

// Every array has a slab of zeros before and after it, so that no cell is special.
typedef struct Solver {
    ptrdiff_t row, slab, count;
    Float4 *along_x, *along_y, *along_z, *diagonal, *inverse_pivot;
} Solver;

static Float4 *padded(const Solver *solver, const Float4 *values, Arena *arena) {
    Float4 *array =
        ARENA_NEW(arena, Float4, (size_t)(solver->count + 2 * solver->slab)) + solver->slab;
    if (values) {
        memcpy(array, values, (size_t)solver->count * sizeof *array);
    }
    return array;
}

static void factorise(const Solver *s) {
    const ptrdiff_t strides[] = {1, s->row, s->slab};
    const Float4 *const along[] = {s->along_x, s->along_y, s->along_z};
    for (ptrdiff_t i = 0; i < s->count; i++) {
        Float4 pivot = s->diagonal[i];
        for (int axis = 0; axis < 3; axis++) {
            ptrdiff_t j = i - strides[axis];
            Float4 own = along[axis][j], all = s->along_x[j] + s->along_y[j] + s->along_z[j];
            pivot -= own * s->inverse_pivot[j] * (own + MODIFICATION * (all - own));
        }
        for (int lane = 0; lane < 4; lane++) { // rounding may have eaten a pivot
            float diagonal = s->diagonal[i][lane];
            s->inverse_pivot[i][lane] =
                1 / (pivot[lane] > 0.02F * diagonal ? pivot[lane] : diagonal + 1e-30F);
        }
    }
}

// Gives residual · out.
static Float4 precondition(const Solver *s, const Float4 *residual, Float4 *restrict out) {
    for (ptrdiff_t i = 0; i < s->count; i++) {
        Float4 across = residual[i] + s->along_y[i - s->row] * out[i - s->row] +
                        s->along_z[i - s->slab] * out[i - s->slab];
        out[i] =
            across * s->inverse_pivot[i] + s->along_x[i - 1] * s->inverse_pivot[i] * out[i - 1];
    }
    Float4 product = {0};
    for (ptrdiff_t i = s->count - 1; i >= 0; i--) {
        Float4 across = s->along_y[i] * out[i + s->row] + s->along_z[i] * out[i + s->slab];
        out[i] = out[i] + across * s->inverse_pivot[i] +
                 s->along_x[i] * s->inverse_pivot[i] * out[i + 1];
        product += residual[i] * out[i];
    }
    return product;
}

// Gives in · out.
static Float4 multiply(const Solver *s, const Float4 *in, Float4 *restrict out) {
    Float4 product = {0};
    for (ptrdiff_t i = 0; i < s->count; i++) {
        out[i] = s->diagonal[i] * in[i] - s->along_x[i] * in[i + 1] -
                 s->along_x[i - 1] * in[i - 1] - s->along_y[i] * in[i + s->row] -
                 s->along_y[i - s->row] * in[i - s->row] - s->along_z[i] * in[i + s->slab] -
                 s->along_z[i - s->slab] * in[i - s->slab];
        product += in[i] * out[i];
    }
    return product;
}

// 0 for a system that is already solved.
static Float4 ratio(Float4 above, Float4 below) {
    for (int lane = 0; lane < 4; lane++) {
        above[lane] = below[lane] > 0 ? above[lane] / below[lane] : 0;
    }
    return above;
}

static bool has_converged(Float4 now, Float4 first) {
    bool converged = true;
    for (int lane = 0; lane < 4; lane++) {
        converged &= !(now[lane] > TOLERANCE * TOLERANCE * first[lane]);
    }
    return converged;
}

Float4 *poisson_solve(const PoissonSystem *system, Arena *arena) {
    Arena scratch = {0};
    ptrdiff_t side = (ptrdiff_t)system->side, count = side * side * side;
    Solver s = {.row = side, .slab = side * side, .count = count};
    s.along_x = padded(&s, system->coupling, &scratch);
    s.along_y = padded(&s, system->coupling + count, &scratch);
    s.along_z = padded(&s, system->coupling + 2 * count, &scratch);
    s.diagonal = padded(&s, system->diagonal, &scratch);
    s.inverse_pivot = padded(&s, NULL, &scratch);
    factorise(&s);

    Float4 *solution = ARENA_NEW(arena, Float4, (size_t)count);
    Float4 *residual = padded(&s, system->right_side, &scratch);
    Float4 *direction = padded(&s, NULL, &scratch), *work = padded(&s, NULL, &scratch);
    Float4 first = precondition(&s, residual, direction), size = first;
    for (int left = MOST_ITERATIONS; left > 0 && !has_converged(size, first); left--) {
        Float4 step = ratio(size, multiply(&s, direction, work));
        for (ptrdiff_t i = 0; i < count; i++) {
            solution[i] += step * direction[i];
            residual[i] -= step * work[i];
        }
        Float4 next = precondition(&s, residual, work), kept = ratio(next, size);
        for (ptrdiff_t i = 0; i < count; i++) {
            direction[i] = work[i] + kept * direction[i];
        }
        size = next;
    }
    arena_free(&scratch);
    return solution;
}
