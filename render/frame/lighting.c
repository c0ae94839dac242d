#include "frame/lighting.h"

_Static_assert(MAX_LIGHTS == LIGHT_SLOTS, "every light needs a slot");

typedef struct Sky {
    Color zenith, horizon, ground;
} Sky;

// Lights a scene whose background is no sky: near neutral, with a horizon for metal to mirror.
static const Sky DAYLIGHT = {{0.52, 0.56, 0.64}, {0.80, 0.81, 0.83}, {0.17, 0.16, 0.15}};

// The ceiling, walls and floor. Its lamps are in the shader, as multiples of the walls.
static const Sky STUDIO = {{0.04, 0.04, 0.04}, {0.45, 0.45, 0.45}, {0.2, 0.2, 0.2}};

static Color radiance(const Light *light) {
    return color_scale(light->color, light->intensity);
}

static Sky sky_of(const Background *background, bool in_studio, Color tint) {
    Sky sky = in_studio ? STUDIO : DAYLIGHT;
    if (!in_studio && background->type == BACKGROUND_SKY) {
        sky = (Sky){background->zenith, background->horizon, background->ground};
        tint = color_scale(tint, background->intensity);
    }
    return (Sky){color_multiply(sky.zenith, tint), color_multiply(sky.horizon, tint),
                 color_multiply(sky.ground, tint)};
}

static void pack_sky(const Sky *sky, SkyData *data) {
    data->zenith = pack_rgb(sky->zenith);
    data->horizon = pack_rgb(sky->horizon);
    data->ground = pack_rgb(sky->ground);
}

static LightData pack_light(const Light *light, Vec3 eye) {
    Vec3 direction = vec3_unit(light->direction);
    if (light->type == LIGHT_DIRECTIONAL) {
        return (LightData){.color = pack_rgb(radiance(light)),
                           .direction = pack_vec3(vec3_scale(direction, -1)),
                           .shadow = -1};
    }
    double outer = cos(radians(light->outer_angle));
    double slope = 1 / greater(cos(radians(light->inner_angle)) - outer, 1e-5);
    bool spot = light->type == LIGHT_SPOT;
    return (LightData){.color = pack_rgb(radiance(light)),
                       .shadow = -1,
                       .cone_scale = (float)(spot ? slope : 0),
                       .direction = spot ? pack_vec3(direction) : (vec3){0, 1, 0},
                       .cone_offset = (float)(spot ? -outer * slope : 1),
                       .position = pack_vec3(vec3_sub(light->position, eye)),
                       .inverse_range2 =
                           (float)(light->range > 0 ? 1 / (light->range * light->range) : 0)};
}

static bool add_surroundings(const Scene *scene, Arena *arena, Lighting *lighting, Error *error) {
    const Background *background = &scene->background;
    Color ambient = {0}, sky_tint = {0};
    for (size_t i = 0; i < scene->lights.count; i++) {
        const Light *light = &scene->lights.items[i];
        if (light->type == LIGHT_AMBIENT) {
            ambient = color_add(ambient, radiance(light));
        }
        if (light->type != LIGHT_ENVIRONMENT) {
            continue;
        }
        if (light->studio || (!light->panorama && background->type != BACKGROUND_PANORAMA)) {
            lighting->in_studio = light->studio;
            sky_tint = color_add(sky_tint, radiance(light));
            lighting->by_sky = true;
        } else if (lighting->panorama) {
            error_set(error, ERROR_INVALID,
                      "only one panorama can light a scene; remove this light");
            error_locate(error, "/lights/%zu", i);
            return false;
        } else if (light->panorama) {
            lighting->panorama = light->panorama;
            lighting->panorama_pointer = arena_printf(arena, "/lights/%zu/panorama", i);
            lighting->data.panorama = pack_rgb(radiance(light));
            lighting->data.panorama_turns = (float)(light->rotation / 360);
        } else {
            lighting->panorama = background->panorama;
            lighting->panorama_pointer = "/background/panorama";
            lighting->data.panorama = pack_rgb(color_scale(radiance(light), background->intensity));
            lighting->data.panorama_turns = (float)((light->rotation + background->rotation) / 360);
        }
    }
    Sky sky = sky_of(background, lighting->in_studio, sky_tint);
    pack_sky(&sky, &lighting->data.sky);
    lighting->data.ambient = pack_rgb(color_scale(ambient, 1 / M_PI));
    return true;
}

static void add_lights(Lighting *lighting, const Light *lights, size_t count, bool directional,
                       Vec3 eye) {
    for (const Light *light = lights; count > 0; light++, count--) {
        bool is_lamp = light->type == LIGHT_POINT || light->type == LIGHT_SPOT;
        if (directional ? light->type == LIGHT_DIRECTIONAL : is_lamp) {
            lighting->sun = directional && !lighting->sun ? light : lighting->sun;
            lighting->lights[lighting->count] = light;
            lighting->data.lights[lighting->count++] = pack_light(light, eye);
        }
    }
}

bool lighting_plan(const Scene *scene, const World *world, const View *view, Arena *arena,
                   Lighting *lighting, Error *error) {
    memset(lighting, 0, sizeof *lighting); // padding too, as its data is hashed
    // A model's own lights take the default sun's place.
    size_t from_scene = scene->default_lights && world->lights.count ? 0 : scene->lights.count;
    add_lights(lighting, scene->lights.items, from_scene, true, view->eye);
    add_lights(lighting, world->lights.items, world->lights.count, true, view->eye);
    lighting->suns = lighting->count;
    add_lights(lighting, scene->lights.items, from_scene, false, view->eye);
    add_lights(lighting, world->lights.items, world->lights.count, false, view->eye);
    LightingData *data = &lighting->data;
    data->sun_count = (int)lighting->suns;
    data->light_count = (int)lighting->count;
    data->to_sun = lighting->sun ? data->lights[0].direction : (vec3){0, 1, 0};
    data->sun_color = lighting->sun ? data->lights[0].color : (vec3){0};
    return add_surroundings(scene, arena, lighting, error);
}

Backdrop backdrop_plan(const Scene *scene, const Lighting *lighting) {
    static const int tones[] = {
        [TONE_MAPPING_NEUTRAL] = TONE_NEUTRAL, [TONE_MAPPING_ACES] = TONE_ACES};
    const Background *background = &scene->background;
    const Output *output = &scene->output;
    const Color white = {1, 1, 1};
    bool linear = output->format == FORMAT_EXR;
    bool precise = linear || (output->format == FORMAT_NPY ? output->dtype != DTYPE_UINT8
                                                           : output->bit_depth == 16);
    Backdrop backdrop = {
        .data = {.color =
                     pack_rgb(background->type == BACKGROUND_COLOR ? background->color : white),
                 .alpha = background->type == BACKGROUND_TRANSPARENT ? 0 : 1,
                 .to_sun = lighting->data.to_sun,
                 .panorama = pack_rgb(color_scale(white, background->intensity)),
                 .panorama_turns = (float)(background->rotation / 360),
                 .exposure = (float)output->exposure,
                 .tone_mapping = tones[output->tone_mapping],
                 .dither = output->dither && !precise ? 0.98F / 255 : 0},
        .type = background->type,
        .precise = precise,
        .linear = linear};
    Sky sky = sky_of(background, false, white);
    pack_sky(&sky, &backdrop.data.sky);
    if (lighting->sun && background->sun_size > 0) {
        double radius = radians(background->sun_size / 2);
        backdrop.data.sun_color = lighting->data.sun_color;
        backdrop.data.inverse_sun_radius2 = (float)(1 / (radius * radius));
    }
    return backdrop;
}
