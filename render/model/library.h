// Models from files, terrain and inline meshes, kept between renders. One thread at a time.
#pragma once

#include "base/limits.h"
#include "model/model.h"
#include "scene/object.h"

typedef struct ModelLibrary ModelLibrary;

ModelLibrary *model_library_create(size_t budget_bytes, const Limits *limits);
void model_library_destroy(ModelLibrary *library);

// The model of an OBJECT_MODEL, OBJECT_MESH or OBJECT_TERRAIN, without the object's placement or
// material. The last two have one part, whose surface is NULL. It stays valid until the library is
// trimmed. An error's pointer is relative to the object.
const Model *model_library_load(ModelLibrary *library, const Object *object, double scene_time,
                                const FileSource *files, Error *error);

// Call between renders.
void model_library_trim(ModelLibrary *library);
