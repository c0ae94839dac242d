#include "render.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/parallel.h"
#include "contact_shadow.h"
#include "gl/context.h"
#include "image/encode.h"
#include "labels.h"
#include "passes/passes.h"
#include "photo/cache.h"
#include "report.h"
#include "warm.h"
#include "world/textures.h"

struct Renderer {
    Passes passes;
    ModelLibrary *models;
    PhotoCache photos;
};

// One call of renderer_render.
typedef struct Render {
    Renderer *renderer;
    const Scene *scene;
    const FileSource *files;
    const Limits *limits;
    Arena *arena;
    RenderResult *result;
    const Photo *photo;
    const Panorama *environment, *background;
    World world;
    View view;
    Lighting lighting;
    FrameInputs inputs;
} Render;

Renderer *renderer_create(const RendererOptions *options, Error *error) {
    ContextOptions context = {options->backend, options->threads, options->shader_cache_dir};
    if (!context_open(&context, error)) {
        return NULL;
    }
    parallel_set_threads(options->threads);
    Renderer *renderer = memory_zeroed(1, sizeof *renderer);
    size_t eighth = options->cache_bytes / 8;
    passes_create(&renderer->passes, &options->limits, 3 * eighth, 2 * eighth);
    renderer->models = model_library_create(3 * eighth, &options->limits);
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    passes_destroy(&renderer->passes);
    model_library_destroy(renderer->models);
    photo_cache_free(&renderer->photos);
    free(renderer);
}

static PhotoSource photo_source(const Render *render) {
    return (PhotoSource){render->scene, render->files, render->limits, render->arena};
}

static bool load_photo(Render *render, Error *error) {
    PhotoCache *cache = &render->renderer->photos;
    PhotoSource source = photo_source(render);
    if (!photo_cache_load(cache, &source, error)) {
        return false;
    }
    render->photo = &cache->photo;
    for (size_t i = 0; i < cache->photo.warnings.count; i++) {
        *LIST_PUSH(render->arena, &render->result->warnings) =
            arena_printf(render->arena, "%s", cache->photo.warnings.items[i]);
    }
    return true;
}

static bool inspect_texture(void *context, const File *image, bool *translucent, Error *error) {
    Passes *passes = context;
    const Texture *texture = NULL;
    if (!textures_load(passes->resources, &(TextureRequest){image, true, &texture}, 1,
                       &passes->limits, error)) {
        return false;
    }
    *translucent = texture->translucent;
    return true;
}

static const Panorama *load_panorama(const Render *render, const char *name, const char *pointer,
                                     bool lights, Error *error) {
    Passes *passes = &render->renderer->passes;
    File file;
    const Panorama *panorama =
        file_open(render->files, name, NULL, render->arena, &file, error)
            ? panorama_load(passes->resources, lights ? &passes->device.programs : NULL, &file,
                            render->limits, error)
            : NULL;
    if (!panorama) {
        error_locate(error, "%s", pointer);
    }
    return panorama;
}

// Loads the panoramas, and gives the colour of the background at the horizon.
static bool load_surroundings(Render *render, Color *horizon, Error *error) {
    const Background *background = &render->scene->background;
    const Lighting *lighting = &render->lighting;
    if (lighting->panorama) {
        render->environment =
            load_panorama(render, lighting->panorama, lighting->panorama_pointer, true, error);
        if (!render->environment) {
            return false;
        }
    }
    *horizon = background->type == BACKGROUND_SKY
                   ? color_scale(background->horizon, background->intensity)
                   : background->color;
    if (background->type == BACKGROUND_PANORAMA) {
        render->background =
            load_panorama(render, background->panorama, "/background/panorama", false, error);
        if (!render->background) {
            return false;
        }
        *horizon = color_scale(render->background->horizon, background->intensity);
    }
    return true;
}

static bool load(Render *render, Error *error) {
    const Scene *scene = render->scene;
    Renderer *renderer = render->renderer;
    WorldSources sources = {
        renderer->models, {render->files, inspect_texture, &renderer->passes}, render->limits};
    if ((scene->photo && !load_photo(render, error)) ||
        !world_build(scene, &sources, render->arena, &render->world, &render->result->warnings,
                     error)) {
        return false;
    }
    const Photo *photo = render->photo;
    Color automatic;
    if (!view_resolve(scene, &render->world, photo ? photo->color.width : scene->output.width,
                      photo ? photo->color.height : scene->output.height,
                      photo ? &photo->intrinsics : NULL, &render->view, error) ||
        !lighting_plan(scene, &render->world, &render->view, render->arena, &render->lighting,
                       error) ||
        !load_surroundings(render, &automatic, error)) {
        return false;
    }
    DrawSources drawn = {&render->world, renderer->passes.resources, render->limits};
    if (scene->contact_shadow &&
        !contact_shadow_add(&render->world, scene->contact_shadow, &drawn, render->arena, error)) {
        return false;
    }
    PhotoSource source = photo_source(render);
    if (photo && fog_needs_color(&scene->fog) &&
        !photo_cache_airlight(&renderer->photos, &source, &automatic, error)) {
        return false;
    }
    render->inputs = (FrameInputs){scene,
                                   &render->world,
                                   &render->view,
                                   &render->lighting,
                                   fog_with_color(&scene->fog, automatic, render->arena),
                                   fog_grids_load(&renderer->passes.fog.grids, &scene->fog,
                                                  render->files, render->arena, error),
                                   render->environment ? render->environment->key : (Hash){0}};
    return render->inputs.grids;
}

static bool draw(const Render *render, Channel channel, Image *image, Error *error) {
    if (channel == CHANNEL_DEPTH_SOURCE) {
        *image = photo_depth_sources(render->photo, render->arena);
        return true;
    }
    double start = clock_seconds();
    Drawing drawing = {.passes = &render->renderer->passes,
                       .frame = frame_plan(&render->inputs, channel, render->arena, error),
                       .environment = render->environment,
                       .background = render->background,
                       .photo = render->photo,
                       .photo_key = render->renderer->photos.key,
                       .refine = render->photo ? render->scene->photo->refine : NULL,
                       .forward = fog_forward(&render->scene->fog),
                       .arena = render->arena,
                       .stats = &render->result->stats};
    drawing.stats->stage_seconds[STAGE_PLAN] += clock_seconds() - start;
    return drawing.frame && passes_draw(&drawing, image, error);
}

static bool make_report(const Render *render, Error *error) {
    Image numbers = {0}, transmittance = {0};
    if (render->scene->output.labels != LABELS_NONE && labels_need_pixels(&render->world) &&
        (!draw(render, CHANNEL_INSTANCE, &numbers, error) ||
         !draw(render, CHANNEL_TRANSMITTANCE, &transmittance, error))) {
        return false;
    }
    FogFit fit;
    PhotoSource source = photo_source(render);
    bool fits = render->photo && render->scene->photo->fit;
    if (fits && !photo_cache_fit(&render->renderer->photos, &source, &fit,
                                 &render->result->warnings, error)) {
        return false;
    }
    render->result->body =
        report_write(&render->inputs, &numbers, &transmittance, fits ? &fit : NULL,
                     &render->result->warnings, render->arena);
    return true;
}

static bool make_picture(const Render *render, Error *error) {
    const Scene *scene = render->scene;
    Image image;
    Encoded encoded;
    if (!draw(render, scene->output.channel, &image, error)) {
        return false;
    }
    double start = clock_seconds();
    bool keep_alpha =
        render->photo ? render->photo->has_alpha : scene->background.type == BACKGROUND_TRANSPARENT;
    if (!image_encode(&image, keep_alpha, &scene->output, render->arena, &encoded, error)) {
        return false;
    }
    render->result->stats.stage_seconds[STAGE_ENCODE] = clock_seconds() - start;
    render->result->body = encoded.bytes;
    render->result->scale = encoded.scale;
    return true;
}

bool renderer_render(Renderer *renderer, const Scene *scene, const FileSource *files, Arena *arena,
                     RenderResult *result, Error *error) {
    Programs *programs = &renderer->passes.device.programs;
    programs->compiles = programs->hits = 0;
    *result = (RenderResult){0};
    Render render = {.renderer = renderer,
                     .scene = scene,
                     .files = files,
                     .limits = &renderer->passes.limits,
                     .arena = arena,
                     .result = result};
    double start = clock_seconds();
    bool good = load(&render, error);
    result->stats.stage_seconds[STAGE_LOAD] = clock_seconds() - start;
    good = good && (scene->output.format == FORMAT_JSON ? make_report(&render, error)
                                                        : make_picture(&render, error));
    result->stats.program_compiles = programs->compiles;
    result->stats.program_cache_hits = programs->hits;
    passes_trim(&renderer->passes);
    model_library_trim(renderer->models);
    return good;
}

Warming renderer_warm(Renderer *renderer, size_t step, RenderStats *stats, Error *error) {
    Programs *programs = &renderer->passes.device.programs;
    Arena arena = {0};
    bool stays_loaded = step < LOADED_WARM_SCENES;
    const char *text = stays_loaded || programs->on_disk ? warm_scene(step, &arena) : NULL;
    if (!text) {
        programs_release_compiler();
        return WARMING_DONE;
    }
    const Scene *scene =
        scene_parse((Bytes){(const uint8_t *)text, strlen(text)}, &LIMITS_DEFAULT, &arena, error);
    RenderResult result = {0};
    programs->only_to_disk = !stays_loaded;
    bool good = scene && renderer_render(renderer, scene, NULL, &arena, &result, error);
    programs->only_to_disk = false;
    stats->program_compiles += result.stats.program_compiles;
    stats->program_cache_hits += result.stats.program_cache_hits;
    arena_free(&arena);
    return good ? WARMING_GOES_ON : WARMING_FAILED;
}
