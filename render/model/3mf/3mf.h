// 3MF with its colours and textures, in metres and with Y up. Objects may lie in other parts of the
// package, as slicers save them. assimp 5.2 reads neither those nor colour groups.
#pragma once

#include "model/zip.h"

bool three_mf_is_package(const Zip *zip);

// The import's files must be the package's members.
bool three_mf_read(Import *import, const Zip *zip);
