// Self-attention without a mask, in 16 bits, where an instruction does twice the products of fp32.

#include "kernels.h"

// A weight is below 2^15 and a value below 2^9, so 32 bits hold their sum over 2^7 keys.
enum { VALUE_PEAK = 511, SUMMED_KEYS = 128 };
static const float LOG_WEIGHT_PEAK = 14.99f, LOG2_E = 1.442695f;

INLINE void store_shorts(int16_t *to, __m256 first, __m256 second) {
    __m256i packed = _mm256_packs_epi32(_mm256_cvtps_epi32(first), _mm256_cvtps_epi32(second));
    _mm256_storeu_si256((void *)to, _mm256_permute4x64_epi64(packed, 0xD8));
}

// Rounds one head's part of a tensor to numbers of at most `peak`, and gives the value of one step.
INLINE float quantise(const Attention *job, const float *from, float peak, int16_t *to) {
    size_t stride = job->heads * job->size;
    __m256 peaks = {0};
    EACH(row, job->length) EACH(i, job->size / 8)
        peaks = _mm256_max_ps(peaks, magnitude(floats(from + row * stride + 8 * i)));
    float scale = largest(peaks) / peak + 1e-15f;  // the product of two is never 0
    EACH(row, job->length) EACH(i, job->size / 16) {
        const float *x = from + row * stride + 16 * i;
        store_shorts(to + row * job->size + 16 * i, floats(x) * (1 / scale),
                     floats(x + 8) * (1 / scale));
    }
    return scale;
}

// A softmax in base 2, but for its division. It gives the divisor.
INLINE float exponentiate(float *scores, size_t length, size_t padded, float scale,
                          int16_t *weights) {
    for (size_t i = length; i < padded; i++) scores[i] = -INFINITY;
    __m256 tops[2] = {floats(scores), floats(scores + 8)};
    EACH(i, padded / 16) UNROLLED(half, 2)
        tops[half] = _mm256_max_ps(tops[half], floats(scores + 16 * i + 8 * half));
    float top = largest(_mm256_max_ps(tops[0], tops[1]));
    __m256i sums = {0};
    for (size_t i = 0; i < padded; i += 16) {
        __m256 powers[2];
        UNROLLED(half, 2) {
            __m256 x = (floats(scores + i + 8 * half) - top) * scale + LOG_WEIGHT_PEAK;
            powers[half] = power_of_two(_mm256_max_ps(x, _mm256_set1_ps(-2)));  // that rounds to 0
        }
        store_shorts(weights + i, powers[0], powers[1]);
        sums = _mm256_add_epi32(sums, add_pairs(integers(weights + i)));
    }
    __m256 lanes = _mm256_cvtepi32_ps(sums);
    float total = 0;
    EACH(i, 8) total += lanes[i];
    return total;
}

// One tile. `columns` is (depth / 2, COLUMNS, 2).
INLINE void multiply(__m256i sums[ROWS][2], const int16_t *rows, size_t stride,
                     const int16_t *columns, size_t depth) {
    EACH_OF_TILE(r, half) sums[r][half] = _mm256_setzero_si256();
    EACH(i, depth / 2) step(sums, 16, rows + 2 * i, 2 * stride, columns + 2 * COLUMNS * i);
}

AVX2 int attention_job(const void *attention, size_t head) {
    const Attention *job = attention;
    size_t length = job->length, size = job->size, first = head * size, stride = job->heads * size;
    size_t padded = parts(length, COLUMNS) * COLUMNS, area = (padded + ROWS) * size;
    int16_t *queries = zeros(3 * (area + ROWS * padded) * sizeof(int16_t));
    if (!queries) return 0;
    int16_t *keys = queries + area, *values = keys + area, *weights = values + area;
    float *scores = (float *)(weights + ROWS * padded);

    // Keys and values are rounded where the queries will be, then laid out for `multiply`.
    float peak = sqrtf(INT32_MAX / size) - 1, scale = job->scale * LOG2_E;
    scale *= quantise(job, job->keys + first, peak, queries);
    EACH(key, length) EACH(i, size / 2)
        memcpy(keys + key / COLUMNS * COLUMNS * size + 2 * (i * COLUMNS + key % COLUMNS),
               queries + key * size + 2 * i, 2 * sizeof(int16_t));
    float value_scale = quantise(job, job->values + first, VALUE_PEAK, queries);
    EACH(panel, size / COLUMNS) EACH(pair, padded / 2) EACH(i, COLUMNS) EACH(j, 2)
        values[(panel * padded + 2 * pair) * COLUMNS + 2 * i + j] =
            queries[(2 * pair + j) * size + panel * COLUMNS + i];
    scale *= quantise(job, job->queries + first, peak, queries);

    for (size_t row = 0; row < length; row += ROWS) {
        __m256i sums[ROWS][2];
        for (size_t key = 0; key < padded; key += COLUMNS) {
            multiply(sums, queries + row * size, size, keys + key * size, size);
            EACH_OF_TILE(r, half) _mm256_storeu_ps(scores + r * padded + key + 8 * half,
                                                   _mm256_cvtepi32_ps(sums[r][half]));
        }
        float divisors[ROWS];
        EACH(r, ROWS) divisors[r] =
            exponentiate(scores + r * padded, length, padded, scale, weights + r * padded);
        for (size_t column = 0; column < size; column += COLUMNS) {
            __m256 totals[ROWS][2];
            EACH_OF_TILE(r, half) totals[r][half] = _mm256_setzero_ps();
            for (size_t key = 0; key < padded; key += SUMMED_KEYS) {
                multiply(sums, weights + key, padded, values + column * padded + key * COLUMNS,
                         least(SUMMED_KEYS, padded - key));
                EACH_OF_TILE(r, half) totals[r][half] += _mm256_cvtepi32_ps(sums[r][half]);
            }
            float *output = job->output + row * stride + first + column;
            EACH(r, least(ROWS, length - row)) UNROLLED(half, 2) _mm256_storeu_ps(
                output + r * stride + 8 * half, totals[r][half] * (value_scale / divisors[r]));
        }
    }
    free(queries);
    return 1;
}
