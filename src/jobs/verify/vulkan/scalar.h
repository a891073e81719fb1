/* The kinds of number that a shader's memory holds, and texel formats made of them. */
#ifndef SPVKIT_JOBS_VERIFY_VULKAN_SCALAR_H
#define SPVKIT_JOBS_VERIFY_VULKAN_SCALAR_H

#include "base/text.h"
#include "jobs/verify/vulkan/vulkan.gen.h"

typedef enum Scalar {
    SCALAR_NONE,
    SCALAR_U8,
    SCALAR_U16,
    SCALAR_U32,
    SCALAR_U64,
    SCALAR_I8,
    SCALAR_I16,
    SCALAR_I32,
    SCALAR_I64,
    SCALAR_F16,
    SCALAR_F32,
    SCALAR_F64,
    SCALAR_UNORM8,
    SCALAR_UNORM16,
    SCALAR_SNORM8,
    SCALAR_SNORM16
} Scalar;

static inline bool scalar_is_signed_integer(Scalar scalar)
{
    return scalar >= SCALAR_I8 && scalar <= SCALAR_I64;
}

/* Floats and normalized integers. */
static inline bool scalar_is_real(Scalar scalar)
{
    return scalar >= SCALAR_F16;
}

static inline bool scalar_is_float(Scalar scalar)
{
    return scalar >= SCALAR_F16 && scalar <= SCALAR_F64;
}

uint32_t scalar_size(Scalar scalar);

/* The distance between neighbouring values near 1; zero for an integer. */
double scalar_step(Scalar scalar);

uint64_t scalar_load_bits(Scalar scalar, const uint8_t *memory);
void scalar_store_bits(Scalar scalar, uint8_t *memory, uint64_t bits);

/* Only real scalars can be stored, and only values within their range. */
double scalar_load(Scalar scalar, const uint8_t *memory);
void scalar_store(Scalar scalar, uint8_t *memory, double value);

void scalar_print(Text *text, Scalar scalar, const uint8_t *memory);

static inline double real_magnitude(double value)
{
    return value < 0 ? -value : value;
}

static inline bool real_is_finite(double value)
{
    return value - value == 0;
}

/* A one-to-one hash, for seeded values and keys. */
static inline uint64_t scramble(uint64_t x)
{
    x = (x ^ x >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 29) * UINT64_C(0xD6E8FEB86659FD93);
    return x ^ x >> 32;
}

/* A packed format is one integer channel. */
typedef struct Format {
    VkFormat vulkan;
    Scalar scalar;
    uint32_t channels;
} Format;

/* The format for SPIR-V's ImageFormat; its `scalar` is SCALAR_NONE if there is none. */
Format format_of_image(uint32_t image_format);

/* Four channels of at least 32 bits that a shader can read as `scalar`. */
Format format_of_vector(Scalar scalar);

static inline uint32_t format_size(Format format)
{
    return scalar_size(format.scalar) * format.channels;
}

#endif
