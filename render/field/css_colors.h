// The colour names of CSS.
#pragma once

#include <stddef.h>

typedef struct CssColor {
    const char *name;
    unsigned rgb;
} CssColor;

// Ends with a NULL name.
extern const CssColor CSS_COLORS[];
