#include "world/scatter.h"

#include "model/terrain.h"

enum { TRIES_FOR_A_PLACE = 10000 };

// SplitMix64, from 0 to 1. Ours, because a seed must give the same wood everywhere and always.
static double next_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return (double)((z ^ z >> 31) >> 11) * 0x1p-53;
}

typedef struct Field {
    const Scatter *scatter;
    const Mesh *terrain;
    Transform to_terrain, from_terrain;
} Field;

static bool try_place(const Field *field, uint64_t *random, Vec3 *place) {
    const Scatter *scatter = field->scatter;
    Vec3 offset = {0};
    offset.x = (next_random(random) - 0.5) * scatter->size[0];
    offset.z = (next_random(random) - 0.5) * scatter->size[1];
    *place = vec3_add(scatter->center, offset);
    if (field->terrain) {
        Vec3 on = transform_point(&field->to_terrain, *place);
        on.y = terrain_height(field->terrain, on.x, on.z);
        *place = transform_point(&field->from_terrain, on);
        place->y += scatter->center.y;
    }
    return !isnan(place->y) && vec3_length(offset) >= scatter->clearing;
}

bool scatter_copies(const Scatter *scatter, const Ground *ground, const Transform *parent,
                    Copy *copies, Error *error) {
    Field field = {.scatter = scatter};
    if (ground) {
        Transform from_world = transform_inverse(parent);
        field.terrain = ground->mesh;
        field.from_terrain = transform_compose(&from_world, &ground->to_world);
        field.to_terrain = transform_inverse(&field.from_terrain);
    }
    uint64_t random = (uint64_t)scatter->seed;
    for (int i = 0; i < scatter->count; i++) {
        Vec3 place;
        for (int tries = 0; !try_place(&field, &random, &place); tries++) {
            if (tries == TRIES_FOR_A_PLACE) {
                return FAIL(error, ERROR_INVALID,
                            "there is no room for the copies: the area lies within the clearing "
                            "or off the terrain; change center, size or clearing");
            }
        }
        double size =
            scatter->scale[0] + next_random(&random) * (scatter->scale[1] - scatter->scale[0]);
        double angle = next_random(&random) * (scatter->turn ? 2 * M_PI : 0);
        double along = size * cos(angle), aside = size * sin(angle);
        copies[i].transform =
            (Transform){{along, 0, -aside}, {0, size, 0}, {aside, 0, along}, place};
        copies[i].tint = 1 - next_random(&random) * scatter->color_variation;
    }
    return true;
}
