// The `objects` of recent scenes, as they were read, by their JSON text. Thread-safe.
//
// A client that moves the camera or the fog sends the same objects again and again, and reading
// thousands of them takes longer than drawing the fog.
#pragma once

#include "scene/scene.h"

typedef struct KnownObjects KnownObjects;

// It lives in `arena`.
KnownObjects *known_objects_create(Arena *arena);

// NULL if the text is not known. The result lives as long as `arena`.
const Objects *known_objects_find(KnownObjects *known, Bytes text, Arena *arena);

// Keeps a copy of the objects of `scene`, which were read from `text`.
void known_objects_add(KnownObjects *known, Bytes text, const Scene *scene);
