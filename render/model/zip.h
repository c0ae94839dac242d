// A ZIP of a model with its files, unpacked in memory.
#pragma once

#include "model/import.h"

typedef struct Zip Zip;

// It lives in the import's scratch arena.
Zip *zip_unpack(Import *import, Bytes bytes);

// The model that `entry` names or, if that is NULL, the only one.
bool zip_choose_model(Zip *zip, const char *entry, File *model, Error *error);

// Finds a name in any letter case, and in another folder if it is not where the name says.
FileSource zip_source(Zip *zip);
