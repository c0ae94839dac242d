#include "passes/geometry.h"

_Static_assert(SLOT_COUNT == MAP_SLOTS, "every map needs a texture unit");

// llvmpipe rasterises nothing until it is flushed, which would leave its other threads idle.
enum { INDICES_BETWEEN_FLUSHES = 3 * 6000 };

static bool needs_light(const Batch *batch, Purpose purpose) {
    return (purpose == DRAW_OPAQUE || purpose == DRAW_BLENDED) && !batch->material->unlit;
}

// The maps that a batch reads: a bit for each slot.
static unsigned maps_read(const Batch *batch, Purpose purpose) {
    const TextureSet *maps = batch->material->maps;
    unsigned wanted =
        batch->cut_out || purpose == DRAW_BLENDED ? 1U << SLOT_COLOR | 1U << SLOT_OPACITY : 0;
    if (purpose == DRAW_OPAQUE || purpose == DRAW_BLENDED) {
        wanted |=
            batch->material->unlit ? 1U << SLOT_COLOR | 1U << SLOT_EMISSIVE : ~(1U << SLOT_OPACITY);
    }
    unsigned present = 0;
    for (int slot = 0; maps && slot < SLOT_COUNT; slot++) {
        present |= maps->slots[slot].image ? 1U << slot : 0;
    }
    return wanted & present;
}

static TextureWish wish_for(const TextureSet *maps, int slot) {
    return (TextureWish){maps->slots[slot].image,
                         slot == SLOT_COLOR || slot == SLOT_EMISSIVE ||
                             (slot == SLOT_METALLIC_ROUGHNESS && maps->specular_glossiness)};
}

static bool upload_maps(Device *device, const Draws *draws, Arena *arena, Error *error) {
    LIST_OF(TextureWish) wishes = {0};
    for (size_t i = 0; i < draws->batches.count; i++) {
        const Batch *batch = &draws->batches.items[i];
        unsigned read = maps_read(batch, draws->purpose);
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            if (read >> slot & 1) {
                *LIST_PUSH(arena, &wishes) = wish_for(batch->material->maps, slot);
            }
        }
    }
    return upload_textures(device->uploads, wishes.items, wishes.count, &device->limits, error);
}

static bool same_coordinates(const TextureUse *a, const TextureUse *b) {
    bool same = a->uv_set == b->uv_set;
    for (int i = 0; i < 6; i++) {
        same &= a->transform[i] == b->transform[i];
    }
    return same;
}

static bool occlusion_is_in_finish(const TextureSet *maps, unsigned read) {
    const TextureUse *occlusion = &maps->slots[SLOT_OCCLUSION],
                     *finish = &maps->slots[SLOT_METALLIC_ROUGHNESS];
    return read >> SLOT_OCCLUSION & read >> SLOT_METALLIC_ROUGHNESS & 1 &&
           hash_equal(occlusion->image->identity, finish->image->identity) &&
           same_coordinates(occlusion, finish);
}

static void bind_maps(Device *device, const TextureSet *maps, unsigned read, Defines *features) {
    static const char *const names[] = {"COLOR",    "FINISH",   "NORMAL", "OCCLUSION",
                                        "EMISSIVE", "METALLIC", "OPACITY"};
    MapsData data = {.specular = pack_color(maps->specular, 0),
                     .strengths = pack_numbers(maps->normal_scale, maps->occlusion_strength, 0, 0)};
    if (occlusion_is_in_finish(maps, read)) {
        defines_flag(features, "OCCLUSION_IN_FINISH", true);
        read &= ~(1U << SLOT_OCCLUSION);
    }
    int uv_sets = 0;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const TextureUse *use = &maps->slots[slot];
        if (!(read >> slot & 1)) {
            continue;
        }
        int first = 0;
        while (first < slot && !(read >> first & 1 && same_coordinates(&maps->slots[first], use))) {
            first++;
        }
        const Upload *texture = upload_find_texture(device->uploads, wish_for(maps, slot));
        defines_add(features, "%s_MAP %d", names[slot], first);
        defines_add(features, "%s_STATE %d", names[slot],
                    device_bind_map(device, (GLuint)slot, texture, use));
        uv_sets |= use->uv_set << 2 * slot;
        data.u[slot] = (vec4){use->transform[0], use->transform[1], use->transform[2], 0};
        data.v[slot] = (vec4){use->transform[3], use->transform[4], use->transform[5], 0};
    }
    if (uv_sets) {
        defines_add(features, "UV_SETS %d", uv_sets);
    }
    device_set_block(device, MAPS_BINDING, &data, sizeof data);
}

// What decides a batch's program and textures. Batches in a row often agree on it.
typedef struct Style {
    Hash maps;
    bool lit, flat, cut_out, colors, tangents, points, unused[2];
} Style;

static Style style_of(const Batch *batch, Purpose purpose) {
    const DrawMaterial *material = batch->material;
    bool lit = needs_light(batch, purpose);
    unsigned read = maps_read(batch, purpose);
    bool colored = batch->cut_out || purpose == DRAW_OPAQUE || purpose == DRAW_BLENDED;
    return (Style){.maps = material->maps && (read || lit) ? material->maps->identity : (Hash){0},
                   .lit = lit,
                   .flat = material->flat && (lit || purpose == DRAW_FACTS),
                   .cut_out = batch->cut_out,
                   .colors = colored && batch->mesh->colors,
                   .tangents = read >> SLOT_NORMAL & 1 && batch->mesh->tangents,
                   .points = batch->mesh->topology == TOPOLOGY_POINTS};
}

static bool use_style(Device *device, const Batch *batch, Purpose purpose,
                      const GeometryFeatures *common, Error *error) {
    Style style = style_of(batch, purpose);
    Defines features = common->always;
    if (style.lit) {
        defines_join(&features, &common->lit);
    }
    defines_flag(&features, "UNLIT", !style.lit);
    defines_flag(&features, "FLAT", style.flat);
    defines_flag(&features, "CUT_OUT", style.cut_out);
    defines_flag(&features, "VERTEX_COLORS", style.colors);
    defines_flag(&features, "TANGENTS", style.tangents);
    defines_flag(&features, "POINTS", style.points);
    if (!hash_equal(style.maps, (Hash){0})) {
        defines_flag(&features, "SPECULAR_GLOSSINESS",
                     style.lit && batch->material->maps->specular_glossiness);
        bind_maps(device, batch->material->maps, maps_read(batch, purpose), &features);
    }
    return programs_use(&device->programs, "surface.vert", "surface.frag", &features, error);
}

static void draw_copies(const Batch *batch) {
    static const GLenum modes[] = {[TOPOLOGY_TRIANGLES] = GL_TRIANGLES,
                                   [TOPOLOGY_LINES] = GL_LINES,
                                   [TOPOLOGY_POINTS] = GL_POINTS};
    gl.DrawElementsInstancedBaseInstance(modes[batch->mesh->topology],
                                         (GLsizei)batch->mesh->index_count, GL_UNSIGNED_INT, NULL,
                                         (GLsizei)batch->count, (GLuint)batch->first);
}

static void draw_batch(const Batch *batch, Purpose purpose) {
    // Pictures are drawn upside down, which mirrors them.
    gl.FrontFace(batch->mirrored ? GL_CCW : GL_CW);
    bool backs_first =
        batch->show_backs && purpose == DRAW_BLENDED && batch->mesh->topology == TOPOLOGY_TRIANGLES;
    (batch->show_backs && !backs_first ? gl.Disable : gl.Enable)(GL_CULL_FACE);
    if (!backs_first) {
        draw_copies(batch);
        return;
    }
    for (Batch copy = {.mesh = batch->mesh, .first = batch->first, .count = 1};
         copy.first < batch->first + batch->count; copy.first++) {
        gl.CullFace(GL_FRONT);
        draw_copies(&copy);
        gl.CullFace(GL_BACK);
        draw_copies(&copy);
    }
}

static bool check_triangles(const Draws *draws, const Limits *limits, Error *error) {
    enum { DRAWN_PER_STORED = 10 };
    size_t drawn = 0;
    for (size_t i = 0; i < draws->batches.count; i++) {
        drawn += draws->batches.items[i].count * (draws->batches.items[i].mesh->index_count / 3);
    }
    if (drawn / DRAWN_PER_STORED > limits->triangles) {
        error_set(error, ERROR_INVALID,
                  "the copies in view come to %zu triangles, and the limit is %zu: use fewer "
                  "copies or a lighter model",
                  drawn, DRAWN_PER_STORED * limits->triangles);
        error_locate(error, "/objects");
        return false;
    }
    return true;
}

bool geometry_draw(Device *device, const Draws *draws, const GeometryFeatures *features,
                   Arena *arena, Error *error) {
    if (!check_triangles(draws, &device->limits, error) ||
        !upload_maps(device, draws, arena, error)) {
        return false;
    }
    gl.NamedBufferData(device->instances,
                       (GLsizeiptr)(draws->instance_count * sizeof(InstanceData)), draws->instances,
                       GL_STREAM_DRAW);
    Style current = {0};
    size_t unflushed = 0;
    for (size_t i = 0; i < draws->batches.count; i++) {
        const Batch *batch = &draws->batches.items[i];
        Style style = style_of(batch, draws->purpose);
        if ((i == 0 || memcmp(&style, &current, sizeof style) != 0) &&
            !use_style(device, batch, draws->purpose, features, error)) {
            return false;
        }
        current = style;
        upload_bind_mesh(device->uploads, batch->mesh, device->instances);
        draw_batch(batch, draws->purpose);
        unflushed += batch->count * batch->mesh->index_count;
        if (unflushed > INDICES_BETWEEN_FLUSHES) {
            gl.Flush();
            unflushed = 0;
        }
    }
    return true;
}
