// What a render gives back, and how carefully it is drawn.
#pragma once

#include <stdbool.h>

// FORMAT_JSON is the report: camera, resolved fog and named objects, in place of a picture.
typedef enum Format {
    FORMAT_PNG,
    FORMAT_JPEG,
    FORMAT_WEBP,
    FORMAT_NPY,
    FORMAT_EXR,
    FORMAT_JSON
} Format;

typedef enum Channel {
    CHANNEL_COLOR,
    CHANNEL_CLEAR,
    CHANNEL_DEPTH,
    CHANNEL_DISTANCE,
    CHANNEL_TRANSMITTANCE,
    CHANNEL_NORMAL,
    CHANNEL_ID,
    CHANNEL_INSTANCE,
    CHANNEL_DEPTH_SOURCE
} Channel;

typedef enum Dtype { DTYPE_FLOAT32, DTYPE_UINT8, DTYPE_UINT16 } Dtype;
typedef enum ReportLabels { LABELS_BOXES, LABELS_MASKS, LABELS_NONE } ReportLabels;
typedef enum Compression { COMPRESSION_FAST, COMPRESSION_SMALL } Compression;
typedef enum ToneMapping { TONE_MAPPING_NONE, TONE_MAPPING_NEUTRAL, TONE_MAPPING_ACES } ToneMapping;

enum { OUTPUT_MAX_SIDE = 16384 };

typedef struct Output {
    int width, height; // 1280, 720; with a photo 0, or the size that it must have
    int samples;       // 4, or 1
    Format format;
    Channel channel;
    int bit_depth;           // 8, or 16; of a colour PNG
    Dtype dtype;             // of a colour NPY
    Compression compression; // of a PNG
    int quality;             // 90; of a JPEG or WebP, where 100 makes WebP lossless
    ReportLabels labels;     // of a report
    bool dither;             // false
    ToneMapping tone_mapping;
    double exposure;    // 1; multiplies light before tone mapping
    double depth_scale; // metres per unit of a depth or distance PNG; unset: the finest that fits
} Output;

// DETAIL_FULL turns off culling and reduced detail.
typedef enum Detail { DETAIL_AUTO, DETAIL_FULL } Detail;

typedef struct Quality {
    Detail detail;
    int shadow_size; // 1024 (256 to 4096); texels along a side of a shadow map
    int fog_steps;   // 48 (16 to 256); along each ray, for 3D noise and light shafts
    int fog_columns; // 112 (32 to 640); marched rays along the picture's longer side
} Quality;
