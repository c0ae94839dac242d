// From fragments and their triangles' records to the G-buffer, or to the data channels.
#include "raster/kernel/lobes.h"
#include "raster/kernel/varying.h"

// What the basic block gives for a vector of fragments.
typedef struct Interpolated {
    LaneRecords records;
    Floats block[RECORD_BLOCK];
    Ints places;
    Ints position; // of the middle of its samples, as the G-buffer takes it
    Floats x, y;   // pixels from the tile's corner
    Floats view_depth;
    Vectors normal;
} Interpolated;

INLINE uint32_t record_start(Tile *tile, uint32_t id) {
    if (__builtin_expect(!tile->record_starts[id], 0)) {
        KERNEL(write_records)(tile, id / CLUSTER_SIZE, tile->clusters[id / CLUSTER_SIZE].seen);
    }
    return tile->record_starts[id];
}

INLINE void find_records(Tile *tile, const uint32_t *ids, LaneRecords *records) {
    records->all_same = mask_bits(ints_equal(load_ints(ids), ints((int32_t)ids[0]))) == ALL_LANES;
    records->starts[0] = record_start(tile, ids[0]);
    if (!records->all_same) {
#pragma GCC unroll 16
        for (int lane = 1; lane < LANES; lane++) {
            records->starts[lane] = record_start(tile, ids[lane]);
        }
    }
    records->first = tile->records;
}

// A fragment is shaded at the middle of its samples. Only the first is sure to be of its triangle,
// so a sliver's is moved towards that.
INLINE void find_point(const Tile *tile, Interpolated *f) {
    Ints pixel_x = (f->places >> PLACE_X_SHIFT) & (TILE_SIZE - 1);
    Ints pixel_y = (f->places >> PLACE_Y_SHIFT) & (TILE_SIZE - 1);
    Floats x = floats(4), y = floats(4), middle_x = x, middle_y = y; // eighths
    if (mask_bits(ints_equal(f->places & ALL_SAMPLES, ints(ALL_SAMPLES)) &
                  at_most(floats(1), absolute(f->block[RECORD_REACH]))) != ALL_LANES &&
        tile->list->samples > 1) {
        Ints sum_x = ints(0), sum_y = ints(0), count = ints(0), first_x = ints(0),
             first_y = ints(0);
#pragma GCC unroll 4
        for (int sample = 3; sample >= 0; sample--) {
            Mask has = ints_less(ints(0), f->places & 1 << sample);
            sum_x = choose_ints(has, sum_x + SAMPLE_X(sample), sum_x);
            sum_y = choose_ints(has, sum_y + SAMPLE_Y(sample), sum_y);
            count = choose_ints(has, count + 1, count);
            first_x = choose_ints(has, ints(SAMPLE_X(sample)), first_x);
            first_y = choose_ints(has, ints(SAMPLE_Y(sample)), first_y);
        }
        Floats each = 1 / to_floats(count), reach = absolute(f->block[RECORD_REACH]);
        middle_x = to_floats(sum_x) * each, middle_y = to_floats(sum_y) * each;
        x = middle_x + (to_floats(first_x) - middle_x) * (1 - reach);
        y = middle_y + (to_floats(first_y) - middle_y) * (1 - reach);
    }
    f->x = to_floats(pixel_x) + x * 0.125F;
    f->y = to_floats(pixel_y) + y * 0.125F;
    float scale = tile->list->position_scale;
    Ints across = to_ints((to_floats(pixel_x + tile->pixels.left) + middle_x * 0.125F) * scale);
    Ints down = to_ints((to_floats(pixel_y + tile->pixels.top) + middle_y * 0.125F) * scale);
    f->position = (Ints)((Words)across | (Words)down << 16);
}

INLINE void interpolate_basic(Tile *tile, const Fragments *fragments, size_t first,
                              Interpolated *f) {
    find_records(tile, fragments->ids + first, &f->records);
    load_block(&f->records, 0, RECORD_BLOCK, f->block);
    f->places = load_ints(fragments->places + first);
    find_point(tile, f);
    f->normal = planes_at(f->block + RECORD_NORMAL, f->x, f->y);
    Floats stored = load_floats(fragments->depths + first);
    stored = choose(less(f->block[RECORD_REACH], floats(0)),
                    stored * (1 / back_face_factor(tile->list)), stored);
    f->view_depth = tile->list->view.orthographic ? -stored : 1 / stored;
}

INLINE Vectors choose_vectors(Mask mask, Vectors if_true, Vectors if_false) {
    return (Vectors){choose(mask, if_true.x, if_false.x), choose(mask, if_true.y, if_false.y),
                     choose(mask, if_true.z, if_false.z)};
}

// The lanes of one material. The others borrow one of its records meanwhile.
typedef struct Share {
    const RasterMaterial *material;
    Mask lanes;
    LaneRecords records;
    Floats x, y;
} Share;

// Takes the first material's lanes out of `left`.
INLINE void take_share(const Tile *tile, const LaneRecords *all, Ints materials, Floats x, Floats y,
                       unsigned *left, Share *share) {
    int lane = __builtin_ctz(*left);
    Mask same = ints_equal(materials, ints(materials[lane]));
    *left &= ~mask_bits(same);
    *share = (Share){&tile->list->materials[materials[lane] - 1], same, *all,
                     choose(same, x, floats(x[lane])), choose(same, y, floats(y[lane]))};
    if (mask_bits(same) != ALL_LANES) {
        store_ints(share->records.starts,
                   choose_ints(same, load_ints(all->starts), ints((int32_t)all->starts[lane])));
    }
}

static void write_lobes(Tile *tile, const Fragments *fragments, size_t first, uint32_t *texels) {
    Interpolated basic, *f = &basic;
    interpolate_basic(tile, fragments, first, f);
    Ints materials = (Ints)f->block[RECORD_MATERIAL], words[LOBE_WORDS];
    KERNEL(plain_lobes)(words);
    for (unsigned left = mask_bits(ints_less(ints(0), materials)); left;) {
        Share share;
        take_share(tile, &f->records, materials, f->x, f->y, &left, &share);
        if (!share.material->source->lobes) {
            continue;
        }
        Surfels at;
        Ints own[LOBE_WORDS];
        KERNEL(surfels_begin)(&at, share.material, &share.records, share.x, share.y);
        KERNEL(find_lobes)(&at, f->normal, own);
        for (int i = 0; i < LOBE_WORDS; i++) {
            words[i] = choose_ints(share.lanes, own[i], words[i]);
        }
    }
    for (size_t i = 0; i < LOBE_WORDS; i += 4) {
        store_fours(texels + gbuffer_word(first, EXTENDED_TEXELS + i / 4, LOBED_TEXELS), words + i);
    }
}

static void vary_materials(const Tile *tile, const LaneRecords *all, Ints materials, Floats x,
                           Floats y, MaterialValues *values) {
    if (mask_bits(ints_equal(materials, ints(materials[0]))) == ALL_LANES) {
        KERNEL(vary_material)(&tile->list->materials[materials[0] - 1], all, x, y, values);
        return;
    }
    for (unsigned left = mask_bits(ints_less(ints(0), materials)); left;) {
        Share share;
        take_share(tile, all, materials, x, y, &left, &share);
        Mask same = share.lanes;
        MaterialValues own = *values;
        KERNEL(vary_material)(share.material, &share.records, share.x, share.y, &own);
        *values = (MaterialValues){choose_vectors(same, own.color, values->color),
                                   choose(same, own.alpha, values->alpha),
                                   choose_vectors(same, own.normal, values->normal),
                                   choose_ints(same, own.orm, values->orm),
                                   choose_vectors(same, own.emissive, values->emissive),
                                   choose_ints(same, own.specular, values->specular)};
    }
}

// A polished surface that curves within a pixel would sparkle, so it is given at least the
// roughness of that curve: Kaplanyan and others, "Filtering Distributions of Normals for Shading
// Antialiasing", 2016. Nothing is made rougher than `most`, so most surfaces skip this.
INLINE Ints with_curvature(Ints orm, const Interpolated *f) {
    const float most = 0.25F;
    const int32_t mask = (1 << ROUGHNESS_BITS) - 1;
    if (!mask_bits(ints_less(orm & mask, unit_bits(floats(most), ROUGHNESS_BITS)))) {
        return orm;
    }
    const Floats *planes = f->block + RECORD_NORMAL;
    Floats scale = 1 / vectors_taxicab_length(f->normal);
    Vectors normal = vectors_scale(f->normal, scale);
    Floats turn2 = floats(0), length2 = vectors_dot(normal, normal);
    for (int axis = 0; axis < 2; axis++) {
        Vectors change = {planes[axis], planes[PLANE + axis], planes[2 * PLANE + axis]};
        Vectors turn = vectors_cross(normal, vectors_scale(change, scale));
        turn2 += vectors_dot(turn, turn);
    }
    Floats alpha = square_root(0.15F * turn2) / length2;
    Ints least = unit_bits(clamped(square_root(alpha), 0, most), ROUGHNESS_BITS);
    return (orm & ~mask) | ints_maximum(orm & mask, least);
}

void KERNEL(interpolate)(Tile *tile, const Fragments *fragments, GBufferSpan span, float *alphas) {
    const size_t texels = (size_t)tile->list->fragment_texels, count = padded_count(fragments);
    for (size_t first = 0; first < count; first += LANES) {
        Interpolated f;
        interpolate_basic(tile, fragments, first, &f);
        const Floats *color = f.block + RECORD_COLOR;
        MaterialValues values = {.color = {color[0], color[1], color[2]},
                                 .alpha = f.block[RECORD_ALPHA],
                                 .orm = (Ints)f.block[RECORD_ORM]};
        Ints smooth_normal = pack_normal(f.normal), normal = smooth_normal;
        Ints materials = (Ints)f.block[RECORD_MATERIAL];
        if (mask_bits(ints_less(ints(0), materials))) {
            MaterialValues varied = values; // so that the usual path stays in registers
            LaneRecords records = f.records;
            varied.normal = f.normal;
            vary_materials(tile, &records, materials, f.x, f.y, &varied);
            values = varied;
            normal = pack_normal(values.normal);
        }
        if (texels == LOBED_TEXELS) {
            values.specular |= choose_ints(ints_equal(values.specular, ints(0)),
                                           values.orm & ((1 << ROUGHNESS_BITS) - 1), ints(0));
        }
        values.orm = with_curvature(values.orm, &f);
        store_pairs(span.headers + first, f.places, ints(0));
        store_fours(span.texels + gbuffer_word(first, 0, texels),
                    (Ints[]){f.position, (Ints)f.view_depth, normal, values.orm});
        store_fours(span.texels + gbuffer_word(first, 1, texels),
                    (Ints[]){(Ints)values.color.x, (Ints)values.color.y, (Ints)values.color.z,
                             smooth_normal});
        if (texels >= EXTENDED_TEXELS) {
            store_fours(span.texels + gbuffer_word(first, 2, texels),
                        (Ints[]){(Ints)values.emissive.x, (Ints)values.emissive.y,
                                 (Ints)values.emissive.z, values.specular});
        }
        if (alphas) {
            store_floats(alphas + first, clamped(values.alpha, 0, 1));
        }
    }
    // Apart, so that the loop above keeps its numbers in registers.
    for (size_t first = 0; texels == LOBED_TEXELS && first < count; first += LANES) {
        write_lobes(tile, fragments, first, span.texels);
    }
}

void KERNEL(interpolate_aovs)(Tile *tile, const Fragments *fragments, const AovPlanes *planes) {
    size_t width = (size_t)tile->list->view.width;
    for (size_t first = 0; first < padded_count(fragments); first += LANES) {
        Interpolated f;
        interpolate_basic(tile, fragments, first, &f);
        Ints normals = pack_normal(f.normal), instances = (Ints)f.block[RECORD_INSTANCE];
        for (int lane = 0; lane < LANES; lane++) {
            size_t pixel = picture_pixel(fragments->places[first + lane], width);
            planes->depths[pixel] = f.view_depth[lane];
            planes->normals[pixel] = (uint32_t)normals[lane];
            planes->instances[pixel] = (uint32_t)instances[lane];
        }
    }
}
