// Meshes and textures in GL's memory, kept between renders within a budget.
#pragma once

#include "base/cache.h"
#include "base/limits.h"
#include "gl/api.h"
#include "model/model.h"

typedef struct Upload {
    GLuint vertex_array, buffer; // of a mesh
    GLuint texture, blurred;     // of a picture; `blurred` is a panorama's light
    int width, height;
    bool translucent;
    Color horizon;
} Upload;

Cache *uploads_create(size_t budget_bytes);

// Binds its vertex array. `instances` is the buffer of InstanceData.
void upload_bind_mesh(Cache *uploads, const Mesh *mesh, GLuint instances);

typedef struct TextureWish {
    const File *image;
    bool srgb;
} TextureWish;

// Decodes those that are missing, side by side.
bool upload_textures(Cache *uploads, const TextureWish *wishes, size_t count, const Limits *limits,
                     Error *error);

// NULL until it has been uploaded.
const Upload *upload_find_texture(Cache *uploads, TextureWish wish);

const Upload *upload_panorama(Cache *uploads, const File *image, const Limits *limits,
                              Error *error);
