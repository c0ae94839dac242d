#include "raster/kernel/kernel.h"

const RasterKernel KERNEL(kernel) = {.lanes = LANES,
                                     .cover_boxes = KERNEL(cover_boxes),
                                     .draw_opaque = KERNEL(draw_opaque),
                                     .begin_peeling = KERNEL(begin_peeling),
                                     .draw_layer = KERNEL(draw_layer),
                                     .sort_samples = KERNEL(sort_samples),
                                     .interpolate = KERNEL(interpolate),
                                     .interpolate_aovs = KERNEL(interpolate_aovs)};
