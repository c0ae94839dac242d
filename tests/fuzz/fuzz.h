// What the fuzz targets share. Beyond not crashing, each checks what its parser promises.
#pragma once

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/error.h"
#include "base/limits.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition)                                                                         \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : ((void)fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

// Small, so that an input at a limit is still quick, and one that gets round a limit stands out.
static const Limits FUZZ_LIMITS = {.json_bytes = 1 << 20,
                                   .json_depth = 64,
                                   .pixels = 1 << 16,
                                   .triangles = 20000,
                                   .parts = 10000,
                                   .texture_size = 1024,
                                   .unpacked_bytes = 4 << 20};

static inline void require_utf8(const char *text) {
    json_t *string = json_string(text);
    REQUIRE(string);
    json_decref(string);
}

// A refusal has a cause that can go into a JSON reply.
static inline void require_explained(const Error *error) {
    REQUIRE(error->kind != ERROR_NONE && error->detail[0]);
    require_utf8(error->detail);
    require_utf8(error->pointer);
}
