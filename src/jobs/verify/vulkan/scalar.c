#include "jobs/verify/vulkan/scalar.h"

#include "base/floats.h"
#include "base/numerals.h"
#include "spirv/grammar.h"

uint32_t scalar_size(Scalar scalar)
{
    static const uint8_t sizes[] = {
        [SCALAR_U8] = 1,     [SCALAR_U16] = 2,     [SCALAR_U32] = 4,    [SCALAR_U64] = 8,
        [SCALAR_I8] = 1,     [SCALAR_I16] = 2,     [SCALAR_I32] = 4,    [SCALAR_I64] = 8,
        [SCALAR_F16] = 2,    [SCALAR_F32] = 4,     [SCALAR_F64] = 8,    [SCALAR_UNORM8] = 1,
        [SCALAR_SNORM8] = 1, [SCALAR_UNORM16] = 2, [SCALAR_SNORM16] = 2};
    return sizes[scalar];
}

double scalar_step(Scalar scalar)
{
    switch (scalar) {
    case SCALAR_F16: return 0x1p-10;
    case SCALAR_F32: return 0x1p-23;
    case SCALAR_F64: return 0x1p-52;
    case SCALAR_UNORM8: return 1.0 / UINT8_MAX;
    case SCALAR_UNORM16: return 1.0 / UINT16_MAX;
    case SCALAR_SNORM8: return 1.0 / INT8_MAX;
    case SCALAR_SNORM16: return 1.0 / INT16_MAX;
    default: return 0;
    }
}

/* Vulkan's devices are little-endian, as their hosts must be. */
uint64_t scalar_load_bits(Scalar scalar, const uint8_t *memory)
{
    uint64_t bits = 0;
    memcpy(&bits, memory, scalar_size(scalar));
    return bits;
}

void scalar_store_bits(Scalar scalar, uint8_t *memory, uint64_t bits)
{
    memcpy(memory, &bits, scalar_size(scalar));
}

double scalar_load(Scalar scalar, const uint8_t *memory)
{
    uint64_t bits = scalar_load_bits(scalar, memory);
    uint32_t width = 8 * scalar_size(scalar);
    if (scalar_is_float(scalar))
        return float_to_double(bits, width);
    bool is_signed = scalar_is_signed_integer(scalar) || scalar >= SCALAR_SNORM8;
    double whole = is_signed ? (double)sign_extend(bits, width) : (double)bits;
    return scalar_is_real(scalar) ? whole * scalar_step(scalar) : whole;
}

void scalar_store(Scalar scalar, uint8_t *memory, double value)
{
    if (scalar == SCALAR_F32)
        memcpy(memory, &(float){(float)value}, sizeof(float));
    else if (scalar_is_float(scalar))
        scalar_store_bits(scalar, memory, float_from_double(value, 8 * scalar_size(scalar)));
    else
        scalar_store_bits(scalar, memory, (uint64_t)(int64_t)(value / scalar_step(scalar)));
}

void scalar_print(Text *text, Scalar scalar, const uint8_t *memory)
{
    uint64_t bits = scalar_load_bits(scalar, memory);
    if (scalar_is_real(scalar)) {
        double value = scalar_load(scalar, memory);
        if (!real_is_finite(value))
            text_put(text, value > 0 ? "infinity" : value < 0 ? "-infinity" : "NaN");
        else if (scalar == SCALAR_F64)
            numeral_put_shortest(text, float_format(64), bits);
        else
            numeral_put_shortest(text, float_format(32), float_from_double(value, 32));
        return;
    }
    if (scalar_is_signed_integer(scalar))
        text_printf(text, "%lld", (long long)sign_extend(bits, 8 * scalar_size(scalar)));
    else
        text_put_unsigned(text, bits);
    if (bits > UINT16_MAX)
        text_printf(text, " (0x%llx)", (unsigned long long)bits);
}

static const Format image_formats[] = {
    [ImageFormatRgba32f] = {VK_FORMAT_R32G32B32A32_SFLOAT, SCALAR_F32, 4},
    [ImageFormatRgba16f] = {VK_FORMAT_R16G16B16A16_SFLOAT, SCALAR_F16, 4},
    [ImageFormatRgba16] = {VK_FORMAT_R16G16B16A16_UNORM, SCALAR_UNORM16, 4},
    [ImageFormatRgba8] = {VK_FORMAT_R8G8B8A8_UNORM, SCALAR_UNORM8, 4},
    [ImageFormatRgba16Snorm] = {VK_FORMAT_R16G16B16A16_SNORM, SCALAR_SNORM16, 4},
    [ImageFormatRgba8Snorm] = {VK_FORMAT_R8G8B8A8_SNORM, SCALAR_SNORM8, 4},
    [ImageFormatRgba32i] = {VK_FORMAT_R32G32B32A32_SINT, SCALAR_I32, 4},
    [ImageFormatRgba16i] = {VK_FORMAT_R16G16B16A16_SINT, SCALAR_I16, 4},
    [ImageFormatRgba8i] = {VK_FORMAT_R8G8B8A8_SINT, SCALAR_I8, 4},
    [ImageFormatRgba32ui] = {VK_FORMAT_R32G32B32A32_UINT, SCALAR_U32, 4},
    [ImageFormatRgba16ui] = {VK_FORMAT_R16G16B16A16_UINT, SCALAR_U16, 4},
    [ImageFormatRgba8ui] = {VK_FORMAT_R8G8B8A8_UINT, SCALAR_U8, 4},
    [ImageFormatRg32f] = {VK_FORMAT_R32G32_SFLOAT, SCALAR_F32, 2},
    [ImageFormatRg16f] = {VK_FORMAT_R16G16_SFLOAT, SCALAR_F16, 2},
    [ImageFormatRg16] = {VK_FORMAT_R16G16_UNORM, SCALAR_UNORM16, 2},
    [ImageFormatRg8] = {VK_FORMAT_R8G8_UNORM, SCALAR_UNORM8, 2},
    [ImageFormatRg16Snorm] = {VK_FORMAT_R16G16_SNORM, SCALAR_SNORM16, 2},
    [ImageFormatRg8Snorm] = {VK_FORMAT_R8G8_SNORM, SCALAR_SNORM8, 2},
    [ImageFormatRg32i] = {VK_FORMAT_R32G32_SINT, SCALAR_I32, 2},
    [ImageFormatRg16i] = {VK_FORMAT_R16G16_SINT, SCALAR_I16, 2},
    [ImageFormatRg8i] = {VK_FORMAT_R8G8_SINT, SCALAR_I8, 2},
    [ImageFormatRg32ui] = {VK_FORMAT_R32G32_UINT, SCALAR_U32, 2},
    [ImageFormatRg16ui] = {VK_FORMAT_R16G16_UINT, SCALAR_U16, 2},
    [ImageFormatRg8ui] = {VK_FORMAT_R8G8_UINT, SCALAR_U8, 2},
    [ImageFormatR32f] = {VK_FORMAT_R32_SFLOAT, SCALAR_F32, 1},
    [ImageFormatR16f] = {VK_FORMAT_R16_SFLOAT, SCALAR_F16, 1},
    [ImageFormatR16] = {VK_FORMAT_R16_UNORM, SCALAR_UNORM16, 1},
    [ImageFormatR8] = {VK_FORMAT_R8_UNORM, SCALAR_UNORM8, 1},
    [ImageFormatR16Snorm] = {VK_FORMAT_R16_SNORM, SCALAR_SNORM16, 1},
    [ImageFormatR8Snorm] = {VK_FORMAT_R8_SNORM, SCALAR_SNORM8, 1},
    [ImageFormatR32i] = {VK_FORMAT_R32_SINT, SCALAR_I32, 1},
    [ImageFormatR16i] = {VK_FORMAT_R16_SINT, SCALAR_I16, 1},
    [ImageFormatR8i] = {VK_FORMAT_R8_SINT, SCALAR_I8, 1},
    [ImageFormatR32ui] = {VK_FORMAT_R32_UINT, SCALAR_U32, 1},
    [ImageFormatR16ui] = {VK_FORMAT_R16_UINT, SCALAR_U16, 1},
    [ImageFormatR8ui] = {VK_FORMAT_R8_UINT, SCALAR_U8, 1},
    [ImageFormatR64i] = {VK_FORMAT_R64_SINT, SCALAR_I64, 1},
    [ImageFormatR64ui] = {VK_FORMAT_R64_UINT, SCALAR_U64, 1},
    [ImageFormatR11fG11fB10f] = {VK_FORMAT_B10G11R11_UFLOAT_PACK32, SCALAR_U32, 1},
    [ImageFormatRgb10A2] = {VK_FORMAT_A2B10G10R10_UNORM_PACK32, SCALAR_U32, 1},
    [ImageFormatRgb10a2ui] = {VK_FORMAT_A2B10G10R10_UINT_PACK32, SCALAR_U32, 1},
};

Format format_of_image(uint32_t image_format)
{
    return image_formats[image_format < COUNT_OF(image_formats) ? image_format
                                                                : ImageFormatUnknown];
}

Format format_of_vector(Scalar scalar)
{
    switch (scalar) {
    case SCALAR_F64: return (Format){VK_FORMAT_R64G64B64A64_SFLOAT, scalar, 4};
    case SCALAR_I64: return (Format){VK_FORMAT_R64G64B64A64_SINT, scalar, 4};
    case SCALAR_U64: return (Format){VK_FORMAT_R64G64B64A64_UINT, scalar, 4};
    default: break;
    }
    if (scalar_is_real(scalar))
        return image_formats[ImageFormatRgba32f];
    return image_formats[scalar_is_signed_integer(scalar) ? ImageFormatRgba32i
                                                          : ImageFormatRgba32ui];
}
