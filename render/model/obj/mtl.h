// Material libraries. assimp's reading of them loses too much: it takes `Tr 1` as invisible and
// `Kd 0.5` as red, and drops the scale and offset of maps.
#pragma once

#include "model/phong.h"

// Notes where each material of the libraries on an `mtllib` line is, in `definitions`. Nothing more
// is read until a material is used, so the maps of the others need not exist.
bool mtl_open(Import *import, Bytes names, Cache *definitions, bool *missing);

// False, with the material unset, if no library defines it. The import may have failed either way.
bool mtl_read(Import *import, Cache *definitions, Bytes name, PhongMaterial *material);
