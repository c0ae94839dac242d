// Wavefront OBJ, with its material libraries.
#pragma once

#include "model/import.h"

bool obj_read(Import *import, Bytes file);
