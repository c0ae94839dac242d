// Takes a scene's fragments through the passes a batch at a time, which bounds memory however large
// or deep the picture is. The lit batches are kept while they fit the budget.
#include "base/clock.h"
#include "passes/passes.h"

enum { BATCH_FRAGMENTS = 256 * BATCH_BLOCK };

static size_t batch_capacity(const View *view, size_t needed) {
    size_t usual = roundup((size_t)view->width * (size_t)view->height * 3 / 2, BATCH_BLOCK);
    size_t capacity = MIN(usual + 2 * (size_t)BATCH_BLOCK, BATCH_FRAGMENTS);
    while (capacity < needed) {
        capacity *= 2;
    }
    return capacity;
}

static bool light_batch(const Drawing *drawing, const DrawList *list, GBufferWriter *writer,
                        LitPicture *picture, LitBatch *lit, Error *error) {
    MappedBuffer *gbuffer = &drawing->passes->gbuffer;
    size_t texels = lit->batch.capacity * (size_t)list->fragment_texels;
    mapped_buffer_ensure(gbuffer, GL_RGBA32UI, texels * 4 * sizeof(uint32_t));
    lit->batch.span.texels = gbuffer->data;
    bool good = gbuffer_fill(writer, &lit->batch, &picture->arena, error) &&
                shade_pass(drawing, lit, list->fragment_texels, error);
    gl.Finish();
    return good;
}

static bool draw_anew(const Drawing *drawing, LitPicture *picture, Image *image, Error *error) {
    const Frame *frame = drawing->frame;
    double *seconds = &drawing->stats->stage_seconds[STAGE_DRAW], start = clock_seconds();
    DrawSources sources = draw_sources(drawing);
    const DrawList *list =
        draw_list_create(&sources, &frame->view, &frame->drawing, drawing->arena, error);
    if (!list) {
        return false;
    }
    GBufferWriter *writer = gbuffer_begin(list);
    bool good = true, is_whole = true;
    for (size_t needed = 0; good && (needed = gbuffer_needs(writer)); start = clock_seconds()) {
        if (picture->count && picture->count == picture->allocated &&
            targets_bytes() > passes_target_budget(drawing->passes) &&
            !lit_pictures_release_oldest(&drawing->passes->lit, 1)) {
            is_whole = false;
        }
        picture->count = is_whole ? picture->count : 0;
        LitBatch *lit = lit_picture_add(picture, batch_capacity(&frame->view, needed));
        good = light_batch(drawing, list, writer, picture, lit, error);
        *seconds += clock_seconds() - start;
        good = good && fog_pass(drawing, lit, image, error);
    }
    gbuffer_end(writer);
    picture->key = good && is_whole ? frame->surface_key : (Hash){0};
    return good;
}

bool surface_passes(const Drawing *drawing, Image *image, Error *error) {
    const Frame *frame = drawing->frame;
    LitPicture *picture =
        lit_pictures_take(&drawing->passes->lit, frame->surface_key, image->width, image->height);
    drawing->stats->surfaces_reused = picture->count > 0;
    if (!picture->count) {
        return draw_anew(drawing, picture, image, error);
    }
    bool good = true;
    for (size_t i = 0; good && i < picture->count; i++) {
        good = fog_pass(drawing, &picture->batches[i], image, error);
    }
    return good;
}
