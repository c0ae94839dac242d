#include "raster/kernel/surfels.h"

void KERNEL(surfels_begin)(Surfels *at, const RasterMaterial *material, const LaneRecords *records,
                           Floats x, Floats y) {
    at->material = material, at->records = records, at->x = x, at->y = y, at->uv_set = -1;
    load(at, BLOCK_UVS, at->uv_block);
    at->per_weight = 1 / plane_at(at->uv_block + RECORD_WEIGHT, x, y);
}

void KERNEL(find_coordinates)(Surfels *at, int uv_set) {
    Floats further[RECORD_BLOCK];
    if (uv_set >= 2) {
        load(at, BLOCK_FURTHER_UVS, further);
    }
    const Floats *weight = at->uv_block + RECORD_WEIGHT;
    const Floats *us = (uv_set >= 2 ? further : at->uv_block) + RECORD_UVS + uv_set % 2 * 2 * PLANE;
    const Floats *vs = us + PLANE;
    Floats scale = at->per_weight;
    Floats u = plane_at(us, at->x, at->y) * scale, v = plane_at(vs, at->x, at->y) * scale;
    at->coordinates = (Coordinates){u,
                                    v,
                                    (us[0] - u * weight[0]) * scale,
                                    (vs[0] - v * weight[0]) * scale,
                                    (us[1] - u * weight[1]) * scale,
                                    (vs[1] - v * weight[1]) * scale};
    at->uv_set = uv_set;
}

INLINE Vectors robust_unit(Vectors v) {
    return vectors_unit(vectors_scale(v, 1 / vectors_taxicab_length(v)));
}

// A gradient over the triangle, laid flat on the smooth surface.
INLINE Vectors gradient_of(const Floats block[RECORD_BLOCK], const float row[2], Vectors normal) {
    const Floats *u = block + RECORD_U_GRADIENT, *v = block + RECORD_V_GRADIENT;
    Vectors gradient = {row[0] * u[0] + row[1] * v[0], row[0] * u[1] + row[1] * v[1],
                        row[0] * u[2] + row[1] * v[2]};
    return robust_unit(vectors_sub(gradient, vectors_scale(normal, vectors_dot(normal, gradient))));
}

Vectors KERNEL(from_tangent_space)(const Surfels *at, TextureSlot slot, Vectors normal,
                                   Vectors local) {
    const DrawMaterial *material = at->material->source;
    Floats block[RECORD_BLOCK];
    load(at, BLOCK_TANGENTS, block);
    normal = robust_unit(normal);
    Vectors right, up;
    if (material->mesh && material->mesh->tangents) {
        right = robust_unit(planes_at(block + RECORD_TANGENT, at->x, at->y));
        up = vectors_scale(vectors_cross(normal, right), block[RECORD_HANDEDNESS]);
    } else {
        static const float plain[] = {1, 0, 0, 0, 1, 0};
        const TextureUse *use = &material->maps->slots[slot];
        const float *transform = use->image ? use->transform : plain;
        right = gradient_of(block, transform, normal);
        up = vectors_scale(gradient_of(block, transform + 3, normal), floats(-1)); // v runs down
    }
    return vectors_add(vectors_add(vectors_scale(right, local.x), vectors_scale(up, local.y)),
                       vectors_scale(normal, local.z));
}

Vectors KERNEL(mapped_normal)(Surfels *at, TextureSlot slot, double scale, Vectors normal) {
    if (!at->material->textures[slot]) {
        return normal;
    }
    Floats texel[4];
    look_up(at, slot, RGB, texel);
    Vectors local = {(2 * texel[0] - 1) * (float)scale, (2 * texel[1] - 1) * (float)scale,
                     2 * texel[2] - 1};
    return KERNEL(from_tangent_space)(at, slot, normal, local);
}
