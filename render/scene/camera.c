#include "field/messages.h"
#include "scene/tables.h"

// Poses are often printed with three or four decimals.
static const double POSE_TOLERANCE = 0.005;

json_t *matrix_to_json(const Transform *t) {
    return json_pack("[[ffff][ffff][ffff]]", t->x.x, t->y.x, t->z.x, t->origin.x, t->x.y, t->y.y,
                     t->z.y, t->origin.y, t->x.z, t->y.z, t->z.z, t->origin.z);
}

bool matrix_read(Reader *reader, const Field *field, const json_t *json, double *matrix) {
    size_t count = json_array_size(json);
    if (count == 12 || count == 16) {
        return numbers_read(reader, field, json, count, matrix);
    }
    if (count != 3 && count != 4) {
        return REFUSE_VALUE(reader, field->name, "a matrix of 3 or 4 rows of 4 numbers", json);
    }
    for (size_t row = 0; row < count; row++) {
        if (!numbers_read(reader, field, json_array_get(json, row), 4, matrix + 4 * row)) {
            error_locate(reader->error, "/%zu", row);
            return false;
        }
    }
    return true;
}

static bool is_rigid(const Transform *pose) {
    const Vec3 axes[] = {pose->x, pose->y, pose->z};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        if (fabs(vec3_length(axes[i]) - 1) > POSE_TOLERANCE ||
            fabs(vec3_dot(axes[i], axes[(i + 1) % COUNT_OF(axes)])) > POSE_TOLERANCE) {
            return false;
        }
    }
    return true;
}

static bool pose_read(Reader *reader, const Field *field, const json_t *json, void *slot) {
    double m[16] = {[15] = 1};
    if (!matrix_read(reader, field, json, m)) {
        return false;
    }
    if (fabs(m[12]) + fabs(m[13]) + fabs(m[14]) + fabs(m[15] - 1) > POSE_TOLERANCE) {
        return REFUSE(reader, "the last row of \"pose\" must be 0, 0, 0, 1; if the position is "
                              "there, transpose the matrix");
    }
    Transform pose = {
        {m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}, {m[3], m[7], m[11]}};
    if (!is_rigid(&pose)) {
        return REFUSE(reader, "\"pose\" must only turn and move: its first three columns must have "
                              "length 1 and be at right angles");
    }
    if (transform_determinant(&pose) < 0) {
        return REFUSE(reader, "\"pose\" mirrors the scene; negate one of its first three columns");
    }
    // Takes out the rounding of the printed numbers.
    pose.z = vec3_unit(pose.z);
    pose.x = vec3_unit(vec3_cross(pose.y, pose.z));
    pose.y = vec3_cross(pose.z, pose.x);
    *(const Transform **)slot = arena_copy(reader->arena, &pose, sizeof pose);
    return true;
}

json_t *matrix_describe(const Field *field, UNUSED json_t *definitions) {
    return json_pack("{s[{ss so si si} o]}", "anyOf", "type", "array", "items",
                     numbers_describe(field, 4, 4), "minItems", 3, "maxItems", 4,
                     numbers_describe(field, 12, 16));
}

Span matrix_span(UNUSED const Field *field, UNUSED const void *slot) {
    return (Span){.count = 1, .size = sizeof(Transform)};
}

const FieldType POSE_FIELD = {"matrix", pose_read, .describe = matrix_describe,
                              .span = matrix_span};

static void infer_intrinsics(UNUSED const json_t *json, void *value) {
    Intrinsics *intrinsics = value;
    intrinsics->fy = isnan(intrinsics->fy) ? intrinsics->fx : intrinsics->fy;
}

// clang-format off
static const Field INTRINSICS_ROWS[] = {
    {"fx", &NUMBER_FIELD, offsetof(Intrinsics, fx), .required = true, POSITIVE, .unit = "px",
     .help = "Focal length along a row."},
    {"fy", &NUMBER_FIELD, offsetof(Intrinsics, fy), .unset = "as `fx`", POSITIVE, .unit = "px",
     .help = "Focal length along a column."},
    {"cx", &NUMBER_FIELD, offsetof(Intrinsics, cx), .required = true, .unit = "px",
     .help = "Column of the principal point; the middle is (width − 1) / 2."},
    {"cy", &NUMBER_FIELD, offsetof(Intrinsics, cy), .required = true, .unit = "px",
     .help = "Row of the principal point; the middle is (height − 1) / 2."},
};

static const Table INTRINSICS_TABLE = {
    "intrinsics", "Intrinsics", "A pinhole camera as in OpenCV: pixel centres are whole numbers.",
    TABLE_OF(Intrinsics, INTRINSICS_ROWS), .infer = infer_intrinsics};

#define AT(member) offsetof(Camera, member)
#define PERSPECTIVE WHEN("projection", BIT(PROJECTION_PERSPECTIVE))

static const Field CAMERA_ROWS[] = {
    {"position", &VEC3_FIELD, AT(position), .unset = "far enough to see the whole scene",
     .unit = "m", .help = "Where the camera stands.", .synonyms = WORDS("eye", "location")},
    {"target", &VEC3_FIELD, AT(target), .unset = "the middle of the scene", .unit = "m",
     .help = "The point it looks at.", .synonyms = WORDS("look_at", "center")},
    {"up", &VEC3_FIELD, AT(up), .initial = {0, 1, 0}, .advanced = true,
     .help = "The direction that is up in the picture."},
    {"projection", &KEYWORD_FIELD, AT(projection), .keywords = WORDS("perspective", "orthographic"),
     .help = "An orthographic camera's rays are parallel, and start on the plane through "
             "`position`.", .synonyms = WORDS("type")},
    {"fov", &NUMBER_FIELD, AT(fov), .initial = {45}, RANGE(0.001, 179), .unit = "°",
     SLIDER(10, 120), .title = "Field of view", .help = "Vertical field of view.",
     .when = {"projection", BIT(PROJECTION_PERSPECTIVE), BIT(PROJECTION_ORTHOGRAPHIC)}},
    {"height", &NUMBER_FIELD, AT(height), .unset = "the whole scene", POSITIVE, .unit = "m",
     LOG_SLIDER(0.1, 1000), .help = "How much is seen from top to bottom.",
     WHEN("projection", BIT(PROJECTION_ORTHOGRAPHIC))},
    {"turn", &NUMBER_FIELD, AT(turn), .unset = "no turn", .unit = "°", SLIDER(-180, 180),
     .help = "Carries the camera around its target, about `up`, as on a turntable. Automatic "
             "framing then holds the scene at every angle."},
    {"near", &NUMBER_FIELD, AT(near), .unset = "nothing is cut", NOT_NEGATIVE, .unit = "m",
     LOG_SLIDER(0.01, 100), .help = "Cuts away nearer surfaces, but no fog.", .advanced = true},
    {"far", &NUMBER_FIELD, AT(far), .unset = "nothing is cut", ANY_DISTANCE, .unit = "m",
     LOG_SLIDER(1, 100000), .help = "Cuts away farther surfaces, but no fog.", .advanced = true},
    {"intrinsics", &OPTIONAL_FIELD, AT(intrinsics), .table = &INTRINSICS_TABLE, PERSPECTIVE,
     .help = "The lens in pixels.", .excludes = WORDS("fov"), .advanced = true},
    {"pose", &POSE_FIELD, AT(pose), .excludes = WORDS("position", "target", "up"), .advanced = true,
     .help = "The camera-to-world matrix, by rows: 4×4 or 3×4.",
     .synonyms = WORDS("matrix", "extrinsics", "camera_to_world")},
    {"pose_axes", &KEYWORD_FIELD, AT(pose_axes), .keywords = WORDS("opencv", "opengl"),
     .help = "OpenCV cameras look along +Z with Y down, and OpenGL cameras along −Z with Y up.",
     .needs = "pose", .advanced = true, .idle_at_zero = true},
    {"from_model", &NAME_OR_INDEX_FIELD, AT(from_model), .advanced = true,
     .help = "Name or index of a camera in the scene's models, to look through.",
     .excludes = WORDS("position", "target", "up", "pose", "projection", "fov", "intrinsics")},
};
// clang-format on

static bool check_camera(Reader *reader, const json_t *json, void *value) {
    Camera *camera = value;
    camera->fov_given = is_given(json, "fov");
    if (vec3_length(vec3_sub(camera->position, camera->target)) < 1 / FIELD_LARGEST) {
        return REFUSE_AT(reader, "target",
                         "the camera's \"position\" is its \"target\", so it looks nowhere; move "
                         "one of them");
    }
    if (vec3_length(camera->up) < 1 / FIELD_LARGEST) {
        return REFUSE_AT(reader, "up", "\"up\" needs a direction, such as [0, 1, 0]");
    }
    if (camera->projection == PROJECTION_ORTHOGRAPHIC && is_given(json, "fov") &&
        !is_given(json, "height")) {
        return REFUSE_AT(reader, "fov",
                         "an orthographic camera has no \"fov\"; give the \"height\" that it sees");
    }
    return order_check(reader, json, "near", camera->near, "far", camera->far);
}

const Table CAMERA_TABLE = {"camera", "Camera", "With no fields, it frames the whole scene.",
                            TABLE_OF(Camera, CAMERA_ROWS), .check = check_camera};
