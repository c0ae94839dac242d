// The attribute codec and the colour filter. The first two bytes choose the stride and the count.
#include "fuzz.h"
#include "model/gltf/meshopt.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    size_t stride = 4 * (size_t)(data[0] % 64 + 1);
    size_t count = 3 * (size_t)data[1] + 1;
    void *out = malloc(count * stride);
    REQUIRE(out);
    if (meshopt_attributes_decode(out, count, stride, data + 2, size - 2) == 0 && stride <= 8) {
        meshopt_colors_unfilter(out, count, stride);
    }
    free(out);
    return 0;
}
