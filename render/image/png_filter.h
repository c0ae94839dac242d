// PNG's row filters. A filtered row starts with its filter's number.
#pragma once

#include "image/image.h"

typedef enum Filter { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_AVERAGE, FILTER_PAETH } Filter;

// Rows are read and written whole vectors at a time: leave this much room after the last one.
enum { FILTER_SLACK = 16 };

// Writes `row` minus `above`, both in the layout of `image`, in PNG's layout with `channels`
// channels. Only 8-bit RGBA may lose one. `out` needs FILTER_SLACK.
void png_pack_difference(const Image *image, int channels, const uint8_t *row, const uint8_t *above,
                         uint8_t *out);

// How badly filtered bytes promise to compress.
size_t png_filter_cost(const uint8_t *filtered, size_t size);

// Writes the row with the filter that promises to compress best. `row` and `above` are in PNG's
// layout, `step` bytes a pixel, and follow at least `step` zeros. They and `trial`, a spare row,
// need FILTER_SLACK.
void png_filter_best(const uint8_t *row, const uint8_t *above, size_t size, size_t step,
                     uint8_t *trial, uint8_t *out);

// Undoes a row's filter. All three rows need FILTER_SLACK. False if the filter is unknown.
bool png_unfilter(const uint8_t *filtered, const uint8_t *above, size_t size, size_t step,
                  uint8_t *row);
