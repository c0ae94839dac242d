#include "frame/lamp_shadows.h"

enum {
    CUBE_FACES = 6,
    WIDEST_SPOT = 62, // degrees from its axis, for one map
    MARGIN = 2        // texels beyond what a map must cover, for filtering
};

static int faces_of(const Light *lamp, const ShadowInputs *inputs) {
    bool narrow = lamp->type == LIGHT_SPOT && lamp->outer_angle <= WIDEST_SPOT;
    return narrow && !inputs->wide_spots ? 1 : CUBE_FACES;
}

// Many maps are smaller, so that time and memory stay near those of one cube. The size is odd,
// since llvmpipe would compile again for a power of two.
static int map_size(const Lighting *lighting, const ShadowInputs *inputs) {
    int faces = CUBE_FACES;
    for (size_t i = lighting->suns; i < lighting->count; i++) {
        faces += lighting->lights[i]->shadows ? faces_of(lighting->lights[i], inputs) : 0;
    }
    return (int)(inputs->quality->shadow_size * lesser(sqrt(2.0 * CUBE_FACES / faces), 1)) | 1;
}

// As lamp_axes in lib/shadow.glsl.
static void find_axes(vec3 direction, Vec3 axes[3]) {
    Vec3 n = vec3_unit(unpack_vec3(direction));
    double side = n.z < 0 ? -1 : 1, a = -1 / (side + n.z), b = n.x * n.y * a;
    axes[0] = (Vec3){1 + side * n.x * n.x * a, side * b, -side * n.x};
    axes[1] = (Vec3){b, side + n.y * n.y * a, -n.y};
    axes[2] = n;
}

static void add_maps(ShadowMaps *maps, const Light *lamp, int faces, int size, LightData *data,
                     Arena *arena) {
    double tangent = faces == 1 ? tan(radians(greater(lamp->outer_angle, 0.1))) : 1;
    double focal_length = (size / 2.0 - MARGIN) / tangent, middle = (size - 1) / 2.0;
    data->shadow = (int)maps->count;
    data->shadow_faces = faces;
    data->shadow_scale = (float)(focal_length / size);
    data->shadow_texel = (float)(1 / focal_length);
    Vec3 axes[3];
    find_axes(data->direction, axes);
    for (int face = 0; face < faces; face++) {
        int first = face / 2;
        double way = face % 2 ? -1 : 1;
        LIST_PUSH(arena, maps)->view = (View){.eye = lamp->position,
                                              .right = vec3_scale(axes[first], way),
                                              .down = axes[(first + 1) % 3],
                                              .forward = vec3_scale(axes[(first + 2) % 3], way),
                                              .lens = {focal_length, focal_length, middle, middle},
                                              .width = size,
                                              .height = size,
                                              .near = LAMP_SHADOW_NEAR,
                                              .far = lamp->range > 0 ? lamp->range : INFINITY};
    }
}

ShadowMaps lamp_shadows_plan(const ShadowInputs *inputs, Lighting *lighting, Arena *arena) {
    ShadowMaps maps = {0};
    int size = map_size(lighting, inputs);
    for (size_t i = lighting->suns; i < lighting->count; i++) {
        const Light *lamp = lighting->lights[i];
        if (lamp->shadows) {
            add_maps(&maps, lamp, faces_of(lamp, inputs), size, &lighting->data.lights[i], arena);
        }
    }
    return maps;
}
