#include "frame/lighting.h"

_Static_assert(MAX_LIGHTS == LIGHT_SLOTS, "every light needs a slot");

typedef struct Sky {
    Color zenith, horizon, ground;
} Sky;

// Lights a scene whose background is no sky: near neutral, with a horizon for metal to mirror.
static const Sky DAYLIGHT = {{0.52, 0.56, 0.64}, {0.80, 0.81, 0.83}, {0.17, 0.16, 0.15}};

static Color radiance(const Light *light) {
    return color_scale(light->color, light->intensity);
}

static Sky sky_of(const Background *background, Color tint) {
    Sky sky = DAYLIGHT;
    if (background->type == BACKGROUND_SKY) {
        sky = (Sky){background->zenith, background->horizon, background->ground};
        tint = color_scale(tint, background->intensity);
    }
    return (Sky){color_multiply(sky.zenith, tint), color_multiply(sky.horizon, tint),
                 color_multiply(sky.ground, tint)};
}

static SkyData pack_sky(const Sky *sky) {
    return (SkyData){pack_color(sky->zenith, 0), pack_color(sky->horizon, 0),
                     pack_color(sky->ground, 0)};
}

static LightData pack_light(const Light *light, Vec3 eye) {
    Vec3 direction = vec3_unit(light->direction);
    if (light->type == LIGHT_DIRECTIONAL) {
        return (LightData){.color = pack_color(radiance(light), 0),
                           .direction = pack_vector(vec3_scale(direction, -1), 0)};
    }
    double outer = cos(radians(light->outer_angle));
    double slope = 1 / greater(cos(radians(light->inner_angle)) - outer, 1e-5);
    bool spot = light->type == LIGHT_SPOT;
    return (LightData){
        .color = pack_color(radiance(light), spot ? slope : 0),
        .direction = spot ? pack_vector(direction, -outer * slope) : (vec4){0, 1, 0, 1},
        .position = pack_vector(vec3_sub(light->position, eye),
                                light->range > 0 ? 1 / (light->range * light->range) : 0)};
}

static bool add_surroundings(const Scene *scene, Arena *arena, Lighting *lighting, Error *error) {
    const Background *background = &scene->background;
    Color ambient = {0}, sky_tint = {0};
    bool sky_lit = false;
    for (size_t i = 0; i < scene->lights.count; i++) {
        const Light *light = &scene->lights.items[i];
        if (light->type == LIGHT_AMBIENT) {
            ambient = color_add(ambient, radiance(light));
        }
        if (light->type != LIGHT_ENVIRONMENT) {
            continue;
        }
        if (!light->panorama && background->type != BACKGROUND_PANORAMA) {
            sky_tint = color_add(sky_tint, radiance(light));
            sky_lit = true;
        } else if (lighting->panorama) {
            error_set(error, ERROR_INVALID,
                      "only one panorama can light a scene; remove this light");
            error_locate(error, "/lights/%zu", i);
            return false;
        } else if (light->panorama) {
            lighting->panorama = light->panorama;
            lighting->panorama_pointer = arena_printf(arena, "/lights/%zu/panorama", i);
            lighting->data.panorama = pack_color(radiance(light), light->rotation / 360);
        } else {
            lighting->panorama = background->panorama;
            lighting->panorama_pointer = "/background/panorama";
            lighting->data.panorama =
                pack_color(color_scale(radiance(light), background->intensity),
                           (light->rotation + background->rotation) / 360);
        }
    }
    Sky sky = sky_of(background, sky_tint);
    lighting->data.sky = pack_sky(&sky);
    lighting->data.ambient = pack_color(color_scale(ambient, 1 / M_PI), 0);
    defines_flag(&lighting->features, "SKY_LIGHT", sky_lit);
    defines_flag(&lighting->features, "PANORAMA_LIGHT", lighting->panorama);
    return true;
}

static void add_lights(Lighting *lighting, const Light *lights, size_t count, bool directional,
                       Vec3 eye) {
    for (const Light *light = lights; count > 0; light++, count--) {
        bool is_lamp = light->type == LIGHT_POINT || light->type == LIGHT_SPOT;
        if (directional ? light->type == LIGHT_DIRECTIONAL : is_lamp) {
            lighting->sun = directional && !lighting->sun ? light : lighting->sun;
            lighting->data.lights[lighting->count++] = pack_light(light, eye);
        }
    }
}

bool lighting_plan(const Scene *scene, const World *world, const View *view, Arena *arena,
                   Lighting *lighting, Error *error) {
    *lighting = (Lighting){0};
    // A model's own lights take the default sun's place.
    size_t from_scene = scene->default_lights && world->lights.count ? 0 : scene->lights.count;
    add_lights(lighting, scene->lights.items, from_scene, true, view->eye);
    add_lights(lighting, world->lights.items, world->lights.count, true, view->eye);
    lighting->suns = lighting->count;
    add_lights(lighting, scene->lights.items, from_scene, false, view->eye);
    add_lights(lighting, world->lights.items, world->lights.count, false, view->eye);
    defines_add(&lighting->features, "SUNS %zu", lighting->suns);
    defines_add(&lighting->features, "LAMPS %zu", lighting->count - lighting->suns);
    return add_surroundings(scene, arena, lighting, error);
}

Backdrop backdrop_plan(const Scene *scene, const Lighting *lighting) {
    const Background *background = &scene->background;
    const Output *output = &scene->output;
    const Color white = {1, 1, 1};
    Sky sky = sky_of(background, white);
    Backdrop backdrop = {
        .data = {
            .color = pack_color(background->type == BACKGROUND_COLOR ? background->color : white,
                                output->exposure),
            .sky = pack_sky(&sky),
            .panorama =
                pack_color(color_scale(white, background->intensity), background->rotation / 360)}};
    if (lighting->sun && background->sun_size > 0) {
        double radius = radians(background->sun_size / 2);
        backdrop.data.sun = pack_color(radiance(lighting->sun), 1 / (radius * radius));
    }
    backdrop.is_uniform =
        background->type == BACKGROUND_COLOR || background->type == BACKGROUND_TRANSPARENT;
    backdrop.keeps_light = output->exposure == 1 && output->tone_mapping == TONE_MAPPING_NONE;
    Defines *features = &backdrop.features;
    if (!scene->photo) {
        defines_flag(features, "BACKGROUND_SKY", background->type == BACKGROUND_SKY);
        defines_flag(features, "BACKGROUND_PANORAMA", background->type == BACKGROUND_PANORAMA);
        defines_flag(features, "TRANSPARENT", background->type == BACKGROUND_TRANSPARENT);
    }
    defines_flag(features, "TONE_NEUTRAL", output->tone_mapping == TONE_MAPPING_NEUTRAL);
    defines_flag(features, "TONE_ACES", output->tone_mapping == TONE_MAPPING_ACES);
    defines_flag(features, "DITHER", output->dither && !output_is_precise(output));
    defines_flag(features, "PRECISE", output_is_precise(output));
    return backdrop;
}
