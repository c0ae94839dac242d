#include "model/assimp/material.h"

#include <assimp/material.h>
#include <stdlib.h>
#include <strings.h>

#include "assets/path.h"

typedef struct Reading {
    Import *import;
    const struct aiScene *scene;
    const struct aiMaterial *source;
} Reading;

static double number(const struct aiMaterial *source, const char *key, unsigned type,
                     unsigned index) {
    float value = NAN;
    aiGetMaterialFloatArray(source, key, type, index, &value, NULL);
    return value;
}

static Color color(const struct aiMaterial *source, const char *key, unsigned type,
                   unsigned index) {
    struct aiColor4D value;
    bool found = aiGetMaterialColor(source, key, type, index, &value) == aiReturn_SUCCESS;
    return found ? (Color){value.r, value.g, value.b} : (Color){NAN, NAN, NAN};
}

// An embedded image goes by its index after an asterisk, or by the path that it once had.
static const File *find_image(const Reading *reading, const char *name) {
    Arena *scratch = &reading->import->scratch;
    const char *path = path_tidy(name, scratch);
    const struct aiTexture *best = NULL;
    for (size_t t = 0; t < reading->scene->mNumTextures; t++) {
        const struct aiTexture *texture = reading->scene->mTextures[t];
        const char *own = path_tidy(texture->mFilename.data, scratch);
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == t : strcmp(own, path) == 0) {
            best = texture;
            break;
        }
        best = strcasecmp(path_name(own), path_name(path)) == 0 ? texture : best;
    }
    if (!best || best->mHeight) {
        return import_texture(reading->import, name, "");
    }
    return import_image(reading->import, path_name(path_tidy(best->mFilename.data, scratch)),
                        (Bytes){(const uint8_t *)best->pcData, best->mWidth});
}

// Of the first of two kinds that the material has.
static TextureUse texture(const Reading *reading, enum aiTextureType type,
                          enum aiTextureType second) {
    type = aiGetMaterialTextureCount(reading->source, type) ? type : second;
    struct aiString name;
    if (aiGetMaterialString(reading->source, AI_MATKEY_TEXTURE(type, 0), &name) !=
            aiReturn_SUCCESS ||
        !name.length) {
        return (TextureUse){0};
    }
    float moved[] = {0, 0, 1, 1}; // offset and scale, as an aiUVTransform begins
    aiGetMaterialFloatArray(reading->source, AI_MATKEY_UVTRANSFORM(type, 0), moved, &(unsigned){4});
    TextureUse use = phong_texture(find_image(reading, name.data), (double[]){moved[2], moved[3]},
                                   (double[]){moved[0], moved[1]});
    double uv_set = number(reading->source, AI_MATKEY_UVWSRC(type, 0));
    use.uv_set = uv_set > 0 && uv_set < MESH_UV_SETS ? (int)uv_set : 0;
    return use;
}

PhongMaterial assimp_material(Import *import, const struct aiScene *scene,
                              const struct aiMaterial *source) {
    const Reading reading = {import, scene, source};
    PhongMaterial material = phong_material_unset();
    Color base = color(source, AI_MATKEY_BASE_COLOR);
    material.diffuse = isnan(base.r) ? color(source, AI_MATKEY_COLOR_DIFFUSE) : base;
    material.specular = color(source, AI_MATKEY_COLOR_SPECULAR);
    material.emissive = color(source, AI_MATKEY_COLOR_EMISSIVE);
    material.shininess = number(source, AI_MATKEY_SHININESS);
    material.metallic = number(source, AI_MATKEY_METALLIC_FACTOR);
    // assimp also makes up a roughness for Phong materials, which have no metallic factor.
    material.roughness =
        isnan(material.metallic) ? NAN : number(source, AI_MATKEY_ROUGHNESS_FACTOR);
    // Exporters disagree on which way transparency runs, and nobody means an invisible model.
    double opacity = number(source, AI_MATKEY_OPACITY);
    double transparency = number(source, AI_MATKEY_TRANSPARENCYFACTOR);
    if ((isnan(opacity) || opacity == 1) && transparency > 0 && transparency < 1) {
        opacity = 1 - transparency;
    }
    material.opacity = opacity > 0 ? opacity : 1;
    TextureUse *maps = material.textures;
    maps[SLOT_COLOR] = texture(&reading, aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE);
    maps[SLOT_NORMAL] = texture(&reading, aiTextureType_NORMAL_CAMERA, aiTextureType_NORMALS);
    maps[SLOT_EMISSIVE] = texture(&reading, aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE);
    maps[SLOT_OCCLUSION] = texture(&reading, aiTextureType_AMBIENT_OCCLUSION, aiTextureType_NONE);
    maps[SLOT_METALLIC] = texture(&reading, aiTextureType_METALNESS, aiTextureType_NONE);
    maps[SLOT_OPACITY] = texture(&reading, aiTextureType_OPACITY, aiTextureType_NONE);
    maps[SLOT_METALLIC_ROUGHNESS] =
        texture(&reading, aiTextureType_DIFFUSE_ROUGHNESS, aiTextureType_NONE);
    material.bump = texture(&reading, aiTextureType_HEIGHT, aiTextureType_NONE);
    return material;
}
