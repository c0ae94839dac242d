// The lobes of a material's extensions, as the G-buffer holds them.
#pragma once

#include "raster/kernel/surfels.h"

enum { LOBE_WORDS = 4 * (LOBED_TEXELS - EXTENDED_TEXELS) };

// The words of a material that has no lobes.
void KERNEL(plain_lobes)(Ints words[LOBE_WORDS]);

// For a material that has. `normal` is the smooth one.
void KERNEL(find_lobes)(Surfels *at, Vectors normal, Ints words[LOBE_WORDS]);
