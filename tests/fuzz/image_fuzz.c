// Every image and depth format: as a texture, and as the depth map of a photo.
#include "fuzz.h"
#include "image/texture.h"
#include "photo/photo.h"

static void load_as_depth(Bytes input, const Image *image, Arena *arena) {
    char *header = arena_printf(arena, "P5 %d %d 255\n", image->width, image->height);
    size_t pixels = (size_t)image->width * image->height, size = strlen(header) + pixels;
    File color = {.name = "color",
                  .bytes = {memcpy(arena_alloc(arena, size, 1), header, size - pixels), size}};
    File depth = {.name = "depth", .bytes = input};

    static const char *const options[] = {
        "\"depth_scale\": 0.001",
        "\"preset\": \"kitti\"",
        "\"preset\": \"carla\"",
        "\"preset\": \"cityscapes\"",
        "\"holes\": \"clear\"",
        "\"depth_kind\": \"distance\", \"depth_scale\": 1",
        "\"depth_kind\": \"inverse\", \"nearest\": 1, \"farthest\": 50"};
    char *text =
        arena_printf(arena, "{\"photo\": {\"color\": \"color\", \"depth\": \"depth\", %s}}",
                     options[input.size % (sizeof options / sizeof *options)]);
    Error error = {0};
    const Scene *scene =
        scene_parse((Bytes){(uint8_t *)text, strlen(text)}, &LIMITS_DEFAULT, arena, &error);
    REQUIRE(scene);
    Photo photo = {0};
    if (!photo_load(scene, &(PhotoFiles){.color = color, .depth = depth}, &FUZZ_LIMITS, arena,
                    &photo, &error)) {
        require_explained(&error);
        return;
    }
    for (size_t i = 0; i < pixels; i++) {
        REQUIRE(photo.depth[i] >= 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes input = {data, size};
    ImageLimits limits = {FUZZ_LIMITS.texture_size, FUZZ_LIMITS.pixels};
    Arena arena = {0};
    Error error = {0};
    Image image;
    if (image_decode(input, limits, &arena, &image, &error)) {
        REQUIRE(image.width > 0 && image.height > 0 && image.channels >= 1 && image.channels <= 4);
        REQUIRE((size_t)image.width * image.height <= limits.pixels);
        Image rgba = image_to_rgba8(&image, &arena);
        image_halve(&rgba, true, &arena);
        image_to_linear_rgb(&image, &arena);
        load_as_depth(input, &image, &arena);
        if (texture_decode(input, 4, true, &arena, &rgba, &error)) {
            REQUIRE(rgba.width <= 4 && rgba.height <= 4 && rgba.channels == 4);
        }
    } else {
        require_explained(&error);
    }
    arena_free(&arena);
    return 0;
}
