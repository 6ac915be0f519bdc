// GELU to within 0.0001, which is far less than the next linear map rounds away.

#include "kernels.h"

// max(x, 0) - |x| Q(|x|), where Q is the upper tail of the normal distribution.
INLINE __m256 gelu(__m256 x) {
    __m256 a = _mm256_min_ps(magnitude(x), _mm256_set1_ps(6));
    __m256 log_tail = ((-0.0248852f * a - 0.4988222f) * a - 1.1292432f) * a - 1.0035326f;  // a fit
    return _mm256_max_ps(_mm256_setzero_ps(), x) - a * power_of_two(log_tail);
}

AVX2 int gelu_job(const void *arguments, size_t job) {
    Gelu own = *(const Gelu *)arguments;
    size_t at = job * GELU_JOB_SIZE, end = least(at + GELU_JOB_SIZE, own.count);
    for (; at + 8 <= end; at += 8) _mm256_storeu_ps(own.output + at, gelu(floats(own.input + at)));
    for (; at < end; at++) own.output[at] = gelu(_mm256_set1_ps(own.input[at]))[0];
    return 1;
}
