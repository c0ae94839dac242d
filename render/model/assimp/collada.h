// Collada, with its nodes, skins and animations, in metres and with Y up.
#pragma once

#include "model/import.h"

bool collada_read(Import *import, Bytes file);
