// The files that the daemon hands over, as memory.
#pragma once

#include "worker/wire.h"

// Closes the descriptor. The bytes last as long as `arena`.
Bytes mappings_open(int descriptor, const WireFile *file, Arena *arena);
