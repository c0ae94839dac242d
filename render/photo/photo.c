#include "photo/photo.h"

#include "base/parallel.h"
#include "image/profile.h"
#include "photo/align.h"
#include "photo/complete.h"
#include "photo/depth.h"
#include "photo/floats.h"
#include "photo/intrinsics.h"
#include "photo/projection.h"
#include "photo/sky_mask.h"

// One of the pictures, decoded and turned by its own EXIF orientation.
typedef struct Input {
    const File *file;
    const char *pointer;
    ImageLimits limits;
    Arena arena;
    Image image;
    ImageTags tags;
    Error error;
    bool ok;
} Input;

static Input input_of(const File *file, const char *pointer, const Limits *limits) {
    return (Input){file, pointer, {.side = OUTPUT_MAX_SIDE, .pixels = limits->pixels}, .ok = true};
}

static void decode_input(void *inputs, size_t index) {
    Input *input = (Input *)inputs + index;
    if (!input->file->name) {
        return;
    }
    input->ok = image_decode_tagged(input->file->bytes, input->limits, &input->arena, &input->image,
                                    &input->tags, &input->error);
    if (input->ok) {
        input->image = image_upright(&input->image, input->tags.orientation, &input->arena);
    }
}

static bool check_input(const Input *input, Error *error) {
    if (!input->ok) {
        *error = input->error;
        error_explain(error, "%s", input->file->name);
        error_locate(error, "%s", input->pointer);
    }
    return input->ok;
}

static bool take_color(Input *color, Arena *arena, Photo *photo, Error *error) {
    Image *image = &color->image;
    if (image->type == SAMPLE_F32 &&
        !photo_quantise_floats(color->file, color->tags.integers, &color->arena, image, error)) {
        error_locate(error, "%s", color->pointer);
        return false;
    }
    photo->color = image_to_rgba(image, image->type, arena);
    if (photo->color.pixels == image->pixels) {
        photo->color = image_copy(image, arena);
    }
    if (!image_convert_to_srgb(&photo->color, color->tags.profile)) {
        *LIST_PUSH(arena, &photo->warnings) =
            "the photo's colour profile is damaged, so its values are taken as sRGB";
    }
    photo->has_alpha = image->channels % 2 == 0 && !image_is_opaque(&photo->color);
    return true;
}

static bool check_output_size(const Output *output, const Image *photo, Error *error) {
    bool width_fits = !output->width || output->width == photo->width;
    return (width_fits && (!output->height || output->height == photo->height)) ||
           FAIL_AT(error, width_fits ? "/output/height" : "/output/width",
                   "the output has the photo's size, %d×%d; remove \"width\" and \"height\"",
                   photo->width, photo->height);
}

static void distances_to_depths(const Image *map, const Intrinsics *camera) {
    for (int y = 0; y < map->height; y++) {
        float *row = image_row(map, (size_t)y);
        double down = (y - camera->cy) / camera->fy;
        for (int x = 0; x < map->width; x++) {
            double across = (x - camera->cx) / camera->fx;
            row[x] = (float)(row[x] / sqrt(1 + across * across + down * down));
        }
    }
}

// Disparity is in the map's own pixels, of which there may be fewer than the photo's.
static double focal_in_map(const Intrinsics *camera, const Image *map, const Image *photo) {
    return camera ? camera->fx * fmax(map->width, map->height) / fmax(photo->width, photo->height)
                  : NAN;
}

// One call of photo_load, once the pictures are decoded.
typedef struct Loading {
    const Scene *scene;
    const PhotoFiles *files;
    const Limits *limits;
    const Input *color, *depth, *sky_mask;
    Image guide;
    Arena *arena, *scratch;
    Photo *photo;
    Error *error;
} Loading;

// `given` may be NULL. `stored` says whether the depth lies like the photo's stored pixels.
static void take_intrinsics(const Loading *loading, const Intrinsics *given, int orientation,
                            bool stored) {
    Photo *photo = loading->photo;
    if (given) {
        photo->intrinsics = align_intrinsics(*given, &loading->guide, orientation, stored);
        intrinsics_check(&photo->intrinsics, &loading->guide, loading->arena, &photo->warnings);
    } else {
        photo->intrinsics =
            intrinsics_infer(loading->scene, &loading->guide, loading->color->tags.focal,
                             loading->arena, &photo->warnings);
    }
}

// Each of the next three gives an upright map with holes, and sets the photo's intrinsics. A map of
// the photo's size is in the photo's arena, to be completed where it is.

static bool map_from_depth(const Loading *loading, Image *map) {
    const PhotoUse *use = loading->scene->photo;
    const Intrinsics *given = loading->scene->camera.intrinsics;
    const Input *depth = loading->depth;
    const Image *guide = &loading->guide;
    int orientation = loading->color->tags.orientation;
    Arena *arena =
        image_area(&depth->image) == image_area(guide) ? loading->arena : loading->scratch;
    // A map with an orientation of its own was stored like the photo, and is upright by now.
    bool tagged = depth->tags.orientation > 1;
    bool turn = false;
    if (!depth_to_metres(use, &depth->image, &depth->tags,
                         focal_in_map(given, &depth->image, guide), arena, map, loading->error) ||
        !align_depth(map, guide, tagged ? 1 : orientation, use, &turn, loading->error)) {
        error_explain(loading->error, "%s", depth->file->name);
        return false;
    }
    take_intrinsics(loading, given, orientation, turn || tagged);
    // A comparison picture from an estimator has the photo's size only once it is cropped.
    if (arena != loading->arena && image_area(map) == image_area(guide)) {
        arena = loading->arena;
        *map = image_copy(map, arena);
    }
    *map = image_upright(map, turn ? orientation : 1, arena);
    depth_check_direction(use, &depth->tags, map, loading->arena, &loading->photo->warnings);
    return true;
}

// A sensor is calibrated against the stored pixels, unless the scene says otherwise.
static bool map_from_points(const Loading *loading, Image *map) {
    const PhotoUse *use = loading->scene->photo;
    const Intrinsics *given = loading->scene->camera.intrinsics;
    const Image *guide = &loading->guide;
    int orientation =
        use->depth_layout == DEPTH_LAYOUT_UPRIGHT ? 1 : loading->color->tags.orientation;
    bool transposed = orientation_transposes(orientation);
    *map = image_create(transposed ? guide->height : guide->width,
                        transposed ? guide->width : guide->height, 1, SAMPLE_F32, loading->arena);
    Cloud cloud;
    bool read = cloud_read(loading->files->points.bytes, (size_t)use->point_columns,
                           loading->limits, loading->scratch, &cloud, loading->error);
    if (!read || !projection_draw(use->projection, &cloud, map, loading->error)) {
        error_explain(loading->error, "%s", loading->files->points.name);
        error_locate(loading->error, "/photo/%s", read ? "projection" : "points");
        return false;
    }
    *map = image_upright(map, orientation, loading->arena);
    Intrinsics lens = given ? *given : projection_intrinsics(use->projection);
    take_intrinsics(loading, &lens, orientation, true);
    return true;
}

static bool map_of_holes(const Loading *loading, Image *map) {
    const Camera *camera = &loading->scene->camera;
    const Image *guide = &loading->guide;
    *map = image_create(guide->width, guide->height, 1, SAMPLE_F32, loading->arena);
    memset(map->pixels, 0xFF, image_area(map) * sizeof(float)); // all NAN
    take_intrinsics(loading, camera->intrinsics, loading->color->tags.orientation, false);
    return true;
}

static bool take_depth(Loading *loading) {
    const PhotoUse *use = loading->scene->photo;
    Photo *photo = loading->photo;
    loading->guide = image_to_rgba8(&photo->color, loading->scratch);
    Image map;
    if (!(use->depth    ? map_from_depth
          : use->points ? map_from_points
                        : map_of_holes)(loading, &map)) {
        return false;
    }
    Completion completion = {use, &loading->guide, photo->intrinsics, NULL};
    if (use->sky_mask) {
        completion.sky = sky_from_mask(&loading->sky_mask->image, use->sky_label, &loading->guide,
                                       loading->scratch, loading->error);
        if (!completion.sky) {
            error_explain(loading->error, "%s", loading->files->sky_mask.name);
            return false;
        }
    }
    map = depth_complete(&map, &completion, &photo->sources, loading->arena);
    if (use->depth && use->depth_kind == DEPTH_KIND_DISTANCE) {
        distances_to_depths(&map, &photo->intrinsics);
    }
    photo->depth = map.pixels;
    return true;
}

bool photo_load(const Scene *scene, const PhotoFiles *files, const Limits *limits, Arena *arena,
                Photo *photo, Error *error) {
    *photo = (Photo){0};
    Input inputs[] = {input_of(&files->color, "/photo/color", limits),
                      input_of(&files->depth, "/photo/depth", limits),
                      input_of(&files->sky_mask, "/photo/sky_mask", limits)};
    Input *color = &inputs[0], *depth = &inputs[1], *sky_mask = &inputs[2];
    size_t count = files->sky_mask.name ? 3 : files->depth.name ? 2 : 1;
    // An array needs no decoding, and starting a thread for it would take longer.
    size_t first = bytes_start_with(files->color.bytes, "\x93NUMPY");
    if (first) {
        decode_input(color, 0);
    }
    parallel_for(count - first, decode_input, inputs + first);
    bool ok = check_input(color, error) && check_input(depth, error) &&
              check_input(sky_mask, error) &&
              check_output_size(&scene->output, &color->image, error) &&
              take_color(color, arena, photo, error);
    arena_free(&color->arena);
    ok = ok && take_depth(&(Loading){scene, files, limits, color, depth, sky_mask, .arena = arena,
                                     .scratch = &depth->arena, .photo = photo, .error = error});
    arena_free(&depth->arena);
    arena_free(&sky_mask->arena);
    return ok;
}

bool photo_load_color(const File *file, const char *pointer, const Limits *limits, Arena *arena,
                      Image *color, Error *error) {
    Input input = input_of(file, pointer, limits);
    Photo photo = {0};
    decode_input(&input, 0);
    bool ok = check_input(&input, error) && take_color(&input, arena, &photo, error);
    arena_free(&input.arena);
    *color = photo.color;
    return ok;
}

Image photo_depth_sources(const Photo *photo, Arena *arena) {
    Image image = image_create(photo->color.width, photo->color.height, 1, SAMPLE_F32, arena);
    float *values = image.pixels;
    for (size_t i = 0, area = image_area(&image); i < area; i++) {
        int finite = photo->sources ? photo->sources[i] : DEPTH_SOURCE_MEASURED;
        values[i] = (float)(isinf(photo->depth[i]) ? DEPTH_SOURCE_SKY : finite);
    }
    return image;
}
