// STL, binary or ASCII. assimp takes a file that is cut short, and misreads Magics' colours.
#pragma once

#include "model/import.h"

// Binary STL has no signature. This also knows one that was cut short, by its first triangles.
bool stl_is_binary(Bytes file);

bool stl_read_binary(Import *import, Bytes file);
bool stl_read_ascii(Import *import, Bytes file);

// Whether the file is just as long as a binary STL's count of facets says.
bool stl_size_is_exact(Bytes file);
