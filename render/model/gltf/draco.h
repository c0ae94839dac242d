// A C face for the Draco decoder.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoGeometry DracoGeometry;

// NULL if the data is damaged, with the cause in `message`.
DracoGeometry *draco_decode(const uint8_t *data, size_t size, char *message, size_t message_size);
void draco_free(void *geometry);

size_t draco_vertex_count(const DracoGeometry *geometry);
size_t draco_index_count(const DracoGeometry *geometry); // 0 for a point cloud
void draco_copy_indices(const DracoGeometry *geometry, uint32_t *indices);

// Writes the attribute's components at the start of each vertex's `width` floats. False if there is
// no such attribute, or if it is wider.
bool draco_copy_attribute(DracoGeometry *geometry, uint32_t id, bool normalized, size_t width,
                          float *values);

#ifdef __cplusplus
}
#endif
