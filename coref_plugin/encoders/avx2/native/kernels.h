// What the kernels share. Only code that is marked AVX2 needs such a CPU.
#pragma once

#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,fma")))
#define INLINE static inline __attribute__((always_inline)) AVX2
#define EACH(i, count) for (size_t i = 0; i < (count); i++)
#define UNROLLED(i, count) _Pragma("GCC unroll 8") EACH(i, count)

// A tile of a product. Its 12 sums, 2 vectors of weights and 2 temporaries fill the 16 registers.
enum { ROWS = 6, COLUMNS = 16 };
#define EACH_OF_TILE(r, half) UNROLLED(r, ROWS) UNROLLED(half, 2)

static inline size_t least(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t parts(size_t count, size_t size) { return (count + size - 1) / size; }

// On the boundary of a cache line.
static inline void *zeros(size_t bytes) {
    void *memory = aligned_alloc(64, 64 * parts(bytes, 64));
    return memory ? memset(memory, 0, bytes) : NULL;
}

INLINE __m256 floats(const float *from) { return _mm256_loadu_ps(from); }
INLINE __m256i integers(const void *from) { return _mm256_loadu_si256(from); }
INLINE __m256 magnitude(__m256 x) { return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), x); }
INLINE __m256i add_pairs(__m256i shorts) { return _mm256_madd_epi16(shorts, _mm256_set1_epi16(1)); }

INLINE float largest(__m256 x) {
    x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
    x = _mm256_max_ps(x, _mm256_permute_ps(x, 0x4E));
    return _mm256_max_ps(x, _mm256_permute_ps(x, 0xB1))[0];
}

// Good to one part in 10,000, for x from -125 to 125. The cubic is a minimax fit on [0, 1].
INLINE __m256 power_of_two(__m256 x) {
    __m256 whole = _mm256_floor_ps(x), f = x - whole;
    __m256 rest = ((0.0780217f * f + 0.2260702f) * f + 0.6958329f) * f + 0.9999252f;
    __m256i exponent = _mm256_slli_epi32(_mm256_cvtps_epi32(whole), 23);
    return (__m256)_mm256_add_epi32((__m256i)rest, exponent);
}

// Given intrinsics, a compiler reorders the additions and runs out of registers.
#define MULTIPLY_ADD(multiply, add)                                                   \
    __asm__ volatile(multiply " %4, %2, %3\n" multiply " %5, %2, %2\n"                \
                     add " %3, %0, %0\n" add " %2, %1, %1"                            \
                     : "+x"(sums[r][0]), "+x"(sums[r][1]), "+&x"(row), "=&x"(product) \
                     : "x"(left), "x"(right))

// Adds to a tile the products of 4 bytes from each row, `stride` bytes apart, and 4 from each
// column. They are 8-bit numbers summed in 16 bits, or 16-bit numbers summed in 32.
INLINE void step(__m256i sums[ROWS][2], int bits, const void *rows, size_t stride,
                 const void *columns) {
    __m256i left = integers(columns), right = integers((const char *)columns + 32), product;
    UNROLLED(r, ROWS) {
        int32_t four;
        memcpy(&four, (const char *)rows + r * stride, 4);
        __m256i row = _mm256_set1_epi32(four);
        if (bits == 8)
            MULTIPLY_ADD("vpmaddubsw", "vpaddw");
        else
            MULTIPLY_ADD("vpmaddwd", "vpaddd");
    }
}

// From `smoothing` to `bias`, these are the constants that export.py makes.
typedef struct {
    const float *input, *smoothing, *shifts;
    const int8_t *weights;
    const int16_t *offsets;
    const float *scales, *bias;
    float *output;
    size_t rows, depth, width;
} Linear;

// Each tensor is (length, heads, size), and the size is a multiple of COLUMNS.
typedef struct {
    const float *queries, *keys, *values;
    float *output;
    size_t length, heads, size;
    float scale;
} Attention;

typedef struct {
    const float *input;
    float *output;
    size_t count;
} Gelu;

enum { LINEAR_JOB_ROWS = 21 * ROWS, GELU_JOB_SIZE = 1 << 16 };

// The jobs of one call may run side by side. A job gives 0 if it found no memory.
int linear_job(const void *linear, size_t job);
int attention_job(const void *attention, size_t head);
int gelu_job(const void *gelu, size_t job);
