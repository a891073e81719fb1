/* Small things that all code needs, and what differs between compilers. */
#ifndef SPVKIT_BASE_BASE_H
#define SPVKIT_BASE_BASE_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__GNUC__)
#define NORETURN __attribute__((noreturn))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define COLD __attribute__((cold))
#define MAY_ALIAS __attribute__((may_alias))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PREFETCH(address) __builtin_prefetch(address)
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(string, first) __attribute__((format(gnu_printf, string, first)))
#else
#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))
#endif
#else
#include <intrin.h>
#define NORETURN __declspec(noreturn)
#define NOINLINE __declspec(noinline)
#define ALWAYS_INLINE __forceinline
#define COLD
#define MAY_ALIAS
#define LIKELY(condition) (condition)
#define UNLIKELY(condition) (condition)
#define PREFETCH(address) (void)(address)
#define PRINTF_LIKE(string, first)
#endif

enum {
    CACHE_LINE_SIZE = 64
};

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Expands to two arguments: the given words as an array, and how many they are. */
#define WORDS(...)                                                                                 \
    (const uint32_t[]){__VA_ARGS__}, (uint32_t)COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

/* Negative, zero or positive, for qsort. */
static inline int compare_numbers(uint64_t a, uint64_t b)
{
    return (a > b) - (a < b);
}

/* `bits` must not be zero. */
static inline uint32_t lowest_bit_index(uint32_t bits)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctz(bits);
#else
    unsigned long index;
    _BitScanForward(&index, bits);
    return index;
#endif
}

/* The lowest `width` bits set, for a width of 0 to 64. */
static inline uint64_t low_bits(uint32_t width)
{
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

/* Reads the lowest `width` bits, 1 to 64 of them, as a two's complement number. */
static inline int64_t sign_extend(uint64_t bits, uint32_t width)
{
    uint64_t sign = UINT64_C(1) << ((width - 1) & 63);
    return (int64_t)(((bits & low_bits(width)) ^ sign) - sign);
}

static inline uint32_t swap_bytes(uint32_t word)
{
    return word >> 24 | (word >> 8 & 0xFF00) | (word << 8 & 0xFF0000) | word << 24;
}

/* Whether `text` is the `length` characters at `span`. */
static inline bool equals_span(const char *text, const char *span, size_t length)
{
    return strncmp(text, span, length) == 0 && !text[length];
}

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
