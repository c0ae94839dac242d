// What an EXIF block says of a photo's orientation and lens.
#include <libexif/exif-data.h>
#include <math.h>

#include "base/memory.h"
#include "image/reader.h"

#define FULL_FRAME_DIAGONAL_MM 43.267
#define MM_PER_INCH 25.4

enum { UNIT_CENTIMETRE = 3, UNIT_MILLIMETRE = 4 };

// 0 if it is absent.
static double number_of(ExifData *data, ExifIfd directory, ExifTag tag) {
    const ExifEntry *entry = exif_content_get_entry(data->ifd[directory], tag);
    ExifByteOrder order = exif_data_get_byte_order(data);
    if (!entry || entry->size < exif_format_get_size(entry->format)) {
        return 0;
    }
    if (entry->format == EXIF_FORMAT_RATIONAL) {
        ExifRational ratio = exif_get_rational(entry->data, order);
        return ratio.denominator ? (double)ratio.numerator / ratio.denominator : 0;
    }
    if (entry->format == EXIF_FORMAT_LONG) {
        return exif_get_long(entry->data, order);
    }
    return entry->format == EXIF_FORMAT_SHORT ? exif_get_short(entry->data, order) : 0;
}

// Phones state the equivalent focal length; many cameras only the real one and their pixel pitch.
static double focal_in_diagonals(ExifData *data) {
    double equivalent = number_of(data, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM);
    if (equivalent > 0) {
        return equivalent / FULL_FRAME_DIAGONAL_MM;
    }
    double unit = number_of(data, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT);
    double metric = unit == UNIT_CENTIMETRE ? 10 : 1;
    double unit_mm = unit == UNIT_CENTIMETRE || unit == UNIT_MILLIMETRE ? metric : MM_PER_INCH;
    double pixels = number_of(data, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH) / unit_mm *
                    number_of(data, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_PLANE_X_RESOLUTION);
    double diagonal = hypot(number_of(data, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION),
                            number_of(data, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION));
    return diagonal > 0 ? pixels / diagonal : 0;
}

void reader_take_exif(const Reader *reader, Bytes exif) {
    static const char prefix[6] = "Exif";
    size_t missing = bytes_start_with(exif, prefix) ? 0 : sizeof prefix;
    uint8_t *block = arena_alloc_raw(reader->scratch, missing + exif.size, 1);
    memcpy(block, prefix, missing);
    memcpy(block + missing, exif.data, exif.size);
    ExifData *data = memory_require(exif_data_new_from_data(block, missing + exif.size));
    double orientation = number_of(data, EXIF_IFD_0, EXIF_TAG_ORIENTATION);
    reader->tags->orientation = orientation >= 1 && orientation <= 8 ? (int)orientation : 1;
    double focal = focal_in_diagonals(data);
    reader->tags->focal = focal > 0.05 && focal < 100 ? focal : 0;
    exif_data_unref(data);
}
