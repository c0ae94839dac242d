#include "photo/photo.h"

#include "base/parallel.h"
#include "photo/align.h"
#include "photo/complete.h"
#include "photo/depth.h"
#include "photo/floats.h"

// One of the two files, decoded and turned by its own EXIF orientation.
typedef struct Input {
    const File *file;
    const char *field;
    ImageLimits limits;
    Arena arena;
    Image image;
    ImageTags tags;
    Error error;
    bool ok;
} Input;

static void decode_input(void *inputs, size_t index) {
    Input *input = (Input *)inputs + index;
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
        error_locate(error, "/photo/%s", input->field);
    }
    return input->ok;
}

static bool take_color(Input *color, Arena *arena, Photo *photo, Error *error) {
    Image *image = &color->image;
    if (image->type == SAMPLE_F32 &&
        !photo_quantise_floats(color->file, color->tags.integers, &color->arena, image, error)) {
        error_locate(error, "/photo/color");
        return false;
    }
    photo->color = image_to_rgba(image, image->type, arena);
    if (photo->color.pixels == image->pixels) {
        photo->color.pixels =
            arena_copy(arena, image->pixels, image_row_bytes(image) * (size_t)image->height);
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

static Intrinsics intrinsics_from_fov(double fov, const Image *photo) {
    double focal = photo->height / 2.0 / tan(radians(fov) / 2);
    return (Intrinsics){focal, focal, (photo->width - 1) / 2.0, (photo->height - 1) / 2.0};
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

static bool take_depth(const Scene *scene, const Input *depth, int orientation, Arena *scratch,
                       Arena *arena, Photo *photo, Error *error) {
    const PhotoUse *use = scene->photo;
    const Intrinsics *given = scene->camera.intrinsics;
    Image guide = image_to_rgba8(&photo->color, scratch);
    // A map that needs neither turning nor scaling is completed where it is.
    bool in_place = orientation == 1 && depth->image.width == guide.width &&
                    depth->image.height == guide.height;
    // A map with an orientation of its own was stored like the photo, and is upright by now.
    bool tagged = depth->tags.orientation > 1;
    bool turn = false;
    Image map;
    if (!depth_to_metres(use, &depth->image, depth->tags.integers,
                         focal_in_map(given, &depth->image, &guide), in_place ? arena : scratch,
                         &map, error) ||
        !align_depth(&map, &guide, tagged ? 1 : orientation, use->depth_layout, &turn, error)) {
        error_explain(error, "%s", depth->file->name);
        return false;
    }
    photo->intrinsics = given ? align_intrinsics(*given, &guide, orientation, turn || tagged)
                              : intrinsics_from_fov(scene->camera.fov, &guide);
    map = image_upright(&map, turn ? orientation : 1, scratch);
    map = depth_complete(&map, &guide, use->holes, scratch);
    if (use->depth_kind == DEPTH_KIND_DISTANCE) {
        distances_to_depths(&map, &photo->intrinsics);
    }
    photo->depth =
        in_place ? map.pixels : arena_copy(arena, map.pixels, image_area(&map) * sizeof(float));
    return true;
}

bool photo_load(const Scene *scene, const File *color, const File *depth, const Limits *limits,
                Arena *arena, Photo *photo, Error *error) {
    ImageLimits size = {.side = OUTPUT_MAX_SIDE, .pixels = limits->pixels};
    Input inputs[] = {{.file = color, .field = "color", .limits = size},
                      {.file = depth, .field = "depth", .limits = size}};
    parallel_for(2, decode_input, inputs);
    bool ok = check_input(&inputs[0], error) && check_input(&inputs[1], error) &&
              check_output_size(&scene->output, &inputs[0].image, error) &&
              take_color(&inputs[0], arena, photo, error);
    arena_free(&inputs[0].arena);
    ok = ok && take_depth(scene, &inputs[1], inputs[0].tags.orientation, &inputs[1].arena, arena,
                          photo, error);
    arena_free(&inputs[1].arena);
    return ok;
}
