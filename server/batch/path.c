#include "batch/path.h"

#include "scene/tables.h"

// clang-format off
#define AT(member) offsetof(KeyFrame, member)
#define BETWEEN .unset = "from the other keys"

static const Field ROWS[] = {
    {"time", &NUMBER_FIELD, AT(time), .unset = "evenly spaced over `frames`", NOT_NEGATIVE,
     .unit = "s", .help = "When the camera is there, counted from the first frame."},
    {"position", &VEC3_FIELD, AT(position), BETWEEN, .unit = "m", .synonyms = WORDS("eye"),
     .help = "Where the camera stands."},
    {"target", &VEC3_FIELD, AT(target), BETWEEN, .unit = "m", .synonyms = WORDS("look_at"),
     .help = "The point it looks at."},
    {"up", &VEC3_FIELD, AT(up), BETWEEN, .help = "The direction that is up in the picture."},
    {"fov", &NUMBER_FIELD, AT(fov), BETWEEN, RANGE(0.001, 179), .unit = "°",
     .help = "Vertical field of view."},
    {"height", &NUMBER_FIELD, AT(height), BETWEEN, POSITIVE, .unit = "m",
     .help = "How much an orthographic camera sees from top to bottom."},
    {"turn", &NUMBER_FIELD, AT(turn), BETWEEN, .unit = "°",
     .help = "How far the camera is carried around its target."},
    {"pose", &POSE_FIELD, AT(pose), .excludes = WORDS("position", "target", "up"),
     .help = "The camera-to-world matrix, in the axes that the scene's `pose_axes` names."},
};
// clang-format on

const Table KEY_FRAME_TABLE = {"key_frame", "Key frame", "The camera at one moment of a path.",
                               TABLE_OF(KeyFrame, ROWS)};

// One field over time, from the keys that give it. A number is the x of a vector.
typedef struct Knot {
    double time;
    Vec3 value;
    const Transform *pose;
} Knot;

typedef LIST_OF(Knot) Track;

struct CameraPath {
    Interpolation interpolation;
    Track tracks[COUNT_OF(ROWS)]; // the first, of time, is empty
};

static bool is_aimed(const KeyFrame *key) {
    return !isnan(key->position.x) || !isnan(key->target.x) || !isnan(key->up.x);
}

static bool check_key(const KeyFrames *keys, size_t index, bool poses, Error *error) {
    const KeyFrame *key = &keys->items[index];
    if (isnan(key->time) != isnan(keys->items[0].time)) {
        return FAIL(error, ERROR_INVALID, "give every key frame a \"time\", or none of them");
    }
    if (index && key->time <= key[-1].time) {
        return FAIL(error, ERROR_INVALID,
                    "key frames must be in order of time, but %.12g s follows %.12g s", key->time,
                    key[-1].time);
    }
    return !poses || !is_aimed(key) ||
           FAIL(error, ERROR_INVALID,
                "a path has either \"pose\", or \"position\", \"target\" and \"up\", not both");
}

bool path_settle(KeyFrames *keys, double duration, Error *error) {
    if (keys->count < 2) {
        return FAIL(error, ERROR_INVALID, "a path needs at least two key frames");
    }
    bool poses = false;
    for (size_t i = 0; i < keys->count; i++) {
        poses |= keys->items[i].pose != NULL;
    }
    for (size_t i = 0; i < keys->count; i++) {
        if (!check_key(keys, i, poses, error)) {
            error_locate(error, "/%zu", i);
            return false;
        }
    }
    if (!isnan(keys->items[0].time)) {
        return true;
    }
    for (size_t i = 0; i < keys->count; i++) {
        keys->items[i].time = duration * (double)i / (double)(keys->count - 1);
    }
    return duration >= 0 || FAIL(error, ERROR_INVALID,
                                 "give each key frame a \"time\", or the batch its \"frames\"");
}

static Knot knot_of(const KeyFrame *key, const Field *field) {
    const void *slot = (const char *)key + field->offset;
    if (field->type == &POSE_FIELD) {
        return (Knot){key->time, key->pose ? key->pose->origin : (Vec3){NAN, 0, 0}, key->pose};
    }
    return (Knot){key->time, .value = field->type == &VEC3_FIELD
                                          ? *(const Vec3 *)slot
                                          : (Vec3){*(const double *)slot, 0, 0}};
}

const CameraPath *path_create(const KeyFrames *keys, Interpolation interpolation, Arena *arena) {
    CameraPath *path = ARENA_NEW(arena, CameraPath, 1);
    path->interpolation = interpolation;
    for (size_t row = 1; row < COUNT_OF(ROWS); row++) {
        for (size_t i = 0; i < keys->count; i++) {
            Knot knot = knot_of(&keys->items[i], &ROWS[row]);
            if (!isnan(knot.value.x)) {
                *LIST_PUSH(arena, &path->tracks[row]) = knot;
            }
        }
    }
    return path;
}

static Vec3 secant(const Knot *from) {
    return vec3_scale(vec3_sub(from[1].value, from->value), 1 / (from[1].time - from->time));
}

// Fritsch and Butland's mean of two slopes, with which a cubic never overshoots its keys: a camera
// that comes down to a height and stays there does not dip into the ground.
static double monotone_slope(double before, double after, double weight) {
    return before * after > 0 ? 1 / (weight / before + (1 - weight) / after) : 0;
}

static Vec3 tangent(const Track *track, size_t index) {
    const Knot *knot = &track->items[index];
    if (index == 0 || index + 1 == track->count) {
        return secant(index ? knot - 1 : knot);
    }
    Vec3 before = secant(knot - 1), after = secant(knot);
    double weight = (1 + (knot[1].time - knot->time) / (knot[1].time - knot[-1].time)) / 3;
    return (Vec3){monotone_slope(before.x, after.x, weight),
                  monotone_slope(before.y, after.y, weight),
                  monotone_slope(before.z, after.z, weight)};
}

// The straight line, plus the Hermite cubic's departure from it.
static Vec3 value_between(const Track *track, size_t index, double t, Interpolation interpolation) {
    const Knot *from = &track->items[index];
    Vec3 value = vec3_add(from->value, vec3_scale(vec3_sub(from[1].value, from->value), t));
    if (interpolation == INTERPOLATION_LINEAR) {
        return value;
    }
    Vec3 leaving = vec3_scale(vec3_sub(tangent(track, index), secant(from)), 1 - t);
    Vec3 arriving = vec3_scale(vec3_sub(tangent(track, index + 1), secant(from)), t);
    return vec3_add(
        value, vec3_scale(vec3_sub(leaving, arriving), t * (1 - t) * (from[1].time - from->time)));
}

// Turns the share `t` of the shortest way, about one axis.
static Transform turn_between(const Transform *a, const Transform *b, double t) {
    Vec3 twice_sine =
        vec3_add(vec3_cross(a->x, b->x), vec3_add(vec3_cross(a->y, b->y), vec3_cross(a->z, b->z)));
    double cosine = (vec3_dot(a->x, b->x) + vec3_dot(a->y, b->y) + vec3_dot(a->z, b->z) - 1) / 2;
    Vec3 axis = twice_sine;
    if (cosine < 0 && vec3_length(twice_sine) < 1e-6) {
        // In a half turn, each vector and its image add up to one along the axis.
        const Vec3 sums[] = {vec3_add(a->x, b->x), vec3_add(a->y, b->y), vec3_add(a->z, b->z)};
        for (size_t i = 0; i < COUNT_OF(sums); i++) {
            axis = vec3_length(sums[i]) > vec3_length(axis) ? sums[i] : axis;
        }
    }
    axis = vec3_unit(axis);
    double angle = t * atan2(vec3_length(twice_sine) / 2, cosine);
    return (Transform){.x = vec3_rotate(a->x, axis, angle),
                       .y = vec3_rotate(a->y, axis, angle),
                       .z = vec3_rotate(a->z, axis, angle)};
}

// The last knot that is not after `time`, or the first.
static size_t knot_before(const Track *track, double time) {
    size_t low = 0, high = track->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(track->items[middle].time <= time ? &low : &high) = middle;
    }
    return low;
}

static json_t *sample(const CameraPath *path, size_t row, double time) {
    const Track *track = &path->tracks[row];
    size_t index = knot_before(track, time);
    const Knot *from = &track->items[index];
    bool moves = index + 1 < track->count && time > from->time;
    double t = moves ? (time - from->time) / (from[1].time - from->time) : 0;
    Vec3 v = moves ? value_between(track, index, t, path->interpolation) : from->value;
    if (!from->pose) {
        return ROWS[row].type == &VEC3_FIELD ? json_pack("[fff]", v.x, v.y, v.z) : json_real(v.x);
    }
    Transform m = moves ? turn_between(from->pose, from[1].pose, t) : *from->pose;
    m.origin = v;
    return matrix_to_json(&m);
}

json_t *path_camera(const CameraPath *path, double time) {
    json_t *camera = json_object();
    for (size_t row = 1; row < COUNT_OF(ROWS); row++) {
        if (path->tracks[row].count) {
            json_object_set_new(camera, ROWS[row].name, sample(path, row, time));
        }
    }
    return camera;
}
