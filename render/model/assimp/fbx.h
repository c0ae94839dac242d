// FBX, binary or ASCII, with its nodes, skins and animations, in metres and with Y up.
#pragma once

#include "model/import.h"

bool fbx_read(Import *import, Bytes file);
