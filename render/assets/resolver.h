// The files of one render. Each is opened once, however many objects and models name it.
#pragma once

#include "assets/file.h"

// A source that decodes data: URIs, asks `host` for all else, and remembers each answer. It and its
// files live in `arena`, and so must the text of any data: URI that it is given. One thread.
FileSource resolver_create(FileSource host, Arena *arena);
