#include "raster/clusters.h"

#include <float.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/components.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "model/mesh.h"

enum {
    CHUNK_SIZE = CHUNK_CLUSTERS * CLUSTER_SIZE,
    BLOCK_SIZE = CHUNK_CLUSTERS * CHUNK_SIZE, // the elements of one Boxes of chunks
    MORTON_BITS = 10
};

typedef struct Builder {
    const Mesh *mesh;
    size_t count, corners;
    SortItem *order;
    const uint32_t *surfaces; // of each vertex; NULL if no triangles share one
    Cluster *clusters;
    Boxes *cluster_boxes, *chunk_boxes;
} Builder;

static uint32_t vertex_of(const Builder *builder, size_t element, size_t corner) {
    return builder->mesh->indices[element * builder->corners + MIN(corner, builder->corners - 1)];
}

// Puts two zeros after each of ten bits.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

// Morton's order keeps neighbours in space near each other in the list.
static void find_morton_codes(void *context, size_t block) {
    const Builder *builder = context;
    const Mesh *mesh = builder->mesh;
    Vec3 size = bounds_size(&mesh->bounds);
    double scale = ((1 << MORTON_BITS) - 1) / greater(greater(size.x, size.y), size.z + 1e-300);
    for (size_t i = block * BLOCK_SIZE; i < MIN((block + 1) * BLOCK_SIZE, builder->count); i++) {
        Vec3 sum = {0};
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = vertex_of(builder, i, corner);
            sum =
                vec3_add(sum, vec3_sub(vec3_load(mesh->positions + 3 * vertex), mesh->bounds.min));
        }
        Vec3 cell = vec3_scale(sum, scale / 3);
        uint32_t code = spread_bits((uint32_t)clamp(cell.x, 0, 1023)) |
                        spread_bits((uint32_t)clamp(cell.y, 0, 1023)) << 1 |
                        spread_bits((uint32_t)clamp(cell.z, 0, 1023)) << 2;
        builder->order[i] = (SortItem){code, (uint32_t)i};
    }
}

// Triangles that share a vertex share its normal and texture coordinates, so a smooth surface is a
// connected component. Vertex colours can hold a picture finer than a pixel, and do not count.
static const uint32_t *find_surfaces(const Mesh *mesh, Arena *scratch) {
    if (mesh->topology != TOPOLOGY_TRIANGLES || !mesh->normals || mesh->colors) {
        return NULL;
    }
    uint32_t *parents = arena_alloc_raw(scratch, mesh->vertex_count, sizeof *parents);
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        parents[vertex] = vertex;
    }
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        uint32_t a = component_root(parents, mesh->indices[i]);
        uint32_t b = component_root(parents, mesh->indices[i + 1]);
        uint32_t c = component_root(parents, mesh->indices[i + 2]);
        parents[a] = parents[b] = parents[c] = MIN(a, MIN(b, c));
    }
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        parents[vertex] = parents[parents[vertex]]; // a parent comes before its child
    }
    return parents;
}

typedef struct Extent {
    float low[3], high[3];
} Extent;

static const Extent NO_EXTENT = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static void widen(Extent *extent, size_t axis, float value) {
    extent->low[axis] = value < extent->low[axis] ? value : extent->low[axis];
    extent->high[axis] = value > extent->high[axis] ? value : extent->high[axis];
}

static void set_box(Boxes *boxes, size_t index, const Extent *extent) {
    for (size_t axis = 0; axis < 3; axis++) {
        float low = extent->low[axis], high = extent->high[axis], center = low / 2 + high / 2;
        boxes->center[axis][index] = center;
        boxes->half_size[axis][index] = MAX(high - center, center - low) * 1.00001F;
    }
}

static Extent fill_cluster(const Builder *builder, size_t index) {
    Cluster *cluster = &builder->clusters[index];
    Extent extent = NO_EXTENT;
    for (size_t lane = 0; lane < CLUSTER_SIZE; lane++) {
        uint32_t element =
            builder->order[MIN(index * CLUSTER_SIZE + lane, builder->count - 1)].item;
        for (size_t corner = 0; corner < 3; corner++) {
            size_t vertex = cluster->vertices[corner][lane] = vertex_of(builder, element, corner);
            for (size_t axis = 0; axis < 3; axis++) {
                float value = builder->mesh->positions[3 * vertex + axis];
                cluster->positions[corner][axis][lane] = value;
                widen(&extent, axis, value);
            }
        }
        cluster->surfaces[lane] =
            builder->surfaces ? builder->surfaces[cluster->vertices[0][lane]] : element;
    }
    return extent;
}

static void fill_block(void *context, size_t block) {
    const Builder *builder = context;
    size_t clusters = howmany(builder->count, CLUSTER_SIZE);
    size_t end = MIN((block + 1) * CHUNK_CLUSTERS, howmany(clusters, CHUNK_CLUSTERS));
    for (size_t chunk = block * CHUNK_CLUSTERS; chunk < end; chunk++) {
        Extent whole = NO_EXTENT;
        for (size_t i = 0; i < MIN(CHUNK_CLUSTERS, clusters - chunk * CHUNK_CLUSTERS); i++) {
            Extent extent = fill_cluster(builder, chunk * CHUNK_CLUSTERS + i);
            set_box(&builder->cluster_boxes[chunk], i, &extent);
            for (size_t axis = 0; axis < 3; axis++) {
                widen(&whole, axis, extent.low[axis]);
                widen(&whole, axis, extent.high[axis]);
            }
        }
        set_box(&builder->chunk_boxes[block], chunk % CHUNK_CLUSTERS, &whole);
    }
}

static bool has_vertex_alpha(const Mesh *mesh) {
    for (size_t vertex = 0; mesh->colors && vertex < mesh->vertex_count; vertex++) {
        if (mesh->colors[4 * vertex + 3] < 1) {
            return true;
        }
    }
    return false;
}

ClusteredMesh clusters_build(const Mesh *mesh, Arena *arena) {
    Arena scratch = {0};
    size_t count = mesh_element_count(mesh), blocks = howmany(count, BLOCK_SIZE);
    size_t clusters = howmany(count, CLUSTER_SIZE), chunks = howmany(count, CHUNK_SIZE);
    Builder builder = {.mesh = mesh,
                       .count = count,
                       .corners = topology_corners(mesh->topology),
                       .order = arena_alloc_raw(&scratch, count, sizeof(SortItem)),
                       .surfaces = find_surfaces(mesh, &scratch),
                       .clusters = arena_alloc_raw(arena, clusters, sizeof(Cluster)),
                       .cluster_boxes = ARENA_NEW(arena, Boxes, chunks),
                       .chunk_boxes = ARENA_NEW(arena, Boxes, blocks)};
    parallel_for(blocks, find_morton_codes, &builder);
    if (clusters > 1) {
        builder.order = sort_by_key(builder.order, count, 3 * MORTON_BITS, &scratch);
    }
    parallel_for(blocks, fill_block, &builder);
    arena_free(&scratch);
    return (ClusteredMesh){.element_count = count,
                           .cluster_count = clusters,
                           .chunk_count = chunks,
                           .clusters = builder.clusters,
                           .cluster_boxes = builder.cluster_boxes,
                           .chunk_boxes = builder.chunk_boxes,
                           .has_vertex_alpha = has_vertex_alpha(mesh)};
}
