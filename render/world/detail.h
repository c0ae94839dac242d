// Meshes with only the triangles that a picture needs, kept between renders. Which one is chosen
// never depends on what the cache holds, so the same request gives the same bytes.
#pragma once

#include "base/cache.h"
#include "world/submesh.h"
#include "world/world.h"

Cache *detail_cache_create(size_t budget_bytes);

// An instance's mesh, within `tolerance` metres of its true surface. A model's own triangles are
// kept unless `simplify` is set. The mesh stays valid until the cache is trimmed.
const Mesh *detail_mesh(Cache *cache, const DrawMaterial *material, const Transform *transform,
                        Vec3 eye, double tolerance, bool simplify);

enum { CHUNK_TRIANGLES = 8192 };

// A large mesh in chunks, which can be culled and simplified one by one. Valid for as long.
Chunks detail_chunks(Cache *cache, const Mesh *mesh);
