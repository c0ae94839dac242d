#include "model/gltf/cameras_and_lights.h"

static double degrees(double angle) {
    return angle / radians(1);
}

const ModelCamera *gltf_camera(Gltf *gltf, const json_t *node) {
    static const char *const types[] = {"perspective", "orthographic", NULL};
    const json_t *json = gltf_follow(gltf, node, "camera", "cameras");
    if (!json) {
        return NULL;
    }
    Projection projection = gltf_keyword(gltf, json, "type", types, GLTF_REQUIRED);
    const json_t *lens = json_object_get(json, types[projection]);
    Camera camera = {.projection = projection,
                     .fov = 45,
                     .height = NAN,
                     .near = gltf_number(gltf, lens, "znear", NAN),
                     .far = gltf_number(gltf, lens, "zfar", NAN)};
    if (projection == PROJECTION_PERSPECTIVE) {
        camera.fov = degrees(gltf_number(gltf, lens, "yfov", 0));
    } else {
        camera.height = 2 * fabs(gltf_number(gltf, lens, "ymag", 0));
    }
    camera.near = camera.near > 0 ? camera.near : NAN;
    if (camera.fov <= 0 || camera.fov >= 180 || camera.height == 0 || camera.far <= 0 ||
        camera.far <= camera.near) {
        import_warn(gltf->import, "cameras[%zu] of the model sees nothing, and was left out",
                    gltf_size(gltf, node, "camera", 0));
        return NULL;
    }
    // Editors show the node's name.
    const char *name = gltf_string(gltf, node, "name", gltf_string(gltf, json, "name", NULL));
    ModelCamera named = {import_name(gltf->import, name), camera};
    return arena_copy(gltf->import->arena, &named, sizeof named);
}

const Light *gltf_light(Gltf *gltf, const json_t *node) {
    static const char *const names[] = {"directional", "point", "spot", NULL};
    static const LightType types[] = {LIGHT_DIRECTIONAL, LIGHT_POINT, LIGHT_SPOT};
    const json_t *use = gltf_extension(node, "KHR_lights_punctual");
    const json_t *lights =
        gltf_array(gltf, gltf_extension(gltf->root, "KHR_lights_punctual"), "lights");
    const json_t *json = json_array_get(
        lights, gltf_index(gltf, use, json_object_get(use, "light"), lights, "lights"));
    if (!json) {
        return NULL;
    }
    const json_t *spot = json_object_get(json, "spot");
    double rgb[] = {1, 1, 1};
    gltf_numbers(gltf, json, "color", rgb, 3);
    double range = gltf_number(gltf, json, "range", 0);
    Light light = {.type = types[gltf_keyword(gltf, json, "type", names, GLTF_REQUIRED)],
                   .color = {rgb[0], rgb[1], rgb[2]},
                   .intensity = gltf_number(gltf, json, "intensity", 1),
                   .range = range > 0 ? range : NAN,
                   .inner_angle = degrees(gltf_number(gltf, spot, "innerConeAngle", 0)),
                   .outer_angle = degrees(gltf_number(gltf, spot, "outerConeAngle", M_PI / 4))};
    return arena_copy(gltf->import->arena, &light, sizeof light);
}
