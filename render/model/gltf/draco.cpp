#include "model/gltf/draco.h"

#include <cstdio>
#include <draco/compression/decode.h>
#include <exception>

struct DracoGeometry {
    std::unique_ptr<draco::PointCloud> points;
    const draco::Mesh *mesh; // the same object, if it has faces
};

DracoGeometry *draco_decode(const uint8_t *data, size_t size, char *message, size_t message_size) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
        if (decoded.ok()) {
            auto points = std::move(decoded).value();
            const auto *mesh = dynamic_cast<const draco::Mesh *>(points.get());
            return new DracoGeometry{std::move(points), mesh};
        }
        (void)std::snprintf(message, message_size, "%s", decoded.status().error_msg());
    } catch (const std::exception &exception) {
        (void)std::snprintf(message, message_size, "%s", exception.what());
    }
    return nullptr;
}

void draco_free(void *geometry) {
    delete static_cast<DracoGeometry *>(geometry);
}

size_t draco_vertex_count(const DracoGeometry *geometry) {
    return geometry->points->num_points();
}

size_t draco_index_count(const DracoGeometry *geometry) {
    return geometry->mesh ? size_t{3} * geometry->mesh->num_faces() : 0;
}

void draco_copy_indices(const DracoGeometry *geometry, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < geometry->mesh->num_faces(); ++face) {
        for (const auto &corner : geometry->mesh->face(face)) {
            *indices++ = corner.value();
        }
    }
}

bool draco_copy_attribute(DracoGeometry *geometry, uint32_t id, bool normalized, size_t width,
                          float *values) {
    int32_t index = geometry->points->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : geometry->points->attribute(index);
    if (!attribute || static_cast<size_t>(attribute->num_components()) > width) {
        return false;
    }
    attribute->set_normalized(normalized);
    for (draco::PointIndex point(0); point < geometry->points->num_points(); ++point) {
        if (!attribute->ConvertValue(attribute->mapped_index(point), values)) {
            return false;
        }
        values += width;
    }
    return true;
}
