#include "model/assimp/collada.h"

#include "model/assimp/load.h"
#include "model/assimp/scene.h"
#include "model/phong.h"

// XML allows space before an element's numbers, but assimp refuses it in a colour.
static Bytes without_space_after_tags(Bytes file, Arena *arena) {
    uint8_t *kept = arena_alloc_raw(arena, file.size, 1);
    size_t size = 0;
    for (size_t i = 0; i < file.size; i++) {
        if (file.data[i] > ' ' || !size || kept[size - 1] != '>') {
            kept[size++] = file.data[i];
        }
    }
    return (Bytes){kept, size};
}

// The first is that of the whole document.
static UpAxis read_up_axis(Bytes file) {
    static const char tag[] = "<up_axis>";
    const uint8_t *found = memmem(file.data, file.size, tag, strlen(tag));
    size_t start = found ? (size_t)(found - file.data) + strlen(tag) : file.size;
    Bytes value = {file.data + start, file.size - start};
    return bytes_start_with(value, "Z_UP")   ? UP_AXIS_Z
           : bytes_start_with(value, "X_UP") ? UP_AXIS_X
                                             : UP_AXIS_Y;
}

bool collada_read(Import *import, Bytes file) {
    file = without_space_after_tags(file, &import->scratch);
    import->rig->up_axis = read_up_axis(file);
    const struct aiScene *scene = assimp_load(import, file, "Collada", "model.dae");
    return scene &&
           assimp_read_scene(
               import, &(AssimpScene){scene, assimp_transform(&scene->mRootNode->mTransformation),
                                      .linear_colors = phong_is_from_blender(file)});
}
