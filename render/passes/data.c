// The ground-truth channels, at pixel centres. Only the transmittance needs a shader.
#include <float.h>

#include "base/clock.h"
#include "base/parallel.h"
#include "passes/passes.h"
#include "raster/aovs.h"

enum { ROWS_AT_ONCE = 64 };

static const AovPlanes *find_aovs(const Drawing *drawing, Error *error) {
    const Frame *frame = drawing->frame;
    KeptAovs *kept = &drawing->passes->aovs;
    drawing->stats->surfaces_reused = hash_equal(kept->key, frame->surface_key);
    if (drawing->stats->surfaces_reused) {
        return &kept->planes;
    }
    double start = clock_seconds();
    DrawSources sources = draw_sources(drawing);
    const DrawList *list =
        draw_list_create(&sources, &frame->view, &frame->drawing, drawing->arena, error);
    if (!list) {
        return NULL;
    }
    arena_free(&kept->arena);
    kept->planes = aovs_draw(list, &kept->arena);
    kept->key = frame->surface_key;
    drawing->stats->stage_seconds[STAGE_DRAW] += clock_seconds() - start;
    return &kept->planes;
}

bool transmittance_pass(const Drawing *drawing, const float *depths, Image *image, Error *error) {
    const Frame *frame = drawing->frame;
    *image = image_create(frame->view.width, frame->view.height,
                          frame->fog->bits & LAYER_TINTED ? 3 : 1, SAMPLE_F32, drawing->arena);
    MappedBuffer *buffer = &drawing->passes->depths;
    mapped_buffer_ensure(buffer, GL_R32F, image_area(image) * sizeof *depths);
    memcpy(buffer->data, depths, image_area(image) * sizeof *depths);
    mapped_buffer_bind(buffer, SOURCE_IMAGE);
    Defines defines = fog_pass_defines(frame);
    if (!draw_whole_picture(drawing, "transmittance.frag", &defines, image, error)) {
        return false;
    }
    if (drawing->refine && frame->fog->bits) {
        photo_refine(drawing->photo, drawing->refine, image);
    }
    return true;
}

typedef struct Conversion {
    const Frame *frame;
    AovPlanes planes; // a photo has only depths
    Image *image;
} Conversion;

static void find_distances(const View *view, size_t y, const float *depths, float *out) {
    const Intrinsics *lens = &view->lens;
    double spread = view->orthographic ? 0 : 1, down = spread * ((double)y - lens->cy) / lens->fy;
    for (int x = 0; x < view->width; x++) {
        double across = (x - lens->cx) * (spread / lens->fx);
        out[x] = (float)(depths[x] * sqrt(1 + across * across + down * down));
    }
}

// `number` is from AovPlanes.instances.
static float pixel_value(const Frame *frame, uint32_t number, float depth) {
    if (!number) {
        return frame->channel == CHANNEL_TRANSMITTANCE ? depth : 0;
    }
    const Instance *instance = &frame->world->instances.items[number - 1];
    const DrawMaterial *material = &frame->world->materials.items[instance->material];
    if (frame->channel == CHANNEL_TRANSMITTANCE) {
        return material->clear_of_fog ? 0 : MAX(depth, FLT_MIN);
    }
    return frame->channel == CHANNEL_ID ? (float)material->id : (float)instance->number;
}

// For the transmittance it gives the depths that the shader takes.
static void convert_rows(void *context, size_t band) {
    const Conversion *job = context;
    const Frame *frame = job->frame;
    size_t width = (size_t)frame->view.width;
    for (size_t y = band * ROWS_AT_ONCE;
         y < MIN((band + 1) * ROWS_AT_ONCE, (size_t)frame->view.height); y++) {
        const float *depths = job->planes.depths + y * width;
        float *out = image_row(job->image, y);
        if (frame->channel == CHANNEL_DEPTH) {
            memcpy(out, depths, width * sizeof *out);
        } else if (frame->channel == CHANNEL_DISTANCE) {
            find_distances(&frame->view, y, depths, out);
        } else if (frame->channel == CHANNEL_NORMAL) {
            for (size_t x = 0, at = y * width; x < width; x++, at++) {
                vec3_store(out + 3 * x, job->planes.instances[at]
                                            ? aov_normal(job->planes.normals[at])
                                            : (Vec3){0});
            }
        } else {
            for (size_t x = 0; x < width; x++) {
                out[x] = pixel_value(frame, job->planes.instances[y * width + x], depths[x]);
            }
        }
    }
}

bool data_pass(const Drawing *drawing, Image *image, Error *error) {
    const Frame *frame = drawing->frame;
    if (drawing->photo && frame->channel == CHANNEL_TRANSMITTANCE) {
        return transmittance_pass(drawing, drawing->photo->depth, image, error);
    }
    const AovPlanes *planes = drawing->photo
                                  ? &(AovPlanes){.depths = (float *)drawing->photo->depth}
                                  : find_aovs(drawing, error);
    if (!planes) {
        return false;
    }
    *image = image_create(frame->view.width, frame->view.height,
                          frame->channel == CHANNEL_NORMAL ? 3 : 1, SAMPLE_F32, drawing->arena);
    parallel_for(howmany(image->height, ROWS_AT_ONCE), convert_rows,
                 &(Conversion){frame, *planes, image});
    return frame->channel != CHANNEL_TRANSMITTANCE ||
           transmittance_pass(drawing, image->pixels, image, error);
}
