#include "gl/environment.h"

#include <sys/param.h>

#include "../../shaders/environment_interface.h"
#include "frame/panorama.h"
#include "gl/target.h"

enum {
    MOST_SHARP_ROWS = 1024,
    SOURCE_LEVELS = 7,
    BLURRED_COLUMNS = 2 * ENVIRONMENT_FIRST_ROWS + 2
};

static int sharp_rows(const Image *panorama) {
    return MIN(MAX(panorama->width / 2, ENVIRONMENT_FIRST_ROWS), MOST_SHARP_ROWS);
}

static GLuint create_texture(GLenum format, int levels, int width, int height) {
    GLuint texture = 0;
    gl.CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl.TextureParameteri(texture, GL_TEXTURE_MIN_FILTER,
                         levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_S, levels > 1 ? GL_REPEAT : GL_CLAMP_TO_EDGE);
    gl.TextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TextureStorage2D(texture, levels, format, width, height);
    texture_require_storage(texture);
    return texture;
}

static GLuint create_source(const Image *sharp, Arena *arena) {
    GLuint source = create_texture(GL_RGB9_E5, SOURCE_LEVELS, 2 * ENVIRONMENT_FIRST_ROWS,
                                   ENVIRONMENT_FIRST_ROWS);
    Image level = *sharp;
    for (int i = 0; i < SOURCE_LEVELS; i++) {
        level = panorama_resize(&level, ENVIRONMENT_FIRST_ROWS >> i, arena);
        gl.TextureSubImage2D(source, i, 0, 0, level.width, level.height, GL_RGB, GL_FLOAT,
                             level.pixels);
    }
    return source;
}

// A shader cannot write the compact format of the map, so the levels pass through memory.
static void add_blurred_levels(GLuint map, const Image *sharp, Arena *arena) {
    Image levels = image_create(BLURRED_COLUMNS, ENVIRONMENT_BLURRED_ROWS, 4, SAMPLE_F32, arena);
    GLuint textures[] = {create_source(sharp, arena),
                         create_texture(GL_RGBA32F, 1, levels.width, levels.height)};
    gl.ClearTexImage(textures[1], 0, GL_RGBA, GL_FLOAT, NULL);
    gl.BindTextureUnit(0, textures[0]);
    gl.BindImageTexture(0, textures[1], 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32F);
    gl.DispatchCompute(howmany(BLURRED_COLUMNS, ENVIRONMENT_GROUP), ENVIRONMENT_BLURRED_ROWS, 1);
    gl.MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    gl.GetTextureSubImage(textures[1], 0, 0, 0, 0, levels.width, levels.height, 1, GL_RGBA,
                          GL_FLOAT, (GLsizei)(image_row_bytes(&levels) * (size_t)levels.height),
                          levels.pixels);
    gl.TextureSubImage2D(map, 0, 0, 0, levels.width, levels.height, GL_RGBA, GL_FLOAT,
                         levels.pixels);
    gl.DeleteTextures(2, textures);
}

static void add_sharp_level(GLuint map, const Image *sharp, Arena *arena) {
    Image wrapped = image_create(sharp->width + 2, sharp->height, 3, SAMPLE_F32, arena);
    const size_t texel = 3 * sizeof(float), width = image_row_bytes(sharp);
    for (size_t y = 0; y < (size_t)sharp->height; y++) {
        const char *row = image_row(sharp, y);
        memcpy(mempcpy(mempcpy(image_row(&wrapped, y), row + width - texel, texel), row, width),
               row, texel);
    }
    gl.TextureSubImage2D(map, 0, 0, ENVIRONMENT_BLURRED_ROWS, wrapped.width, wrapped.height, GL_RGB,
                         GL_FLOAT, wrapped.pixels);
}

GLuint environment_create(Programs *programs, const Image *panorama, Error *error) {
    if (!programs_use(programs, NULL, "prefilter.comp", &(Defines){0}, error)) {
        return 0;
    }
    Arena arena = {0};
    Image sharp = panorama_resize(panorama, sharp_rows(panorama), &arena);
    GLuint map =
        create_texture(GL_RGB9_E5, 1, sharp.width + 2, ENVIRONMENT_BLURRED_ROWS + sharp.height);
    gl.ClearTexImage(map, 0, GL_RGB, GL_FLOAT, NULL);
    add_blurred_levels(map, &sharp, &arena);
    add_sharp_level(map, &sharp, &arena);
    arena_free(&arena);
    return map;
}
