// A ZIP of a model with its files, unpacked in memory.
#pragma once

#include "model/import.h"

typedef struct Zip Zip;

// It lives in the import's scratch arena.
Zip *zip_unpack(Import *import, Bytes bytes);

// Each is NULL if there is no such member.
const File *zip_first_member(const Zip *zip);
const File *zip_member_named(const Zip *zip, const char *name);
const File *zip_member_of_kind(const Zip *zip, const char *extension);

// A model in a format that is not read, if the ZIP has none that is; else NULL.
const File *zip_foreign_model(const Zip *zip);

// The model that `entry` names or, if that is NULL, the only one.
bool zip_choose_model(Zip *zip, const char *entry, File *model, Error *error);

// Finds a name in any letter case, and in another folder if it is not where the name says.
FileSource zip_source(Zip *zip);
