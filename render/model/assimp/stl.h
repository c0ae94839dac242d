// STL, binary or ASCII.
#pragma once

#include "model/import.h"

// Binary STL has no signature. This also knows one that was cut short, by its first triangles.
bool stl_is_binary(Bytes file);

bool stl_read_binary(Import *import, Bytes file);
bool stl_read_ascii(Import *import, Bytes file);
