// A linear map in 8 bits, summed in 16.
//
// Without VNNI, widening each product to 32 bits takes a second multiplication. Here a sum is
// widened once for each block of inputs. It cannot overflow: a dot product is at most the product
// of the two norms, and both sides are scaled to keep that below 2^15.

#include "kernels.h"

// export.py has the same three. The depth is a multiple of STRIP, and the width of COLUMNS.
enum { BLOCK = 256, STRIP = 32, WEIGHT_NORM = 200 };
// Rounding the BLOCK / 2 inputs of a sum adds less than 6 to their norm.
static const float INPUT_NORM = INT16_MAX / WEIGHT_NORM - 6;

// One block of a tile's inputs. A byte is 128 more than its number.
typedef struct {
    _Alignas(32) uint8_t bytes[ROWS][BLOCK];
    float scales[ROWS];
} Block;

// Rounds the block of a row that begins at `start`, and gives the value of one step.
INLINE float quantise(const Linear *map, size_t row, size_t start, uint8_t *bytes) {
    const float *input = map->input + row * map->depth;
    size_t count = least(BLOCK, map->depth - start);
    __m256 x[BLOCK / STRIP][4], peaks[4] = {0}, squares[4] = {0};
    EACH(i, count / STRIP) UNROLLED(j, 4) {
        size_t at = start + STRIP * i + 8 * j;
        x[i][j] = floats(input + at) * floats(map->smoothing + at) + floats(map->shifts + at);
        peaks[j] = _mm256_max_ps(peaks[j], magnitude(x[i][j]));
        squares[j] += x[i][j] * x[i][j];
    }
    __m256 peak = {0}, square = {0};
    UNROLLED(j, 4) peak = _mm256_max_ps(peak, peaks[j]), square += squares[j];
    // Of each four inputs, the first two go to one sum and the last two to another.
    square += _mm256_permute2f128_ps(square, square, 1);
    square += _mm256_permute_ps(square, 0xB1);
    float by_peak = largest(peak) / INT8_MAX, by_norm = sqrtf(largest(square)) / INPUT_NORM;
    float scale = (by_peak > by_norm ? by_peak : by_norm) + 1e-20f;
    EACH(i, count / STRIP) {
        __m256i q[4];
        UNROLLED(j, 4) q[j] = _mm256_cvtps_epi32(x[i][j] * (1 / scale));
        __m256i packed =
            _mm256_packs_epi16(_mm256_packs_epi32(q[0], q[1]), _mm256_packs_epi32(q[2], q[3]));
        packed = _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
        _mm256_storeu_si256((void *)(bytes + STRIP * i), packed ^ _mm256_set1_epi8(-128));
    }
    return scale;
}

// One tile. Meanwhile, an eighth as many bytes as it reads are fetched from `upcoming`.
INLINE void multiply(__m256 totals[ROWS][2], const Block *block, const int8_t *weights,
                     const int16_t *offsets, size_t depth, uintptr_t upcoming) {
    EACH_OF_TILE(r, half) totals[r][half] = _mm256_setzero_ps();
    for (size_t start = 0; start < depth; start += BLOCK, block++, offsets += 2 * COLUMNS) {
        // The offsets cancel the 128 in each byte. On its way to the result, a sum may wrap around.
        __m256i sums[ROWS][2];
        EACH_OF_TILE(r, half) sums[r][half] = integers(offsets + COLUMNS * half);
        const uint8_t *row = block->bytes[0], *end = row + least(BLOCK, depth - start);
        do {
            UNROLLED(i, STRIP / 4) step(sums, 8, row + 4 * i, BLOCK, weights + 4 * COLUMNS * i);
            __builtin_prefetch((void *)upcoming, 0, 2);
            row += STRIP, weights += STRIP * COLUMNS, upcoming += STRIP * COLUMNS / 8;
        } while (row < end);
        EACH_OF_TILE(r, half)
            totals[r][half] += _mm256_cvtepi32_ps(add_pairs(sums[r][half])) * block->scales[r];
    }
}

AVX2 int linear_job(const void *linear, size_t job) {
    const Linear *map = linear;
    size_t depth = map->depth, blocks = parts(depth, BLOCK), panel = COLUMNS * depth;
    size_t first = job * LINEAR_JOB_ROWS, rows = least(LINEAR_JOB_ROWS, map->rows - first);
    Block *inputs = zeros(parts(rows, ROWS) * blocks * sizeof(Block));
    if (!inputs) return 0;
    EACH(row, rows) EACH(b, blocks) {
        Block *block = inputs + row / ROWS * blocks + b;
        block->scales[row % ROWS] = quantise(map, first + row, b * BLOCK, block->bytes[row % ROWS]);
    }
    for (size_t column = 0; column < map->width; column += COLUMNS) {
        const int8_t *weights = map->weights + column * depth;
        EACH(tile, parts(rows, ROWS)) {
            size_t height = least(ROWS, rows - tile * ROWS);
            float *output = map->output + (first + tile * ROWS) * map->width + column;
            EACH(r, height) __builtin_prefetch(output + r * map->width, 1);
            __m256 totals[ROWS][2];
            multiply(totals, inputs + tile * blocks, weights, map->offsets + 2 * column * blocks,
                     depth, (uintptr_t)weights + panel + tile % 8 * panel / 8);
            EACH(r, height) UNROLLED(half, 2) {
                size_t at = column + 8 * half;
                __m256 result = totals[r][half] * floats(map->scales + at) + floats(map->bias + at);
                _mm256_storeu_ps(output + r * map->width + 8 * half, result);
            }
        }
    }
    free(inputs);
    return 1;
}
