#include "dataset/camera_files.h"

#include <ctype.h>
#include <stdlib.h>

#include "assets/path.h"
#include "base/memory.h"

enum { MOST_NUMBERS = 16 };

size_t text_numbers(const char *text, double *numbers, size_t most) {
    size_t count = 0;
    while (text && count < most) {
        char *end = NULL;
        text += strspn(text, "\xEF\xBB\xBF[];:=>, \t\r\n");
        double number = strtod(text, &end);
        if (end == text) {
            break;
        }
        numbers[count++] = number;
        text = end;
    }
    return count;
}

static bool is_word_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_';
}

const char *text_after(const char *text, const char *key) {
    size_t length = strlen(key);
    for (const char *at = strstr(text, key); at; at = strstr(at + 1, key)) {
        if ((at == text || !is_word_letter(at[-1])) && !is_word_letter(at[length])) {
            return at + length;
        }
    }
    return NULL;
}

size_t json_numbers(const json_t *list, double *numbers, size_t most) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        for (size_t j = 0; j < (json_is_array(row) ? json_array_size(row) : 1); j++) {
            const json_t *value = json_is_array(row) ? json_array_get(row, j) : row;
            if (count == most || !json_is_number(value)) {
                return 0;
            }
            numbers[count++] = json_number_value(value);
        }
    }
    return count;
}

double json_number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

// What fx, fy, cx and cy are called: usually, and by Cityscapes, RealSense, nerfstudio and ScanNet.
static const char *const lens_keys[][4] = {{"fx", "fy", "cx", "cy"},
                                           {"fx", "fy", "u0", "v0"},
                                           {"fx", "fy", "ppx", "ppy"},
                                           {"fl_x", "fl_y", "cx", "cy"},
                                           {"fx_color", "fy_color", "mx_color", "my_color"}};

static const char *const matrix_keys[] = {
    "intrinsic_matrix", "camera_matrix", "cameraMatrix",
    "camera_intrinsic", "cam_K",         "K",
    "intrinsics",       "intrinsic",     "m_calibrationColorIntrinsic"};

// fx, fy, cx and cy; a matrix of 3×3, 3×4 or 4×4 by rows; or of 3×3 by columns, as Open3D has it.
static void take_numbers(const double *n, size_t count, Calibration *calibration) {
    if (count == 4 && n[0] > 1 && isfinite(n[0] + n[1] + n[2] + n[3])) {
        calibration->lens = (Intrinsics){n[0], n[1], n[2], n[3]};
    } else if (count == 9) {
        calibration_take_matrix(calibration, n, 3);
        calibration_take_matrix(
            calibration, (const double[]){n[0], n[3], n[6], n[1], n[4], n[7], n[2], n[5], n[8]}, 3);
    } else if (count == 12 || count == 16) {
        calibration_take_matrix(calibration, n, 4);
    }
}

static void read_lens(const json_t *json, Calibration *calibration) {
    double numbers[MOST_NUMBERS];
    take_numbers(numbers, json_numbers(json, numbers, MOST_NUMBERS), calibration);
    for (size_t i = 0; isnan(calibration->lens.fx) && i < COUNT_OF(lens_keys); i++) {
        for (size_t j = 0; j < 4; j++) {
            numbers[j] = json_number_at(json, lens_keys[i][j]);
        }
        take_numbers(numbers, 4, calibration);
    }
    for (size_t i = 0; isnan(calibration->lens.fx) && i < COUNT_OF(matrix_keys); i++) {
        const json_t *matrix = json_object_get(json, matrix_keys[i]);
        matrix = json_is_object(matrix) ? json_object_get(matrix, "data") : matrix;
        take_numbers(numbers, json_numbers(matrix, numbers, MOST_NUMBERS), calibration);
    }
}

void camera_read_json(const json_t *json, Calibration *calibration) {
    static const char *const sections[] = {"intrinsic", "intrinsics", "camera", "color"};
    read_lens(json, calibration);
    for (size_t i = 0; isnan(calibration->lens.fx) && i < COUNT_OF(sections); i++) {
        read_lens(json_object_get(json, sections[i]), calibration);
    }
    const json_t *mount = json_object_get(json, "extrinsic");
    const json_t *pair = json_object_get(json, "disparity");
    const json_t *stereo = json_is_object(pair) ? pair : mount ? mount : json;
    // fmax gives the one that is there.
    calibration->baseline =
        fmax(json_number_at(stereo, "baseline"), json_number_at(stereo, "baseline_m"));
    calibration->disparity_offset =
        fmax(json_number_at(stereo, "disparity_offset"), json_number_at(stereo, "offset_px"));
    calibration->metres_per_unit = json_number_at(json, "metres_per_unit");
    calibration->height = json_number_at(mount, "z");
    calibration->pitch = -json_number_at(mount, "pitch") / radians(1);
}

static double number_after(const char *text, const char *key) {
    double number = NAN;
    text_numbers(text_after(text, key), &number, 1);
    return number;
}

static void take_text(const char *text, Calibration *calibration) {
    double numbers[MOST_NUMBERS + 1];
    if (isnan(calibration->lens.fx)) {
        take_numbers(numbers, text_numbers(text, numbers, COUNT_OF(numbers)), calibration);
    }
}

// Virtual KITTI 2 has a row for each frame and camera, which starts with their numbers. Its photos
// are named like Camera_1/rgb_00012.jpg.
static const char *find_row(const char *text, const char *photo) {
    const char *camera = strstr(photo, "/Camera_");
    const char *frame = strrchr(photo, '_');
    for (const char *row = strchr(text, '\n'); camera && row; row = strchr(row + 1, '\n')) {
        char *end = NULL;
        if (isdigit((unsigned char)row[1]) &&
            strtol(row, &end, 10) == strtol(frame + 1, NULL, 10) &&
            strtol(end, &end, 10) == strtol(camera + strlen("/Camera_"), NULL, 10)) {
            return end;
        }
    }
    return NULL;
}

// COLMAP's cameras.txt: a number, the model, the size and the lens. Its pixel centres are halves.
static void read_colmap(const char *text, Calibration *calibration) {
    double n[6];
    const char *pinhole = text_after(text, "PINHOLE");
    if (pinhole && !strstr(pinhole, "PINHOLE") && text_numbers(pinhole, n, 6) == 6) {
        calibration->lens = (Intrinsics){n[2], n[3], n[4] - 0.5, n[5] - 0.5};
    }
}

void camera_read_text(const char *text, const char *photo, Calibration *calibration) {
    double numbers[4];
    if (text_after(text, "cameraID")) {
        take_numbers(numbers,
                     text_after(text, "K") ? text_numbers(find_row(text, photo), numbers, 4) : 0,
                     calibration);
        return;
    }
    bool second = strncmp(path_name(photo), "im1", 3) == 0;
    take_text(text_after(text, second ? "cam1" : "cam0"), calibration);
    if (text_after(text, "cam0")) {
        calibration->baseline = number_after(text, "baseline") / 1000;
        calibration->disparity_offset = number_after(text, "doffs");
    }
    for (size_t i = 0; isnan(calibration->lens.fx) && i < COUNT_OF(lens_keys); i++) {
        for (size_t j = 0; j < 4; j++) {
            numbers[j] = number_after(text, lens_keys[i][j]);
        }
        take_numbers(numbers, 4, calibration);
    }
    // OpenCV's and ROS's files give a matrix's size before its "data".
    for (size_t i = 0; i < COUNT_OF(matrix_keys); i++) {
        const char *matrix = text_after(text, matrix_keys[i]);
        take_text(matrix, calibration);
        take_text(matrix ? text_after(matrix, "data") : NULL, calibration);
    }
    read_colmap(text, calibration);
    while (text[0] == '#') {
        text += strcspn(text, "\n");
        text += strspn(text, "\n");
    }
    take_text(text, calibration);
}

void camera_read_pose_table(const char *text, const char *photo, Calibration *calibration) {
    static const Transform y_up = {{1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {0, 0, 0}};
    double rows[12];
    if (text_numbers(find_row(text, photo), rows, COUNT_OF(rows)) == COUNT_OF(rows)) {
        Transform world_to_camera = transform_of_rows(rows);
        Transform camera_to_world = transform_inverse(&world_to_camera);
        calibration->camera_to_world = transform_compose(&y_up, &camera_to_world);
    }
}
