#include "passes/passes.h"

#include "base/arena_cache.h"
#include "base/clock.h"

void passes_create(Passes *passes, const Limits *limits, size_t resource_bytes,
                   size_t target_bytes) {
    passes->device = device_create();
    passes->limits = *limits;
    passes->resources = arena_cache_create(resource_bytes);
    passes->target_budget = target_bytes;
}

void passes_destroy(Passes *passes) {
    while (lit_pictures_release_oldest(&passes->lit, 0)) {
    }
    arena_free(&passes->aovs.arena);
    fog_release(&passes->fog);
    cache_destroy(passes->resources);
    device_destroy(&passes->device);
}

Defines pass_defines(const Frame *frame, const char *name) {
    Defines defines = {0};
    defines_flag(&defines, name, true);
    defines_flag(&defines, "ORTHOGRAPHIC", frame->view.orthographic);
    return defines;
}

Defines fog_pass_defines(const Frame *frame) {
    Defines defines = pass_defines(frame, "FOG_PASS");
    fog_add_defines(&defines, frame->fog);
    fog_add_shadow_defines(&defines, frame->fog, &frame->shadows);
    return defines;
}

bool draw_whole_picture(const Drawing *drawing, const char *shader, const Defines *defines,
                        Image *image, Error *error) {
    static const GLenum layouts[] = {[1] = GL_RED, [3] = GL_RGB, [4] = GL_RGBA};
    Passes *passes = drawing->passes;
    bool bytes = image->type == SAMPLE_U8;
    GLenum format = bytes ? GL_RGBA8 : image->channels == 1 ? GL_R32F : GL_RGBA32F;
    if (image_area(image) > MOST_BUFFER_TEXELS) {
        return FAIL(error, ERROR_INVALID, "a photo or a transmittance may have at most %d pixels",
                    MOST_BUFFER_TEXELS);
    }
    if (!programs_use(&passes->device.programs, "screen.vert", shader, defines, error)) {
        return false;
    }
    target_ensure(&passes->output, target_picture(format, image->width, image->height));
    device_draw_all(&passes->device, &passes->output);
    gl.ReadPixels(0, 0, image->width, image->height, layouts[image->channels],
                  bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, image->pixels);
    return true;
}

static void bind_frame(const Drawing *drawing) {
    const Frame *frame = drawing->frame;
    const Device *device = &drawing->passes->device;
    ViewData view = view_data(&frame->view);
    device_set_block(device, VIEW_BINDING, &view, sizeof view);
    device_set_block(device, LIGHTING_BINDING, &frame->lighting.data, sizeof(LightingData));
    device_set_block(device, BACKDROP_BINDING, &frame->backdrop.data, sizeof(BackdropData));
    gl.BindTextureUnit(ENVIRONMENT_UNIT, drawing->environment ? drawing->environment->light : 0);
    gl.BindTextureUnit(PANORAMA_UNIT, drawing->background ? drawing->background->picture : 0);
    fog_bind(&drawing->passes->fog, device, frame->fog);
}

static bool draw_colors(const Drawing *drawing, Image *image, Error *error) {
    const Frame *frame = drawing->frame;
    *image = image_create(frame->view.width, frame->view.height, 4,
                          frame->backdrop.precise ? SAMPLE_F32 : SAMPLE_U8, drawing->arena);
    double start = clock_seconds();
    bool good = shadow_pass(drawing, error);
    drawing->stats->stage_seconds[STAGE_DRAW] += clock_seconds() - start;
    good = good && march_pass(drawing, error);
    if (!good || !frame->world->any_refracting) {
        return good && (drawing->photo ? photo_pass : surface_passes)(drawing, image, error);
    }
    good = refraction_pass(drawing, error);
    bool reused = drawing->stats->surfaces_reused; // the second pass finds what the first has lit
    good = good && surface_passes(drawing, image, error);
    drawing->stats->surfaces_reused = reused;
    return good;
}

// The passes count their drawing, and the rest of the time is the fog's.
bool passes_draw(const Drawing *drawing, Image *image, Error *error) {
    double *seconds = drawing->stats->stage_seconds;
    double start = clock_seconds(), drawn_before = seconds[STAGE_DRAW];
    bind_frame(drawing);
    bool good = (drawing->frame->is_data ? data_pass : draw_colors)(drawing, image, error);
    seconds[STAGE_FOG] += clock_seconds() - start - (seconds[STAGE_DRAW] - drawn_before);
    return device_check(error) && good;
}

size_t passes_target_budget(const Passes *passes) {
    return passes->target_budget + cache_room(passes->resources);
}

static bool is_over_budget(const Passes *passes) {
    return targets_bytes() + passes->aovs.arena.bytes > passes_target_budget(passes);
}

static void release_scratch(Passes *passes) {
    mapped_buffer_release(&passes->gbuffers[0]);
    mapped_buffer_release(&passes->gbuffers[1]);
    mapped_buffer_release(&passes->depths);
    target_release(&passes->opaque_picture);
    target_release(&passes->fogged);
    target_release(&passes->finished);
    target_release(&passes->refined);
    target_release(&passes->output);
    for (int level = 0; level < HALO_LEVELS; level++) {
        target_release(&passes->halo_blurs[level]);
        target_release(&passes->halo_sums[level]);
    }
}

// What is least likely to be wanted again goes first.
void passes_trim(Passes *passes) {
    cache_trim(passes->resources);
    programs_trim(&passes->device.programs);
    while (is_over_budget(passes) && lit_pictures_release_oldest(&passes->lit, 1)) {
    }
    if (is_over_budget(passes)) {
        arena_free(&passes->aovs.arena);
        passes->aovs.key = (Hash){0};
        mapped_buffer_release(&passes->photo);
        fog_release(&passes->fog);
        release_scratch(passes);
    }
    if (is_over_budget(passes)) {
        target_release(&passes->sun_shadows.maps);
        target_release(&passes->sun_shadows.air_maps);
        target_release(&passes->lamp_shadows.maps);
        target_release(&passes->lamp_shadows.air_maps);
    }
    if (is_over_budget(passes)) {
        lit_pictures_release_oldest(&passes->lit, 0);
    }
}
