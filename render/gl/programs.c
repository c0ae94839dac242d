#include "gl/programs.h"

#include <stdlib.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "gl/api.h"

enum { MOST_LOADED = 64, MOST_ON_DISK = 1024 };

extern const EmbeddedFile shader_files[];

static void release(void *program) {
    gl.DeleteProgram(*(GLuint *)program);
    free(program);
}

Programs programs_create(bool has_disk_cache) {
    return (Programs){.loaded = cache_create(MOST_LOADED, release),
                      .passing = cache_create(0, release),
                      .on_disk = has_disk_cache ? cache_create(MOST_ON_DISK, NULL) : NULL};
}

void programs_destroy(Programs *programs) {
    cache_destroy(programs->loaded);
    cache_destroy(programs->passing);
    if (programs->on_disk) {
        cache_destroy(programs->on_disk);
    }
}

void programs_release_compiler(void) {
    gl.ReleaseShaderCompiler();
}

void programs_trim(Programs *programs) {
    cache_trim(programs->loaded);
    cache_trim(programs->passing);
    if (programs->on_disk) {
        cache_trim(programs->on_disk);
    }
}

typedef struct Source {
    Arena arena;
    LIST_OF(const char *) pieces;
    LIST_OF(GLint) lengths;
    LIST_OF(const EmbeddedFile *) included;
} Source;

static void add_text(Source *source, const char *text, size_t length) {
    *LIST_PUSH(&source->arena, &source->pieces) = text;
    *LIST_PUSH(&source->arena, &source->lengths) = (GLint)length;
}

// GLSL has no #include of its own. Each file goes in once.
static void add_file(Source *source, const char *name) {
    static const char directive[] = "#include \"";
    const EmbeddedFile *file = embedded_find(shader_files, name);
    for (size_t i = 0; i < source->included.count; i++) {
        if (source->included.items[i] == file) {
            return;
        }
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the list holds pointers
    *LIST_PUSH(&source->arena, &source->included) = file;
    const char *text = (const char *)file->bytes.data;
    for (const char *found = NULL; (found = strstr(text, directive));) {
        add_text(source, text, (size_t)(found - text));
        const char *path = found + strlen(directive);
        int length = (int)strcspn(path, "\"");
        add_file(source, arena_printf(&source->arena, "%.*s", length, path));
        text = path + length + 1;
    }
    add_text(source, text, strlen(text));
}

static void attach(GLuint program, GLenum stage, const char *name, const Defines *features) {
    static const char version[] = "#version 450 core\n";
    Source source = {0};
    add_text(&source, version, strlen(version));
    add_text(&source, features->text, features->length);
    add_file(&source, name);
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, (GLsizei)source.pieces.count, source.pieces.items,
                    source.lengths.items);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
    arena_free(&source.arena);
}

// Detaching frees the shaders' syntax trees, which are far larger than the program.
static bool link_program(GLuint program, const char *name, Error *error) {
    GLint linked = 0;
    GLuint shaders[2];
    GLsizei count = 0;
    char log[640] = "";
    gl.LinkProgram(program);
    gl.GetProgramiv(program, GL_LINK_STATUS, &linked);
    gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint compiled = 0;
        gl.GetShaderiv(shaders[i], GL_COMPILE_STATUS, &compiled);
        if (!compiled) {
            gl.GetShaderInfoLog(shaders[i], sizeof log, NULL, log);
        }
        gl.DetachShader(program, shaders[i]);
    }
    return linked || FAIL(error, ERROR_INTERNAL, "the shader %s did not compile: %s", name, log);
}

bool programs_use(Programs *programs, const char *vertex, const char *main, const Defines *features,
                  Error *error) {
    Hash key = hash_more(hash_bytes(main, strlen(main)), features->text, features->length);
    GLuint *cached = cache_get(programs->loaded, key);
    cached = cached ? cached : cache_get(programs->passing, key);
    if (cached) {
        programs->hits++;
        gl.UseProgram(*cached);
        return true;
    }
    bool is_on_disk = programs->on_disk && cache_get(programs->on_disk, key);
    ++*(is_on_disk ? &programs->hits : &programs->compiles);
    GLuint program = gl.CreateProgram();
    if (vertex) {
        attach(program, GL_VERTEX_SHADER, vertex, features);
    }
    attach(program, vertex ? GL_FRAGMENT_SHADER : GL_COMPUTE_SHADER, main, features);
    if (!link_program(program, main, error)) {
        gl.DeleteProgram(program);
        return false;
    }
    cached = memory_zeroed(1, sizeof *cached);
    *cached = program;
    cache_put(programs->only_to_disk ? programs->passing : programs->loaded, key, cached, 1);
    if (programs->on_disk && !is_on_disk) {
        cache_put(programs->on_disk, key, programs, 1); // any value but NULL
    }
    gl.UseProgram(program);
    return true;
}
