#include "dataset/names.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "assets/path.h"
#include "base/memory.h"

// Lists are separated by spaces.
static const char depth_words[] = "depth depths depthmap depthmaps depthgt dpt";
static const char disparity_words[] = "disparity disparities disp";
static const char photo_words[] = "rgb rgba color colors colour colours image images img imgs im "
                                  "photo photos leftimg8bit scenefinal";
static const char stage_words[] = "input inputs output outputs";
static const char camera_words[] = "camera cameras cam intrinsic intrinsics calib calibration "
                                   "calibrations transforms";
static const char filler_words[] = "gt groundtruth raw sync data proj map maps meter meters "
                                   "trainvaltest png jpg npy npz pfm exr pred bw";
static const char preview_words[] = "colored coloured vis";
static const char annotation_words[] = "mask masks label labels gtfine gtcoarse seg segmentation "
                                       "semantic semseg instance normal normals flow confidence "
                                       "velodyne rightimg8bit";
static const char *const vocabulary[] = {depth_words,  disparity_words, photo_words,
                                         camera_words, filler_words,    annotation_words};

typedef struct Word {
    const char *start;
    size_t length;
} Word;

typedef struct Key {
    char *text;
    size_t length;
} Key;

static bool is_in(const char *list, Word word) {
    int first = word.length ? tolower((unsigned char)word.start[0]) : 0;
    for (const char *at = isalpha(first) ? strchr(list, first) : NULL; at;
         at = strchr(at + 1, first)) {
        if ((at == list || at[-1] == ' ') && strncasecmp(at, word.start, word.length) == 0 &&
            (at[word.length] == ' ' || !at[word.length])) {
            return true;
        }
    }
    return false;
}

static bool is_separator(char letter) {
    return isascii(letter) && !isalnum(letter);
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// Words end at punctuation, between letters and digits, and before the capital in "CameraRGB".
static Word word_at(const char *start, const char *end) {
    Word word = {start, 0};
    while (start + word.length < end && !is_separator(start[word.length])) {
        word.length++;
    }
    for (size_t i = 0; i < COUNT_OF(vocabulary); i++) {
        if (is_in(vocabulary[i], word)) {
            return word;
        }
    }
    for (size_t i = 1; i < word.length; i++) {
        if (is_digit(start[i]) != is_digit(start[i - 1]) ||
            (islower((unsigned char)start[i - 1]) && isupper((unsigned char)start[i]))) {
            word.length = i;
        }
    }
    return word;
}

static void extend(Key *key, Word word) {
    if (key->length && is_digit(key->text[key->length - 1]) && is_digit(word.start[0])) {
        key->text[key->length++] = '_';
    }
    for (size_t i = 0; i < word.length; i++) {
        key->text[key->length++] = (char)tolower((unsigned char)word.start[i]);
    }
}

static const char *extension_of(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *path_without_extension(const char *path, Arena *arena) {
    return arena_printf(arena, "%.*s", (int)(extension_of(path) - path), path);
}

// KITTI files its photos by date and their depth by split; only the drive's folder is common.
static const char *key_start(const char *path) {
    const char *start = strstr(path, "_drive_");
    while (start && start > path && start[-1] != '/') {
        start--;
    }
    return start && start < path_name(path) ? start : path;
}

// TUM names each frame by the time of its capture, since 1970.
static double timestamp_of(const char *name, const char *end) {
    const char *digits = "0123456789";
    size_t whole = strspn(name, digits);
    return whole >= 9 && name[whole] == '.' &&
                   name + whole + 1 + strspn(name + whole + 1, digits) == end
               ? strtod(name, NULL)
               : 0;
}

// MiDaS ends a name with its model's, as in "a-dpt_beit_large_512.pfm".
static const char *midas_suffix(const char *name) {
    static const char *const models[] = {"-dpt_", "-midas_v", "-openvino_midas_"};
    const char *found = NULL;
    for (size_t i = 0; !found && i < COUNT_OF(models); i++) {
        found = strstr(name, models[i]);
    }
    return found;
}

static Estimator estimator_of(const char *path) {
    const char *name = path_name(path);
    if (midas_suffix(name)) {
        return ESTIMATOR_MIDAS;
    }
    if (strstr(path, "depth_npy/") || strstr(path, "depth_bw/")) {
        return ESTIMATOR_MARIGOLD;
    }
    return strstr(name, "_disp.npy") ? ESTIMATOR_MONODEPTH : ESTIMATOR_NONE;
}

// What is known once the words have been read.
typedef struct Clues {
    bool depth_in_name, depth_is_last, camera, in_point_cloud_folder;
} Clues;

static Role role_of(Word extension, Clues clues) {
    if (clues.in_point_cloud_folder && !clues.depth_in_name && is_in("npy npz", extension)) {
        return ROLE_POINTS;
    }
    if (is_in("npy pfm exr npz h5 hdf5", extension)) {
        return ROLE_DEPTH;
    }
    if (is_in("png jpg jpeg webp bmp ppm pgm tga tif tiff heic avif", extension)) {
        return clues.depth_in_name || clues.depth_is_last ? ROLE_DEPTH : ROLE_PICTURE;
    }
    if (is_in("bin pcd", extension)) {
        return ROLE_POINTS;
    }
    return clues.camera && is_in("json txt yaml yml xml conf ini cfg", extension) ? ROLE_CAMERA
                                                                                  : ROLE_OTHER;
}

// ScanNet describes a scan in "scene0000_00.txt", or in "_info.txt" once it is unpacked.
static bool is_scan_description(const char *name) {
    return fnmatch("scene[0-9][0-9][0-9][0-9]_[0-9][0-9].txt", name, 0) == 0 ||
           strcmp(name, "_info.txt") == 0 || strcasecmp(name, "K.txt") == 0;
}

static void assign_role(const char *path, Clues clues, Naming *naming) {
    const char *dot = extension_of(path);
    Word extension = {dot + (*dot != '\0'), strlen(dot) - (*dot != '\0')};
    // KITTI files its depth maps under "image_02" too.
    clues.depth_in_name |= naming->estimator == ESTIMATOR_MIDAS ||
                           (!naming->annotation && strstr(path, "proj_depth/"));
    clues.camera |= is_scan_description(path_name(path));
    clues.in_point_cloud_folder = fnmatch("point_cloud/*", path, 0) == 0 || // as in DDAD
                                  fnmatch("*/point_cloud/*", path, 0) == 0;
    naming->role = role_of(extension, clues);
    naming->by_folder = !clues.depth_in_name && role_of(extension, (Clues){0}) != naming->role;
    naming->array = is_in("npy npz pfm exr tif tiff", extension);
    naming->preview |= is_in("jpg jpeg", extension);
}

Naming naming_of(const char *path, Arena *arena) {
    const char *name = path_name(path);
    const char *end = midas_suffix(name) ? midas_suffix(name) : extension_of(path);
    const char *keyed = key_start(path);
    size_t room = 2 * strlen(keyed) + 1;
    Key strict = {ARENA_NEW(arena, char, room), 0};
    Key loose = {ARENA_NEW(arena, char, room), 0};
    size_t folder_length = 0;
    Naming naming = {.strict_key = strict.text,
                     .loose_key = loose.text,
                     .timestamp = timestamp_of(name, end),
                     .estimator = estimator_of(path)};
    Clues clues = {0};
    for (const char *at = path; at < end;) {
        Word word = word_at(at, end);
        bool disparity = is_in(disparity_words, word);
        bool photo = is_in(photo_words, word);
        naming.annotation |= is_in(annotation_words, word);
        clues.depth_is_last &= !photo;
        if (disparity || is_in(depth_words, word)) {
            naming.depth_words++;
            naming.disparity = disparity;
            clues.depth_is_last = true;
            clues.depth_in_name = at >= name;
        } else if (is_in(camera_words, word)) {
            clues.camera = true;
        } else if (is_in(preview_words, word)) {
            naming.preview = true;
        } else if (word.length && at >= keyed && !is_in(filler_words, word)) {
            extend(&strict, word);
            extend(&loose, photo || is_in(stage_words, word) ? (Word){"", 0} : word);
        }
        folder_length = at < name ? loose.length : folder_length;
        at += word.length ? word.length : 1;
    }
    assign_role(path, clues, &naming);
    naming.folder_key =
        naming.timestamp > 0 ? arena_printf(arena, "%.*s", (int)folder_length, loose.text) : "";
    return naming;
}
