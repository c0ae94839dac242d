#include "world/world.h"

#include "world/scatter.h"
#include "world/shapes.h"

typedef struct Builder {
    const Scene *scene;
    const WorldSources *sources;
    Arena *arena;
    World *world;
    Warnings *warnings;
    LIST_OF(Ground) grounds;
    LIST_OF(const Model *) models;
    size_t triangles;
    bool warned_of_uvs;
} Builder;

// What an object takes from the groups around it.
typedef struct Inherited {
    Transform to_world; // of the first copy
    const Material *material;
    bool fog, cast_shadow;
    size_t number; // of the ObjectCopy that it is part of; 0: none yet
} Inherited;

// An object's instances, lights and copies are those from here to the ends of the world's lists.
// They are in the space of its parent until that has been placed.
typedef struct Mark {
    size_t instance, light, copy;
} Mark;

static Light moved_light(Light light, const Transform *by) {
    light.position = transform_point(by, light.position);
    light.direction = transform_direction(by, light.direction);
    return light;
}

static bool check_counts(const Builder *builder, double instances, double lights, Error *error) {
    if (instances > (double)builder->sources->limits->parts) {
        return FAIL(error, ERROR_INVALID, "the scene would have %.0f parts, and the limit is %zu",
                    instances, builder->sources->limits->parts);
    }
    if (lights + (double)builder->scene->lights.count > MAX_LIGHTS) {
        return FAIL(error, ERROR_INVALID,
                    "with its models' lights the scene would have more than %d; turn off "
                    "model_lights",
                    MAX_LIGHTS);
    }
    return true;
}

// Groups can add any number of copies to each part.
static bool number_copies(Builder *builder, Mark mark, size_t count, Error *error) {
    enum { COPIES_PER_PART = 4 };
    World *world = builder->world;
    size_t each = world->copies.count - mark.copy;
    size_t limit = COPIES_PER_PART * builder->sources->limits->parts;
    if ((double)mark.copy + (double)each * (double)count > (double)limit) {
        return FAIL(error, ERROR_INVALID,
                    "the scene would have more than %zu copies of objects and named groups", limit);
    }
    LIST_RESIZE(builder->arena, &world->copies, mark.copy + each * count);
    for (size_t i = mark.copy + each; i < world->copies.count; i++) {
        world->copies.items[i] = world->copies.items[i - each];
    }
    return true;
}

// Puts the copies in place of what follows the mark.
static bool replicate(Builder *builder, Mark mark, const Copy *copies, size_t count, Error *error) {
    World *world = builder->world;
    size_t instances = world->instances.count - mark.instance,
           lights = world->lights.count - mark.light;
    size_t numbers = world->copies.count - mark.copy;
    if (!check_counts(builder, (double)mark.instance + (double)instances * (double)count,
                      (double)mark.light + (double)lights * (double)count, error) ||
        !number_copies(builder, mark, count, error)) {
        return false;
    }
    LIST_RESIZE(builder->arena, &world->instances, mark.instance + instances * count);
    LIST_RESIZE(builder->arena, &world->lights, mark.light + lights * count);
    // The originals become the first copy, so that one is made last.
    for (size_t copy = count; copy-- > 0;) {
        const Transform *by = &copies[copy].transform;
        for (size_t i = mark.instance; i < mark.instance + instances; i++) {
            Instance instance = world->instances.items[i];
            instance.transform = transform_compose(by, &instance.transform);
            instance.tint *= copies[copy].tint;
            instance.number += copy * numbers;
            world->instances.items[i + copy * instances] = instance;
        }
        for (size_t i = mark.light; i < mark.light + lights; i++) {
            world->lights.items[i + copy * lights] = moved_light(world->lights.items[i], by);
        }
    }
    return true;
}

static bool make_instances(Builder *builder, Mark mark, const Instances *instances, Error *error) {
    Copy *copies = ARENA_NEW(builder->arena, Copy, instances->count);
    for (size_t i = 0; i < instances->count; i++) {
        copies[i] = (Copy){transform_of(&instances->items[i]), 1};
    }
    return replicate(builder, mark, copies, instances->count, error);
}

static bool make_scatter(Builder *builder, Mark mark, const Scatter *scatter,
                         const Transform *parent, Error *error) {
    const Ground *ground = NULL;
    for (size_t i = 0; scatter->on && i < builder->grounds.count; i++) {
        if (strcmp(builder->grounds.items[i].name, scatter->on) == 0) {
            ground = &builder->grounds.items[i];
        }
    }
    if (scatter->on && !ground) {
        return FAIL(error, ERROR_INVALID, "no earlier terrain is named \"%s\"", scatter->on);
    }
    Copy *copies = ARENA_NEW(builder->arena, Copy, (size_t)scatter->count);
    return scatter_copies(scatter, ground, parent, copies, error) &&
           replicate(builder, mark, copies, (size_t)scatter->count, error);
}

static bool add_instance(Builder *builder, const Object *object, const Inherited *inherited,
                         const Part *part, Error *error) {
    World *world = builder->world;
    DrawMaterial *material = LIST_PUSH(builder->arena, &world->materials);
    *material = (DrawMaterial){.mesh = part->mesh,
                               .shape = object->shape,
                               .tube = object->shape == SHAPE_TORUS ? object->tube : 0,
                               .clear_of_fog = !inherited->fog,
                               .casts_shadow = inherited->cast_shadow,
                               .id = world->object_count};
    if (!material_resolve(material, inherited->material, part->surface, &builder->sources->textures,
                          builder->arena, error)) {
        error_locate(error, "/material");
        return false;
    }
    bool textured = inherited->material->texture || inherited->material->normal_texture;
    if (textured && material->mesh && !material->mesh->uvs[0] && !builder->warned_of_uvs) {
        builder->warned_of_uvs = true;
        *LIST_PUSH(builder->arena, builder->warnings) = arena_printf(
            builder->arena,
            "object %u has a texture but no texture coordinates, so it shows one texel",
            material->id);
    }
    world->key = material_key(world->key, material);
    world->lobes |= material->lobes;
    world->any_refracting |= material_refracts(material);
    world->any_clear_of_fog |= material->clear_of_fog;
    *LIST_PUSH(builder->arena, &world->instances) =
        (Instance){.transform = part->transform,
                   .material = world->materials.count - 1,
                   .tint = 1,
                   .number = inherited->number};
    return true;
}

// Counts a model against the limits and passes on its warnings, once however often it is used.
static bool admit_model(Builder *builder, const Model *model, Error *error) {
    enum { RECENT = 256 }; // more than real scenes alternate between, and keeps this linear
    size_t count = builder->models.count;
    for (size_t i = count > RECENT ? count - RECENT : 0; i < count; i++) {
        if (builder->models.items[i] == model) {
            return true;
        }
    }
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the list holds pointers
    *LIST_PUSH(builder->arena, &builder->models) = model;
    for (size_t i = 0; i < model->warnings.count; i++) {
        *LIST_PUSH(builder->arena, builder->warnings) =
            arena_printf(builder->arena, "%s", model->warnings.items[i]);
    }
    builder->triangles += model->triangle_count;
    return builder->triangles <= builder->sources->limits->triangles ||
           FAIL(error, ERROR_INVALID,
                "the scene's meshes have more than the limit of %zu triangles",
                builder->sources->limits->triangles);
}

static bool add_model(Builder *builder, const Object *object, const Inherited *inherited,
                      Error *error) {
    World *world = builder->world;
    Object dressed = *object;
    dressed.material = *inherited->material;
    const Model *model =
        model_library_load(builder->sources->models, &dressed, builder->scene->time,
                           builder->sources->textures.files, error);
    if (!model || !admit_model(builder, model, error)) {
        return false;
    }
    for (size_t i = 0; i < model->part_count; i++) {
        if (!add_instance(builder, object, inherited, &model->parts[i], error)) {
            return false;
        }
    }
    for (size_t i = 0; object->model.model_lights && i < model->light_count; i++) {
        *LIST_PUSH(builder->arena, &world->lights) = model->lights[i];
    }
    for (size_t i = 0; i < model->camera_count; i++) {
        ModelCamera placed = model->cameras[i];
        placed.camera.position = transform_point(&inherited->to_world, placed.camera.position);
        placed.camera.target = transform_point(&inherited->to_world, placed.camera.target);
        placed.camera.up = transform_direction(&inherited->to_world, placed.camera.up);
        double scale = cbrt(fabs(transform_determinant(&inherited->to_world)));
        placed.camera.height *= scale;
        placed.camera.near *= scale;
        placed.camera.far *= scale;
        *LIST_PUSH(builder->arena, &world->cameras) = placed;
    }
    if (object->kind == OBJECT_TERRAIN && object->name) {
        *LIST_PUSH(builder->arena, &builder->grounds) =
            (Ground){object->name, model->parts[0].mesh, inherited->to_world};
    }
    return true;
}

static bool add_objects(Builder *builder, const Objects *objects, const Inherited *inherited,
                        const char *field, Error *error);

static bool add_content(Builder *builder, const Object *object, const Inherited *inherited,
                        Error *error) {
    switch (object->kind) {
    case OBJECT_SHAPE:
        return add_instance(builder, object, inherited, &(Part){.transform = TRANSFORM_IDENTITY},
                            error);
    case OBJECT_GROUP:
        return add_objects(builder, &object->children, inherited, "children", error);
    default:
        return add_model(builder, object, inherited, error);
    }
}

// Gives the number that the object's parts get.
static size_t begin_copy(const Builder *builder, const Object *object, size_t enclosing) {
    World *world = builder->world;
    bool is_labelled = object->name || object->instances.items || object->scatter;
    if (!is_labelled && (enclosing || object->kind == OBJECT_GROUP)) {
        return enclosing;
    }
    *LIST_PUSH(builder->arena, &world->copies) =
        (ObjectCopy){object->name, world->object_count, .is_labelled = is_labelled};
    return world->copies.count;
}

static bool add_object(Builder *builder, const Object *object, const Inherited *parent,
                       Error *error) {
    World *world = builder->world;
    Mark mark = {world->instances.count, world->lights.count, world->copies.count};
    world->object_count++;
    if (object->name) {
        *LIST_PUSH(builder->arena, &world->names) =
            (NamedObject){object->name, world->object_count};
    }
    Copy placed = {transform_of(&object->placement), 1};
    Material material =
        parent->material ? material_inherit(&object->material, parent->material) : object->material;
    Inherited inherited = {transform_compose(&parent->to_world, &placed.transform), &material,
                           parent->fog && object->fog, parent->cast_shadow && object->cast_shadow,
                           begin_copy(builder, object, parent->number)};
    if (!add_content(builder, object, &inherited, error) ||
        !replicate(builder, mark, &placed, 1, error)) {
        return false;
    }
    if (inherited.number > mark.copy) {
        world->copies.items[mark.copy].descendants =
            (uint32_t)(world->copies.count - mark.copy - 1);
    }
    if (object->instances.items && !make_instances(builder, mark, &object->instances, error)) {
        error_locate(error, "/instances");
        return false;
    }
    if (object->scatter &&
        !make_scatter(builder, mark, object->scatter, &parent->to_world, error)) {
        error_locate(error, "/scatter");
        return false;
    }
    return true;
}

static bool add_objects(Builder *builder, const Objects *objects, const Inherited *inherited,
                        const char *field, Error *error) {
    for (size_t i = 0; i < objects->count; i++) {
        if (!add_object(builder, &objects->items[i], inherited, error)) {
            error_locate(error, "/%s/%zu", field, i);
            return false;
        }
    }
    return true;
}

bool world_build(const Scene *scene, const WorldSources *sources, Arena *arena, World *world,
                 Warnings *warnings, Error *error) {
    *world = (World){.bounds = BOUNDS_EMPTY};
    Builder builder = {
        .scene = scene, .sources = sources, .arena = arena, .world = world, .warnings = warnings};
    Inherited root = {.to_world = TRANSFORM_IDENTITY, .fog = true, .cast_shadow = true};
    if (!add_objects(&builder, &scene->objects, &root, "objects", error)) {
        return false;
    }
    for (size_t i = 0; i < world->instances.count; i++) {
        Instance *instance = &world->instances.items[i];
        const DrawMaterial *material = &world->materials.items[instance->material];
        instance->bounds = material->mesh
                               ? bounds_transform(&material->mesh->bounds, &instance->transform)
                               : shape_bounds(material->shape, &instance->transform);
        world->bounds = bounds_join(world->bounds, instance->bounds);
    }
    world->key =
        hash_more(world->key, world->instances.items, world->instances.count * sizeof(Instance));
    if (world->instances.count && !(vec3_length(bounds_size(&world->bounds)) < LARGEST_WORLD)) {
        error_set(error, ERROR_INVALID, "the objects span more than the limit of %g metres",
                  LARGEST_WORLD);
        error_locate(error, "/objects");
        return false;
    }
    return true;
}
