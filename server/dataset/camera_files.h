// The layouts of camera files. docs/datasets.md lists them. What a file does not give stays as it
// was in the calibration.
#pragma once

#include "dataset/calibration.h"

void camera_read_json(const json_t *json, Calibration *calibration);

// `photo` is its path, which says which camera and frame of the file are meant.
void camera_read_text(const char *text, const char *photo, Calibration *calibration);

// Virtual KITTI 2's extrinsic.txt.
void camera_read_pose_table(const char *text, const char *photo, Calibration *calibration);

// Reads numbers up to the first word that is none, and counts them; at most `most`. `text` may be
// NULL.
size_t text_numbers(const char *text, double *numbers, size_t most);

// What follows `key` where it stands as a whole word, or NULL.
const char *text_after(const char *text, const char *key);

// Reads a list of numbers, or of rows of them, and counts them; 0 past `most`.
size_t json_numbers(const json_t *list, double *numbers, size_t most);

// NAN if it is absent.
double json_number_at(const json_t *object, const char *key);
