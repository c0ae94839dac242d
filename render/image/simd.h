// Portable vector code.
#pragma once

#include <stdint.h>

// Compiles a function for each of these processors, and picks one when the program loads.
// ThreadSanitizer is not yet running then, and crashes.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "ssse3", "default")))
#else
#define VECTORISED
#endif

// For a helper that must be specialised for its caller's processor or constant arguments.
#define ALWAYS_INLINE inline __attribute__((always_inline))

typedef uint8_t U8x16 __attribute__((vector_size(16)));
typedef uint8_t U8x8 __attribute__((vector_size(8)));
typedef uint8_t U8x4 __attribute__((vector_size(4)));
typedef int16_t I16x8 __attribute__((vector_size(16)));
typedef int32_t I32x4 __attribute__((vector_size(16)));
typedef float F32x4 __attribute__((vector_size(16)));
