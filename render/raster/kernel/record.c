#include "raster/kernel/record.h"

#include "raster/kernel/project.h"

// The planes of Interpolation, and what else the records of a vector of triangles need.
typedef struct Recorder {
    Tile *tile;
    const TileCluster *shown;
    int first;        // the triangle in the first lane
    unsigned lanes;   // those that get a record
    uint32_t *starts; // theirs
    Floats weight[PLANE], second[PLANE], third[PLANE];
    Floats side; // −1 on a back face, else 1
    Floats reach;
    float linear[3][3], cofactors[3][3]; // rows, up to a positive scale, from the mesh to the world
} Recorder;

// From the snapped corners, between which every covered sample lies.
INLINE void find_plain_planes(const Projected *p, Recorder *r) {
    const float per_subpixel = 1.0F / SUBPIXELS;
    Floats x0 = to_floats(p->snapped_x[0]), y0 = to_floats(p->snapped_y[0]);
    Floats x1 = to_floats(p->snapped_x[1]) - x0, y1 = to_floats(p->snapped_y[1]) - y0;
    Floats x2 = to_floats(p->snapped_x[2]) - x0, y2 = to_floats(p->snapped_y[2]) - y0;
    Floats scale = (float)SUBPIXELS / p->area;
    Floats second[PLANE] = {y2 * scale, -x2 * scale}, third[PLANE] = {-y1 * scale, x1 * scale};
    second[2] = -(second[0] * x0 + second[1] * y0) * per_subpixel;
    third[2] = -(third[0] * x0 + third[1] * y0) * per_subpixel;
    for (int i = 0; i < PLANE; i++) {
        r->second[i] = second[i] * p->weight[1];
        r->third[i] = third[i] * p->weight[2];
        r->weight[i] =
            second[i] * (p->weight[1] - p->weight[0]) + third[i] * (p->weight[2] - p->weight[0]);
    }
    r->weight[2] += p->weight[0];
    Floats steepest =
        maximum(absolute(second[0]) + absolute(second[1]), absolute(third[0]) + absolute(third[1]));
    r->reach = minimum(2 / steepest, floats(1));
}

static void set_lane(Floats planes[PLANE], int lane, Plane plane) {
    planes[0][lane] = plane.dx;
    planes[1][lane] = plane.dy;
    planes[2][lane] = plane.at;
}

static void find_planes(Recorder *r) {
    Projected p;
    project(r->tile, r->shown, r->first, &p);
    find_plain_planes(&p, r);
    r->side = choose(faces_away(&p, r->shown->draw), floats(-1), floats(1));
    for (unsigned clipped = r->lanes & ~mask_bits(p.is_plain); clipped;) {
        int lane = next_lane(&clipped);
        Interpolation planes;
        clip_lane(r->tile, r->shown, &p, r->first, lane, &planes, NULL);
        set_lane(r->weight, lane, planes.weight);
        set_lane(r->second, lane, planes.second);
        set_lane(r->third, lane, planes.third);
        r->side[lane] = planes.is_back ? -1 : 1;
        r->reach[lane] = 1;
    }
}

// The cofactors turn normals. Both are scaled so that every size stays within a float's range.
static void find_matrices(Recorder *r) {
    const Transform *t = &r->shown->draw->instance->transform;
    Vec3 sizes = vec3_add(vec3_abs(t->x), vec3_add(vec3_abs(t->y), vec3_abs(t->z)));
    double shrink = 1 / (sizes.x + sizes.y + sizes.z), sign = r->shown->draw->mirrored ? -1 : 1;
    Vec3 columns[] = {vec3_scale(t->x, shrink), vec3_scale(t->y, shrink), vec3_scale(t->z, shrink)};
    for (int i = 0; i < 3; i++) {
        Vec3 cofactor = vec3_scale(vec3_cross(columns[(i + 1) % 3], columns[(i + 2) % 3]), sign);
        r->linear[0][i] = (float)columns[i].x, r->cofactors[0][i] = (float)cofactor.x;
        r->linear[1][i] = (float)columns[i].y, r->cofactors[1][i] = (float)cofactor.y;
        r->linear[2][i] = (float)columns[i].z, r->cofactors[2][i] = (float)cofactor.z;
    }
}

INLINE Vectors turned(const float rows[3][3], Vectors v) {
    return (Vectors){rows[0][0] * v.x + rows[0][1] * v.y + rows[0][2] * v.z,
                     rows[1][0] * v.x + rows[1][1] * v.y + rows[1][2] * v.z,
                     rows[2][0] * v.x + rows[2][1] * v.y + rows[2][2] * v.z};
}

// Loads the first numbers of a corner's attribute of `width`. An absent one is zero.
INLINE void load_attribute(const Recorder *r, const float *values, int width, int corner,
                           Floats numbers[4]) {
    if (!values) {
        numbers[0] = numbers[1] = numbers[2] = numbers[3] = floats(0);
        return;
    }
    // Whole vertices are quicker to load than single numbers.
    alignas(64) float fours[LANES][4];
    const uint32_t *vertices = r->shown->cluster->vertices[corner] + r->first;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++) {
        const float *from = values + (size_t)vertices[lane] * width;
        typedef float Four __attribute__((vector_size(16)));
        *(Four *)fours[lane] =
            (Four){from[0], from[1], width > 2 ? from[2] : 0, width > 3 ? from[3] : 0};
    }
    Ints parts[4];
    load_fours(fours, parts);
    for (int i = 0; i < 4; i++) {
        numbers[i] = (Floats)parts[i];
    }
}

INLINE void set_attribute(const Recorder *r, Floats a0, Floats a1, Floats a2, Floats plane[PLANE]) {
    for (int i = 0; i < PLANE; i++) {
        plane[i] = a0 * r->weight[i] + (a1 - a0) * r->second[i] + (a2 - a0) * r->third[i];
    }
}

INLINE void set_vectors(const Recorder *r, const Vectors v[3], Floats planes[3 * PLANE]) {
    set_attribute(r, v[0].x, v[1].x, v[2].x, planes);
    set_attribute(r, v[0].y, v[1].y, v[2].y, planes + PLANE);
    set_attribute(r, v[0].z, v[1].z, v[2].z, planes + 2 * PLANE);
}

INLINE void set_attributes(const Recorder *r, const float *values, int width, Floats *planes) {
    Floats corners[3][4];
    for (int corner = 0; corner < 3; corner++) {
        load_attribute(r, values, width, corner, corners[corner]);
    }
    for (int i = 0; i < width; i++) {
        set_attribute(r, corners[0][i], corners[1][i], corners[2][i], planes + i * PLANE);
    }
}

// From the first corner to the other two, in the mesh's space and scaled to about 1.
INLINE void find_edges(const Recorder *r, Vectors edges[2]) {
    Vectors first = corner_positions(r->shown->cluster, 0, r->first);
    edges[0] = vectors_sub(corner_positions(r->shown->cluster, 1, r->first), first);
    edges[1] = vectors_sub(corner_positions(r->shown->cluster, 2, r->first), first);
    Floats scale = 1 / (vectors_taxicab_length(edges[0]) + vectors_taxicab_length(edges[1]));
    edges[0] = vectors_scale(edges[0], scale), edges[1] = vectors_scale(edges[1], scale);
}

INLINE void store_block(const Recorder *r, RecordBlock block, const Floats numbers[RECORD_BLOCK]) {
    float *first = r->tile->records + block_start(r->shown->draw->material->blocks, block);
    // A lane without a record writes to the tile's spare one, which saves a branch.
    store_rows(first, r->starts, RECORD_BLOCK, numbers);
}

static void write_basic(const Recorder *r) {
    const DrawList *list = r->tile->list;
    const RasterDraw *draw = r->shown->draw;
    const DrawMaterial *material = draw->material->source;
    Vectors normals[3];
    if (material->flat) {
        Vectors edges[2];
        find_edges(r, edges);
        normals[0] = turned(r->cofactors, vectors_cross(edges[0], edges[1]));
        normals[0] = vectors_scale(normals[0], r->side / vectors_taxicab_length(normals[0]));
        normals[1] = normals[2] = normals[0];
    } else if (draw->mesh->normals) {
        for (int corner = 0; corner < 3; corner++) {
            Floats n[4];
            load_attribute(r, draw->mesh->normals, 3, corner, n);
            Vectors normal = turned(r->cofactors, (Vectors){n[0], n[1], n[2]});
            normals[corner] =
                vectors_scale(normal, r->side / square_root(vectors_dot(normal, normal) + 1e-36F));
        }
    } else { // bare lines and points face the camera
        Vec3 back = vec3_scale(list->view.forward, -1);
        normals[0] = normals[1] = normals[2] =
            (Vectors){floats((float)back.x), floats((float)back.y), floats((float)back.z)};
    }
    Floats numbers[RECORD_BLOCK];
    set_vectors(r, normals, numbers + RECORD_NORMAL);
    Color color = color_scale(material->color, draw->instance->tint);
    numbers[RECORD_COLOR] = floats((float)color.r);
    numbers[RECORD_COLOR + 1] = floats((float)color.g);
    numbers[RECORD_COLOR + 2] = floats((float)color.b);
    if (list->purpose == DRAW_AOVS) {
        numbers[RECORD_INSTANCE] = (Floats)ints((int32_t)(draw->instance - list->instances) + 1);
    }
    numbers[RECORD_ALPHA] = floats((float)material->alpha);
    numbers[RECORD_ORM] = (Floats)pack_orm(floats((float)material->roughness),
                                           floats((float)material->metallic), floats(1), material);
    numbers[RECORD_REACH] = r->reach * r->side;
    bool varies = draw->material->blocks != 1U << BLOCK_BASIC;
    numbers[RECORD_MATERIAL] =
        (Floats)ints(varies ? (int32_t)(draw->material - list->materials) + 1 : 0);
    store_block(r, BLOCK_BASIC, numbers);
}

static void write_uvs(const Recorder *r, RecordBlock block, const float *const sets[2]) {
    Floats numbers[RECORD_BLOCK] = {r->weight[0], r->weight[1], r->weight[2]};
    for (int set = 0; set < 2; set++) {
        if (sets[set]) {
            set_attributes(r, sets[set], 2, numbers + RECORD_UVS + set * 2 * PLANE);
        }
    }
    if (r->shown->draw->material->source->lobes & LOBE_TRANSMISSION) {
        const Transform *t = &r->shown->draw->instance->transform;
        numbers[RECORD_SCALE] =
            floats((float)lesser(vec3_length(t->x), lesser(vec3_length(t->y), vec3_length(t->z))));
    }
    store_block(r, block, numbers);
}

// The directions over the triangle in which the tangent space's u and v grow, up to one positive
// scale.
static void find_gradients(const Recorder *r, Floats numbers[RECORD_BLOCK]) {
    const RasterDraw *draw = r->shown->draw;
    const float *uvs = draw->mesh->uvs[draw->material->tangent_uv_set];
    Floats corners[3][4];
    for (int corner = 0; corner < 3; corner++) {
        load_attribute(r, uvs, 2, corner, corners[corner]);
    }
    Vectors edges[2];
    find_edges(r, edges);
    Vectors first = turned(r->linear, edges[0]), second = turned(r->linear, edges[1]);
    Vectors normal = vectors_cross(first, second);
    normal = vectors_scale(normal, r->side / vectors_taxicab_length(normal));
    for (int i = 0; i < 2; i++) {
        Vectors gradient =
            vectors_add(vectors_scale(vectors_cross(second, normal), corners[1][i] - corners[0][i]),
                        vectors_scale(vectors_cross(normal, first), corners[2][i] - corners[0][i]));
        Floats *to = numbers + (i ? RECORD_V_GRADIENT : RECORD_U_GRADIENT);
        to[0] = gradient.x, to[1] = gradient.y, to[2] = gradient.z;
    }
}

// On a back face the whole frame is turned over, as the normal is.
static void write_tangents(const Recorder *r) {
    const RasterDraw *draw = r->shown->draw;
    Floats numbers[RECORD_BLOCK] = {0};
    if (draw->mesh->tangents) {
        Vectors tangents[3];
        Floats t[4];
        for (int corner = 0; corner < 3; corner++) {
            load_attribute(r, draw->mesh->tangents, 4, corner, t);
            tangents[corner] = vectors_scale(
                vectors_unit(turned(r->linear, (Vectors){t[0], t[1], t[2]})), r->side);
        }
        set_vectors(r, tangents, numbers + RECORD_TANGENT);
        numbers[RECORD_HANDEDNESS] = t[3] * r->side * (draw->mirrored ? -1.0F : 1.0F);
    } else {
        find_gradients(r, numbers);
    }
    store_block(r, BLOCK_TANGENTS, numbers);
}

static void write_colors(const Recorder *r) {
    Floats numbers[RECORD_BLOCK] = {0};
    set_attributes(r, r->shown->draw->mesh->colors, 4, numbers);
    store_block(r, BLOCK_COLORS, numbers);
}

void KERNEL(write_records)(Tile *tile, size_t index, unsigned wanted) {
    Recorder r;
    r.tile = tile;
    r.shown = &tile->clusters[index];
    const Mesh *mesh = r.shown->draw->mesh;
    unsigned blocks = r.shown->draw->material->blocks;
    size_t size = (size_t)__builtin_popcount(blocks) * RECORD_BLOCK;
    tile_reserve_records(tile, size * CLUSTER_SIZE);
    find_matrices(&r);
    for (r.first = 0; r.first < CLUSTER_SIZE; r.first += LANES) {
        uint32_t *kept = tile->record_starts + index * CLUSTER_SIZE + r.first, starts[LANES] = {0};
        r.lanes = wanted >> r.first & mask_bits(ints_equal(load_ints(kept), ints(0)));
        if (!r.lanes) {
            continue;
        }
        for (unsigned lanes = r.lanes; lanes; tile->record_size += size) {
            int lane = next_lane(&lanes);
            kept[lane] = starts[lane] = (uint32_t)tile->record_size;
        }
        r.starts = starts;
        find_planes(&r);
        write_basic(&r);
        if (blocks & 1U << BLOCK_UVS) {
            write_uvs(&r, BLOCK_UVS, mesh->uvs);
        }
        if (blocks & 1U << BLOCK_TANGENTS) {
            write_tangents(&r);
        }
        if (blocks & 1U << BLOCK_COLORS) {
            write_colors(&r);
        }
        if (blocks & 1U << BLOCK_FURTHER_UVS) {
            write_uvs(&r, BLOCK_FURTHER_UVS, mesh->uvs + 2);
        }
    }
}
