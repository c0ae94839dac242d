// Takes a scene's fragments through the passes a batch at a time, which bounds memory however large
// or deep the picture is. The lit batches are kept while they fit the budget. While the shaders
// run over one batch, C resolves the one before and rasterises the next, so no core waits.
#include <stdlib.h>

#include "base/clock.h"
#include "passes/passes.h"
#include "raster/foreground.h"

enum { BATCH_FRAGMENTS = 128 * BATCH_BLOCK };

static size_t batch_capacity(const View *view, size_t needed) {
    size_t usual = roundup((size_t)view->width * (size_t)view->height * 3 / 2, BATCH_BLOCK);
    size_t capacity = MIN(usual + 2 * (size_t)BATCH_BLOCK, BATCH_FRAGMENTS);
    while (capacity < needed) {
        capacity *= 2;
    }
    return capacity;
}

typedef struct Pipeline {
    const Drawing *drawing;
    Image *image;
    Batch running; // in the shaders; it has no capacity if there is none
} Pipeline;

// Starts the shaders on a batch, which may be NULL, and resolves the one before. `gbuffer` is NULL
// for a batch that is lit already.
static bool advance(Pipeline *pipeline, LitBatch *next, const MappedBuffer *gbuffer,
                    int fragment_texels, Error *error) {
    const Drawing *drawing = pipeline->drawing;
    Resolve done = pipeline->running.capacity
                       ? fog_pass_collect(drawing, &pipeline->running, pipeline->image)
                       : (Resolve){0};
    bool good =
        !next || ((!gbuffer || shade_pass(drawing, gbuffer, fragment_texels, next, error)) &&
                  fog_pass(drawing, next, error));
    pipeline->running = next && good ? next->batch : (Batch){0};
    resolve_batch(&done);
    free(done.colors);
    return good;
}

// Whether one more batch can be kept, once older pictures have made room.
static bool can_keep_more(Passes *passes, const LitPicture *picture) {
    return picture->count < MAX(picture->allocated, 2) ||
           targets_bytes() <= passes_target_budget(passes) ||
           lit_pictures_release_oldest(&passes->lit, 1);
}

static bool draw_anew(Pipeline *pipeline, LitPicture *picture, Error *error) {
    const Drawing *drawing = pipeline->drawing;
    const Frame *frame = drawing->frame;
    double *seconds = &drawing->stats->stage_seconds[STAGE_DRAW], start = clock_seconds();
    DrawSources sources = draw_sources(drawing);
    const DrawList *list =
        draw_list_create(&sources, &frame->view, &frame->drawing, drawing->arena, error);
    if (!list) {
        return false;
    }
    GBufferWriter *writer = gbuffer_begin(list);
    Arena scratch = {0};
    Foreground foreground = {0};
    bool has_glass = drawing->for_refraction && list->fragment_texels == LOBED_TEXELS;
    if (has_glass) {
        foreground = foreground_create(&frame->view, &scratch);
    }
    bool good = true, is_kept = true;
    for (size_t turn = 0, needed = 0; good && (needed = gbuffer_needs(writer)); turn++) {
        is_kept = is_kept && can_keep_more(drawing->passes, picture);
        picture->count = is_kept ? picture->count : turn % 2;
        LitBatch *lit = lit_picture_add(picture, batch_capacity(&frame->view, needed));
        MappedBuffer *gbuffer = &drawing->passes->gbuffers[turn % 2];
        size_t texels = lit->batch.capacity * (size_t)list->fragment_texels;
        mapped_buffer_ensure(gbuffer, GL_RGBA32UI, texels * 4 * sizeof(uint32_t));
        lit->batch.span.texels = gbuffer->data;
        good = gbuffer_fill(writer, &lit->batch, &picture->arena, error);
        if (good && has_glass) {
            foreground_add(&foreground, &lit->batch);
        }
        *seconds += clock_seconds() - start;
        good = good && advance(pipeline, lit, gbuffer, list->fragment_texels, error);
        start = clock_seconds();
    }
    gbuffer_end(writer);
    if (good && has_glass) {
        picture->behind_glass = foreground_mask(&foreground, &picture->arena);
    }
    arena_free(&scratch);
    picture->key = good && is_kept ? frame->surface_key : (Hash){0};
    return good;
}

bool surface_passes(const Drawing *drawing, Image *image, Error *error) {
    LitPicture *picture = lit_pictures_take(&drawing->passes->lit, drawing->frame->surface_key,
                                            image->width, image->height);
    Pipeline pipeline = {.drawing = drawing, .image = image};
    size_t kept = picture->count;
    drawing->stats->surfaces_reused = kept > 0;
    bool good = kept || draw_anew(&pipeline, picture, error);
    for (size_t i = 0; good && i < kept; i++) {
        good = advance(&pipeline, &picture->batches[i], NULL, 0, error);
    }
    advance(&pipeline, NULL, NULL, 0, error);
    gl.Finish(); // a failure may have left draws that read the buffers
    return good;
}
