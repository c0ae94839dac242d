#include "dataset/labels.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "assets/path.h"
#include "base/memory.h"
#include "dataset/camera_files.h"
#include "dataset/json.h"
#include "files/local.h"

bool labels_are_coco(const char *source) {
    return path_has_extension(source, "json");
}

static const json_t *coco_annotations(const Labels *labels, const json_t *image, Arena *arena) {
    return json_object_get(labels->annotations, json_line(json_object_get(image, "id"), arena));
}

// COCO names a photo by some end of its path; the longest wins.
static const json_t *coco_image(const Labels *labels, const Pair *pair, Arena *arena) {
    const char *end = listing_absolute(labels->listing, pair->photo, arena);
    const json_t *image = NULL;
    for (; end && !image; end = strchr(end + 1, '/')) {
        image = json_object_get(labels->images, end + 1);
    }
    return image;
}

static bool open_coco(const char *path, Arena *arena, Labels *labels, Error *error) {
    Limits limits = LIMITS_DEFAULT;
    limits.json_bytes = INT32_MAX;
    labels->coco = json_read_file(path, &limits, arena, error);
    if (!labels->coco) {
        return false;
    }
    json_t *images = arena_json(arena, json_object());
    json_t *annotations = arena_json(arena, json_object());
    const json_t *list = json_object_get(labels->coco, "images");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *image = json_array_get(list, i);
        const char *name = json_string_value(json_object_get(image, "file_name"));
        if (!name || !json_object_get(image, "id")) {
            return FAIL(error, ERROR_INVALID, "%s: image %zu lacks its id or file_name", path, i);
        }
        char *key = arena_printf(arena, "%s", name);
        for (char *slash = strchr(key, '\\'); slash; slash = strchr(slash, '\\')) {
            *slash = '/';
        }
        json_object_set(images, key + strspn(key, "./"), image);
        json_object_set_new(annotations, json_line(json_object_get(image, "id"), arena),
                            json_array());
    }
    list = json_object_get(labels->coco, "annotations");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *annotation = json_array_get(list, i);
        const json_t *id = json_object_get(annotation, "image_id");
        if (id) {
            json_array_append(json_object_get(annotations, json_line(id, arena)), annotation);
        }
    }
    labels->images = images;
    labels->annotations = annotations;
    return true;
}

static const char *kitti_file(const Labels *labels, const Pair *pair, Arena *arena) {
    if (!labels->folder) {
        return pair->labels ? pair->labels->path : NULL;
    }
    const char *name = path_without_extension(pair->photo->relative, arena);
    for (; name; name = strchr(name, '/') ? strchr(name, '/') + 1 : NULL) {
        const char *path = arena_printf(arena, "%s/%s.txt", labels->folder, name);
        if (access(path, F_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

bool labels_open(const char *source, double threshold, const Listing *listing, const Pairs *pairs,
                 Arena *arena, Labels *labels, Error *error) {
    *labels = (Labels){.listing = listing, .threshold = threshold};
    if (!labels_are_coco(source)) {
        labels->folder = strcmp(source, "kitti") == 0 ? NULL : source;
    } else if (!open_coco(source, arena, labels, error)) {
        return false;
    }
    bool found = false;
    for (size_t i = 0; !found && i < pairs->count; i++) {
        Arena scratch = {0};
        found = labels->coco ? coco_image(labels, &pairs->items[i], &scratch) != NULL
                             : kitti_file(labels, &pairs->items[i], &scratch) != NULL;
        arena_free(&scratch);
    }
    return found || FAIL(error, ERROR_INVALID,
                         "--labels %s has labels for none of the photos; it takes kitti, a folder "
                         "of KITTI's label files, or a COCO file",
                         source);
}

static void read_coco(const json_t *annotations, json_t *objects) {
    for (size_t i = 0; i < json_array_size(annotations); i++) {
        const json_t *annotation = json_array_get(annotations, i);
        double b[4];
        bool boxed = json_numbers(json_object_get(annotation, "bbox"), b, 4) == 4;
        json_array_append_new(
            objects,
            json_pack("{sO*sO*so*}", "id", json_object_get(annotation, "id"), "category_id",
                      json_object_get(annotation, "category_id"), "box",
                      boxed ? json_pack("[ffff]", b[0], b[1], b[0] + b[2], b[1] + b[3]) : NULL));
    }
}

// The type, truncation, occlusion, angle and box; in the tracking set after a frame and a track.
static bool read_kitti_line(const char *line, long frame, json_t *objects) {
    double lead[2];
    bool tracked = isdigit((unsigned char)line[0]) && text_numbers(line, lead, 2) == 2;
    const char *type = line;
    for (int i = 0; i < 2 * tracked; i++) {
        type += strcspn(type, " \t");
        type += strspn(type, " \t");
    }
    size_t length = strcspn(type, " \t");
    double n[7];
    if (text_numbers(type + length, n, COUNT_OF(n)) != COUNT_OF(n)) {
        return false;
    }
    return (tracked && lead[0] != (double)frame) ||
           json_array_append_new(objects,
                                 json_pack("{ss%so*s[ffff]ss}", "type", type, length, "track",
                                           tracked ? json_integer((json_int_t)lead[1]) : NULL,
                                           "box", n[3], n[4], n[5], n[6], "line", line)) == 0;
}

static bool read_kitti(const char *path, const Pair *pair, Arena *arena, json_t *objects,
                       Error *error) {
    Bytes text;
    if (!local_read(path, arena, &text, error)) {
        return false;
    }
    long frame = strtol(path_name(pair->photo->path), NULL, 10);
    char *rest = (char *)bytes_without_bom(text).data;
    for (size_t number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        line[strcspn(line, "\r")] = '\0';
        line += strspn(line, " \t");
        if (line[0] && !read_kitti_line(line, frame, objects)) {
            return FAIL(error, ERROR_INVALID, "line %zu of %s is not a KITTI label", number, path);
        }
    }
    return true;
}

bool labels_read(const Labels *labels, const Pair *pair, Arena *arena, json_t **objects,
                 Error *error) {
    const json_t *image = labels->coco ? coco_image(labels, pair, arena) : NULL;
    const char *path = labels->coco ? NULL : kitti_file(labels, pair, arena);
    *objects = image || path ? arena_json(arena, json_array()) : NULL;
    if (image) {
        read_coco(coco_annotations(labels, image, arena), *objects);
    }
    return !path || read_kitti(path, pair, arena, *objects, error);
}

// The renderer's own NPY: float32 in the machine's order, H×W or H×W×3.
typedef struct Plane {
    const uint8_t *values;
    size_t width, height, channels;
} Plane;

static Plane plane_of(Bytes npy) {
    const uint8_t *end = memchr(npy.data + 10, '\n', npy.size - 10);
    double shape[3] = {0, 0, 1};
    text_numbers((const char *)memchr(npy.data + 10, '(', npy.size - 10) + 1, shape, 3);
    return (Plane){end + 1, (size_t)shape[1], (size_t)shape[0], (size_t)shape[2]};
}

static int by_value(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

typedef struct Box {
    double sides[4]; // left, top, right, bottom
} Box;

typedef LIST_OF(Box) Boxes;

static bool read_box(const json_t *object, Box *box) {
    return json_numbers(json_object_get(object, "box"), box->sides, 4) == 4;
}

static bool is_ignored_region(const json_t *object) {
    const char *type = json_string_value(json_object_get(object, "type"));
    return type && strcmp(type, "DontCare") == 0;
}

// Of two things that stand on the ground, the nearer reaches lower in the picture.
static bool may_hide(const Box *front, const Box *back) {
    const double *a = front->sides, *b = back->sides;
    return a[3] > b[3] && a[0] < b[2] && b[0] < a[2] && a[1] < b[3];
}

static Boxes boxes_before(const json_t *objects, const Box *box, Arena *arena) {
    Boxes before = {0};
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        Box other;
        if (read_box(object, &other) && may_hide(&other, box) && !is_ignored_region(object)) {
            *LIST_PUSH(arena, &before) = other;
        }
    }
    return before;
}

static bool is_covered(const Boxes *boxes, double x, double y) {
    for (size_t i = 0; i < boxes->count; i++) {
        const double *sides = boxes->items[i].sides;
        if (x > sides[0] && x < sides[2] && y > sides[1] && y < sides[3]) {
            return true;
        }
    }
    return false;
}

typedef struct Values {
    float *items;
    size_t count, area; // the area counts covered pixels too, and is at least 1
} Values;

// The values in a box from whose sides the share `margin` is cut, outside the boxes `before` it.
static Values gather(const Plane *plane, const Box *box, double margin, const Boxes *before,
                     Arena *arena) {
    size_t first[2];
    size_t last[2];
    for (size_t axis = 0; axis < 2; axis++) {
        double limit = (double)(axis ? plane->height : plane->width);
        double low = clamp(box->sides[axis], 0, limit);
        double high = clamp(box->sides[axis + 2], low, limit);
        double cut = margin * (high - low);
        first[axis] = (size_t)clamp(floor(low + cut), 0, limit - 1);
        last[axis] = (size_t)clamp(ceil(high - cut) - 1, (double)first[axis], limit - 1);
    }
    size_t area = (last[0] - first[0] + 1) * (last[1] - first[1] + 1);
    Values values = {arena_alloc_raw(arena, area, sizeof(float)), 0, area};
    for (size_t y = first[1]; y <= last[1]; y++) {
        for (size_t x = first[0]; x <= last[0]; x++) {
            size_t green = (y * plane->width + x) * plane->channels + plane->channels / 2;
            memcpy(values.items + values.count, plane->values + green * sizeof(float),
                   sizeof(float));
            values.count += !is_covered(before, (double)x + 0.5, (double)y + 0.5);
        }
    }
    return values;
}

// A box's corners show what lies behind the object, so its middle speaks for it. Where that is
// hidden, more and more of the box is taken.
static Values visible_middle(const Plane *plane, const Box *box, const Boxes *before,
                             Arena *arena) {
    static const double margins[] = {0.25, 0.1, 0};
    for (size_t i = 0; i < COUNT_OF(margins); i++) {
        Values values = gather(plane, box, margins[i], before, arena);
        if (20 * values.count >= values.area) {
            return values;
        }
    }
    return gather(plane, box, margins[0], &(Boxes){0}, arena);
}

static double measure_box(const Plane *plane, const json_t *objects, const Box *box,
                          json_t *object) {
    Arena arena = {0};
    Values values = gather(plane, box, 0, &(Boxes){0}, &arena);
    double sum = 0;
    for (size_t i = 0; i < values.count; i++) {
        sum += values.items[i];
    }
    json_object_set_new(object, "mean_transmittance", json_real(sum / (double)values.count));
    Boxes before = boxes_before(objects, box, &arena);
    values = visible_middle(plane, box, &before, &arena);
    qsort(values.items, values.count, sizeof(float), by_value);
    double median = values.items[values.count / 2];
    json_object_set_new(object, "transmittance", json_real(median));
    arena_free(&arena);
    return median;
}

void labels_measure(const Labels *labels, json_t *objects, Bytes transmittance) {
    Plane plane = plane_of(transmittance);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        json_t *object = json_array_get(objects, i);
        Box box;
        bool swallowed = read_box(object, &box) &&
                         measure_box(&plane, objects, &box, object) < labels->threshold;
        json_object_set_new(object, "kept", json_boolean(!swallowed || is_ignored_region(object)));
    }
}

Bytes labels_as_kitti(const json_t *objects, Arena *arena) {
    LIST_OF(uint8_t) text = {0};
    LIST_RESERVE(arena, &text, 1);
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *object = json_array_get(objects, i);
        const json_t *line = json_object_get(object, "line");
        if (json_is_true(json_object_get(object, "kept"))) {
            size_t start = text.count;
            LIST_RESIZE(arena, &text, start + json_string_length(line));
            memcpy(text.items + start, json_string_value(line), json_string_length(line));
            *LIST_PUSH(arena, &text) = '\n';
        }
    }
    return (Bytes){text.items, text.count};
}

json_t *labels_begin_coco(const Labels *labels) {
    json_t *document = json_copy((json_t *)labels->coco);
    json_object_set_new(document, "images", json_array());
    json_object_set_new(document, "annotations", json_array());
    return document;
}

void labels_add_to_coco(const Labels *labels, const Pair *pair, const json_t *objects,
                        const char *file_name, json_t *document) {
    Arena arena = {0};
    json_t *image = json_copy((json_t *)coco_image(labels, pair, &arena));
    const json_t *annotations = image ? coco_annotations(labels, image, &arena) : NULL;
    if (image) {
        json_object_set_new(image, "file_name", json_printable(file_name));
        json_array_append_new(json_object_get(document, "images"), image);
    }
    for (size_t i = 0; i < json_array_size(annotations); i++) {
        const json_t *object = json_array_get(objects, i);
        if (json_is_true(json_object_get(object, "kept"))) {
            json_t *annotation = json_copy(json_array_get(annotations, i));
            json_object_set(annotation, "transmittance", json_object_get(object, "transmittance"));
            json_array_append_new(json_object_get(document, "annotations"), annotation);
        }
    }
    arena_free(&arena);
}
