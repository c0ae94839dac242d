// Two fuzzers: one grows from glTF seeds, and one from the other formats and ZIP.
#include <math.h>

#include "fuzz.h"
#include "model/3mf/part.h"
#include "model/assimp/fbx_carrier.h"
#include "model/library.h"

// The input is the model, and also every file that the model names.
static bool open_input(void *context, const char *name, const char *referrer, Arena *arena,
                       File *file, Error *error) {
    (void)name, (void)referrer, (void)arena, (void)error;
    *file = (File){.name = "model", .bytes = *(const Bytes *)context};
    return true;
}

static void require_finite(const float *numbers, size_t count) {
    for (size_t i = 0; numbers && i < count; i++) {
        REQUIRE(isfinite(numbers[i]));
    }
}

// GL reads these arrays on trust.
static void check_mesh(const Mesh *mesh) {
    REQUIRE(mesh->index_count > 0 && mesh->positions);
    for (size_t i = 0; i < mesh->index_count; i++) {
        REQUIRE(mesh->indices[i] < mesh->vertex_count);
    }
    require_finite(mesh->positions, 3 * mesh->vertex_count);
    require_finite(mesh->normals, 3 * mesh->vertex_count);
    require_finite(mesh->tangents, 4 * mesh->vertex_count);
    require_finite(mesh->colors, 4 * mesh->vertex_count);
    for (int set = 0; set < MESH_UV_SETS; set++) {
        require_finite(mesh->uvs[set], 2 * mesh->vertex_count);
    }
}

static bool load(ModelLibrary *library, Bytes input, const char *animation) {
    Object object = {.kind = OBJECT_MODEL,
                     .model = {.file = "model", .animation = animation, .animation_time = NAN}};
    Error error = {0};
    const Model *model =
        model_library_load(library, &object, 0.7, &(FileSource){open_input, &input}, &error);
    if (!model) {
        require_explained(&error);
        return false;
    }
    REQUIRE(model->part_count <= FUZZ_LIMITS.parts);
    for (size_t i = 0; i < model->part_count; i++) {
        check_mesh(model->parts[i].mesh);
    }
    return true;
}

// Inside a package, the ZIP's checksums would stop nearly every mutation.
static void read_3mf_part(Bytes input) {
    Arena arena = {0};
    Rig rig = {0};
    Error error = {0};
    Import import = {&FUZZ_LIMITS,
                     &(FileSource){open_input, &input},
                     "",
                     &rig,
                     &arena,
                     .seen = cache_create_index(),
                     .error = &error};
    if (!part_read(&import, &(File){.name = "part", .bytes = input})) {
        require_explained(&error);
    }
    cache_destroy(import.seen);
    arena_free(&import.scratch);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes input = {data, size};
    // FBX and Collada go to assimp, whose faults the sandbox is there to contain.
    if (memmem(data, size, "FBX", 3)) {
        Arena arena = {0};
        fbx_add_carrier(input, fbx_outline_read(input, &arena), &arena);
        arena_free(&arena);
    } else if (bytes_start_with(input, "<?xml")) {
        read_3mf_part(input);
    } else if (!memmem(data, size, "COLLADA", 7)) {
        ModelLibrary *library = model_library_create(1 << 26, &FUZZ_LIMITS);
        if (load(library, input, NULL)) {
            load(library, input, "0");
        }
        model_library_destroy(library);
    }
    return 0;
}
