// Disjoint sets, for connected components. `parents[i]` starts as i; a set's root is its least
// index.
#pragma once

#include <stdint.h>

static inline uint32_t component_root(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) {
        index = parents[index] = parents[parents[index]];
    }
    return index;
}

static inline void components_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = component_root(parents, a);
    b = component_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
