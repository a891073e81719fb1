/* Image types, and the instructions that sample, read, write and query images. */
#include "validate/rules/rules.h"

typedef struct Image {
    Id type, sampled_type;
    uint32_t dim, arrayed, multisampled, sampled, format;
} Image;

/* What an instruction does. */
enum {
    IMPLICIT_LOD = 1 << 0,
    EXPLICIT_LOD = 1 << 1,
    GATHER = 1 << 2,
    FETCH = 1 << 3,
    READ = 1 << 4,
    WRITE = 1 << 5,
    COMPARES = 1 << 6,
    PROJECTS = 1 << 7,
    SPARSE = 1 << 8,
    SAMPLES = IMPLICIT_LOD | EXPLICIT_LOD | GATHER
};

enum {
    WITH_SAMPLER = 1,
    WITHOUT_SAMPLER = 2,
    ACCESS = 7 /* the optional arg of an image type */
};

static Image image_of(const Validator *v, Id type)
{
    if (ir_op(v->m, type) == OpTypeSampledImage)
        type = ir_arg(v->m, type, 0);
    const uint32_t *args = ir_inst(v->m, type)->args;
    return (Image){type, args[0], args[1], args[3], args[4], args[5], args[6]};
}

static bool expect_image(Validator *v, uint32_t op, Image *image)
{
    if (!require(
            v, ir_op(v->m, arg_type(v, 0)) == op, "the first operand must be %s, but has type %s",
            op == OpTypeImage ? "an image" : "a sampled image", describe_type(v, arg_type(v, 0))))
        return false;
    *image = image_of(v, arg_type(v, 0));
    return true;
}

/* The coordinates within one layer. */
static uint32_t plane_size(const Image *image)
{
    return image->dim == Dim1D || image->dim == DimBuffer ? 1
           : image->dim == Dim3D || image->dim == DimCube ? 3
                                                          : 2;
}

static bool has_levels(const Image *image)
{
    return image->dim <= DimCube;
}

static bool format_suits(const Validator *v, const Image *image)
{
    uint32_t format = image->format;
    bool wide = format == ImageFormatR64ui || format == ImageFormatR64i;
    if (format == ImageFormatUnknown || format > ImageFormatR64i)
        return true;
    return has_trait(v, image->sampled_type, format < ImageFormatRgba32i ? OF_FLOAT : OF_INT) &&
           wide == (v->facts[image->sampled_type].width == 64);
}

static void check_vulkan_image_type(Validator *v, const Image *image)
{
    bool half = fits(v, image->sampled_type, FLOAT | WIDTH_16) &&
                has_capability(v, CapabilityFloat16ImageAMD);
    require(v,
            half || fits(v, image->sampled_type, FLOAT32) ||
                fits(v, image->sampled_type, INT | WIDTH_32 | WIDTH_64),
            "the sampled type must be a 32-bit float or a 32- or 64-bit integer" VUID(
                "OpTypeImage-04656"));
    require(v, image->sampled, "Sampled must be 1 or 2" VUID("OpTypeImage-04657"));
    require(v, image->dim != DimRect, "Dim cannot be Rect" VUID("OpTypeImage-09638"));
    require(v, image->dim != DimSubpassData || !image->arrayed,
            "subpass data cannot be arrayed" VUID("OpTypeImage-06214"));
    require(v, format_suits(v, image),
            "the format does not suit the sampled type" VUID("Image-04965"));
}

static void check_opencl_image_type(Validator *v, const Image *image)
{
    require(v,
            ir_op(v->m, image->sampled_type) == OpTypeVoid && !image->sampled &&
                !image->multisampled,
            "in OpenCL the sampled type must be void, and Sampled and MS 0");
    require(v, !image->arrayed || image->dim <= Dim2D,
            "in OpenCL only 1D and 2D images can be arrayed");
    require(v, HAS_OPERAND(v->inst, ImageTypeOperands, access),
            "in OpenCL an image needs an access qualifier");
}

void check_image_type(Validator *v)
{
    Image image = image_of(v, v->id);
    if (v->inst->op == OpTypeSampledImage) {
        require(v, image.sampled != WITHOUT_SAMPLER, "a storage image cannot be sampled%s",
                IF_VULKAN(v, "OpTypeSampledImage-06671"));
        require(v, image.dim != DimBuffer || !is_at_least(v, 6),
                "from SPIR-V 1.6 on, a buffer cannot be sampled");
        return;
    }
    require(v,
            v->inst->args[2] <= 2 && image.arrayed <= 1 && image.multisampled <= 1 &&
                image.sampled <= 2,
            "Depth and Sampled must be at most 2, and Arrayed and MS at most 1");
    if (fits(v, image.sampled_type, INT | WIDTH_64))
        advise(v, has_capability(v, CapabilityInt64ImageEXT),
               "a 64-bit image needs the capability Int64ImageEXT");
    if (image.dim == DimTileImageDataEXT)
        require(v,
                ir_op(v->m, image.sampled_type) != OpTypeVoid && !as_image_type(v->inst)->depth &&
                    !image.arrayed,
                "a tile image must have a sampled type, and Depth and Arrayed 0");
    if (image.dim == DimSubpassData || image.dim == DimTileImageDataEXT)
        require(v, image.sampled == WITHOUT_SAMPLER && image.format == ImageFormatUnknown,
                "an attachment must have Sampled 2 and an Unknown format");
    else if (image.multisampled && image.sampled == WITHOUT_SAMPLER)
        need_capability(v, CapabilityStorageImageMultisample, "a multisampled storage image");
    if (v->rules->vulkan)
        check_vulkan_image_type(v, &image);
    else if (v->rules->opencl)
        check_opencl_image_type(v, &image);
}

static void need_derivatives(Validator *v)
{
    forbid_entries(v, LACKS_DERIVATIVE_GROUP | (ALL_STAGES & ~STAGES_WITH_DERIVATIVES),
                   "an implicit level of detail needs a fragment shader or a DerivativeGroup mode");
}

static void expect_lanes(Validator *v, uint32_t index, Pattern pattern, uint32_t lanes)
{
    if (expect_arg(v, index, pattern))
        require(v, v->facts[v->inst->args[index]].lanes == lanes,
                "operand %u must have %u components", index + 1, lanes);
}

/* Of coordinates and levels of detail. */
static Pattern usual_width(const Validator *v)
{
    return v->rules->amd_float16 ? WIDTH_16 | WIDTH_32 : WIDTH_32;
}

static void expect_coordinate(Validator *v, Pattern pattern, uint32_t lanes)
{
    if (expect_arg(v, 1, pattern | usual_width(v)))
        require(v, v->facts[v->inst->args[1]].lanes >= lanes,
                "the coordinate must have at least %u components", lanes);
}

static void check_four_offsets(Validator *v, const Image *image, uint32_t kind, uint32_t index)
{
    Id type = arg_type(v, index);
    require(v, kind & GATHER && image->dim != DimCube,
            "four offsets are for gathering from what is no cube");
    require(v,
            ir_op(v->m, type) == OpTypeArray && type_default_length(v->m, type) == 4 &&
                fits(v, ir_arg(v->m, type, 0), INT_VECTOR | LANES_2),
            "the offsets must be an array of 4 vectors of 2 integers");
}

/* Checks the parameters of one image operand from arg `at` on, and returns how many it has. */
static uint32_t check_image_operand(Validator *v, const Image *image, uint32_t kind, uint32_t bit,
                                    uint32_t at)
{
    bool amd_gather = kind & GATHER && has_capability(v, CapabilityImageGatherBiasLodAMD);
    bool is_raw_hlsl = v->rules->before_legalization && !is_strict(v);
    bool amd_storage = kind & (READ | WRITE) && has_capability(v, CapabilityImageReadWriteLodAMD);
    if (bit & (ImageOperandsBiasMask | ImageOperandsLodMask | ImageOperandsMinLodMask))
        require(v, has_levels(image) && !image->multisampled, "this image has no levels of detail");
    switch (bit) {
    case ImageOperandsBiasMask:
        require(v, kind & IMPLICIT_LOD || amd_gather, "Bias needs an implicit level of detail");
        expect_arg(v, at, FLOAT | usual_width(v));
        return 1;
    case ImageOperandsLodMask:
        require(v, kind & (EXPLICIT_LOD | FETCH) || amd_gather || amd_storage,
                "Lod needs a fetch or an explicit level of detail");
        expect_arg(v, at, (kind & SAMPLES ? FLOAT : INT) | usual_width(v));
        return 1;
    case ImageOperandsGradMask:
        require(v, kind & EXPLICIT_LOD, "Grad needs an explicit level of detail");
        expect_lanes(v, at, FLOATS, plane_size(image));
        expect_lanes(v, at + 1, FLOATS, plane_size(image));
        return 2;
    case ImageOperandsConstOffsetMask:
    case ImageOperandsOffsetMask: {
        bool constant = bit == ImageOperandsConstOffsetMask && !v->rules->before_legalization;
        require(v, image->dim != DimCube, "a cube image cannot have an offset");
        require(v,
                bit != ImageOperandsOffsetMask || kind & GATHER || v->rules->before_legalization ||
                    !lacks_feature(v, SPK_ALLOW_OFFSET_TEXTURE_OPERAND),
                "outside a gather, Offset needs maintenance8 (--allow-offset-texture-operand) "
                "[VUID-RuntimeSpirv-Offset-10213]");
        require(v, !v->rules->opencl || bit == ImageOperandsOffsetMask,
                "OpenCL does not have ConstOffset");
        expect_lanes(v, at, INTS | (constant ? CONSTANT : 0), plane_size(image));
        return 1;
    }
    case ImageOperandsConstOffsetsMask:
        expect_arg(v, at, ANYTHING | (is_raw_hlsl ? 0 : CONSTANT));
        /* fall through */
    case ImageOperandsOffsetsMask: check_four_offsets(v, image, kind, at); return 1;
    case ImageOperandsSampleMask:
        require(v, !(kind & SAMPLES) && image->multisampled,
                "Sample is for reading or writing a multisampled image");
        expect_arg(v, at, INT);
        return 1;
    case ImageOperandsMinLodMask: expect_arg(v, at, FLOAT | usual_width(v)); return 1;
    case ImageOperandsMakeTexelAvailableMask:
    case ImageOperandsMakeTexelVisibleMask:
        require(v, kind & (bit == ImageOperandsMakeTexelVisibleMask ? READ : WRITE),
                "MakeTexelAvailable is for writes, and MakeTexelVisible for reads");
        check_memory_scope(v, at);
        return 1;
    default: return 0;
    }
}

static void check_signedness(Validator *v, const Image *image, uint32_t mask)
{
    uint32_t format = image->format;
    bool is_signed = has_trait(v, image->sampled_type, OF_SIGNED);
    require(v, !is_signed || !(mask & ImageOperandsZeroExtendMask) || !v->inst->type,
            "ZeroExtend cannot give a signed result");
    is_signed =
        mask & ImageOperandsSignExtendMask || (is_signed && !(mask & ImageOperandsZeroExtendMask));
    bool holds_signed = format < ImageFormatRgba32ui || format == ImageFormatR64i;
    vulkan_require(v, format < ImageFormatRgba32i || is_signed == holds_signed,
                   "the access and the image's format differ in signedness" VUID("Image-04965"));
}

static void check_image_operands(Validator *v, const Image *image, uint32_t kind, uint32_t at)
{
    uint32_t mask = at < v->inst->count ? v->inst->args[at++] : 0;
    require(v, mask & ImageOperandsSampleMask || !image->multisampled,
            "a multisampled image needs the operand Sample");
    if (kind & EXPLICIT_LOD)
        advise(v, mask & (ImageOperandsLodMask | ImageOperandsGradMask),
               "an explicit level of detail needs Lod or Grad");
    require(v, !v->rules->opencl || !(kind & WRITE) || !mask,
            "in OpenCL a write cannot have image operands");
    if (has_trait(v, image->sampled_type, OF_INT))
        check_signedness(v, image, mask);
    if (!mask)
        return;
    require(
        v,
        !has_several(mask & (ImageOperandsBiasMask | ImageOperandsLodMask | ImageOperandsGradMask)),
        "Bias, Lod and Grad exclude each other");
    require(v,
            !has_several(mask & (ImageOperandsConstOffsetMask | ImageOperandsOffsetMask |
                                 ImageOperandsConstOffsetsMask | ImageOperandsOffsetsMask)),
            "there can be only one kind of offset");
    require(v, !has_several(mask & (ImageOperandsSignExtendMask | ImageOperandsZeroExtendMask)),
            "SignExtend and ZeroExtend exclude each other");
    require(v,
            !(mask & ImageOperandsMinLodMask) || kind & (IMPLICIT_LOD | GATHER) ||
                mask & ImageOperandsGradMask,
            "MinLod needs an implicit level of detail or Grad");
    require(v,
            mask & ImageOperandsNonPrivateTexelMask ||
                !(mask & (ImageOperandsMakeTexelAvailableMask | ImageOperandsMakeTexelVisibleMask)),
            "MakeTexelAvailable and MakeTexelVisible need NonPrivateTexel");
    for (; mask; mask &= mask - 1)
        at += check_image_operand(v, image, kind, 1u << lowest_bit_index(mask), at);
}

static void check_texel(Validator *v, const Image *image, uint32_t kind)
{
    Id type = kind & WRITE ? arg_type(v, 2) : v->inst->type;
    if (kind & SPARSE) {
        const Inst *pair = ir_inst(v->m, type);
        if (!require(v, pair->op == OpTypeStruct && pair->count == 2 && fits(v, pair->args[0], INT),
                     "the result must be a struct of an integer and a texel"))
            return;
        type = pair->args[1];
    }
    if (kind & COMPARES && !(kind & GATHER))
        require(v, fits(v, type, INT | FLOAT), "the texel must be a numeric scalar");
    else if (kind & (READ | WRITE))
        require(v, fits(v, type, NUMBERS), "the texel must be a numeric scalar or vector");
    else
        require(v, fits(v, type, INT_VECTOR | FLOAT_VECTOR | LANES_4),
                "the texel must be a vector of 4 numbers");
    if (kind & READ && v->rules->opencl)
        require(v,
                as_image_type(ir_inst(v->m, image->type))->depth ? fits(v, type, FLOAT)
                                                                 : v->facts[type].lanes == 4,
                "in OpenCL the texel must have 4 components, or be one float of depth");
    if (kind & READ)
        vulkan_require(v, v->facts[type].lanes == 4,
                       "the texel must have 4 components" VUID("Result-04780"));
    require(v,
            component_of(v, type) == image->sampled_type ||
                ir_op(v->m, image->sampled_type) == OpTypeVoid,
            "the texel's components must be of the image's sampled type, %s",
            describe_type(v, image->sampled_type));
}

static void check_sampling(Validator *v, const Image *image, uint32_t kind)
{
    bool integers = kind == EXPLICIT_LOD && has_capability(v, CapabilityKernel);
    require(v, !image->multisampled, "a multisampled image cannot be sampled");
    expect_coordinate(v, integers ? NUMBERS : FLOATS,
                      plane_size(image) + image->arrayed + !!(kind & PROJECTS));
    if (kind & PROJECTS)
        require(v, !image->arrayed && (image->dim <= Dim3D || image->dim == DimRect),
                "projection needs a 1D, 2D, 3D or Rect image that is not arrayed");
    if (kind & GATHER)
        require(v, image->dim == Dim2D || image->dim == DimCube || image->dim == DimRect,
                "gathering needs a 2D, Cube or Rect image");
    if (kind & COMPARES) {
        expect_arg(v, 2, FLOAT32);
        vulkan_require(v, image->dim != Dim3D,
                       "a 3D image cannot be compared" VUID("OpImage-04777"));
    } else if (kind & GATHER && expect_arg(v, 2, INT32)) {
        vulkan_require(v, has_trait(v, v->inst->args[2], IS_CONSTANT),
                       "the component must be a constant" VUID("OpImageGather-04664"));
    }
    if (kind & IMPLICIT_LOD)
        need_derivatives(v);
}

static void check_storage_access(Validator *v, const Image *image, uint32_t kind)
{
    require(v, image->sampled != WITH_SAMPLER, "the image must be a storage image");
    require(v, image->dim != DimTileImageDataEXT, "a tile image cannot be accessed this way");
    expect_coordinate(v, NUMBERS, image->dim == DimCube ? 3 : plane_size(image) + image->arrayed);
    advise(v, kind & WRITE || has_trait(v, v->inst->args[1], OF_INT),
           "the coordinate must be of integers");
    if (image->dim == DimSubpassData) {
        require(v, kind == READ, "subpass data can only be read, and not sparsely");
        restrict_stages(v, STAGE_FRAGMENT, "subpass data is for fragment shaders");
        uint64_t place;
        require(v,
                v->rules->before_legalization ||
                    (ir_const_splat_bits(v->m, v->inst->args[1], &place) && !place),
                "subpass data must be read at the constant (0, 0)%s",
                IF_VULKAN(v, "SubpassData-04660"));
        return;
    }
    if (image->sampled != WITHOUT_SAMPLER)
        return;
    if (image->dim == Dim1D)
        need_capability(v, CapabilityImage1D, "a 1D storage image");
    else if (image->dim == DimRect)
        need_capability(v, CapabilityImageRect, "a Rect storage image");
    else if (image->dim == DimBuffer)
        need_capability(v, CapabilityImageBuffer, "a storage texel buffer");
    else if (image->dim == DimCube && image->arrayed)
        need_capability(v, CapabilityImageCubeArray, "a cube array storage image");
    if (image->multisampled && image->arrayed)
        need_capability(v, CapabilityImageMSArray, "a multisampled array storage image");
    if (v->rules->vulkan && image->format == ImageFormatUnknown)
        need_capability(v,
                        kind & READ ? CapabilityStorageImageReadWithoutFormat
                                    : CapabilityStorageImageWriteWithoutFormat,
                        "an image of Unknown format");
}

static void check_access(Validator *v, uint32_t kind)
{
    Image image;
    if (!expect_image(v, kind & SAMPLES ? OpTypeSampledImage : OpTypeImage, &image))
        return;
    check_texel(v, &image, kind);
    if (kind & SAMPLES) {
        check_sampling(v, &image, kind);
    } else if (kind & FETCH) {
        require(v, image.sampled == WITH_SAMPLER && image.dim != DimCube,
                "a fetch needs an image with Sampled 1 that is no cube");
        expect_coordinate(v, INTS, plane_size(&image) + image.arrayed);
    } else {
        check_storage_access(v, &image, kind);
    }
    uint32_t operands = kind & (COMPARES | GATHER | WRITE) ? 3 : 2;
    check_image_operands(v, &image, kind, operands + (v->inst->op == OpImageGatherQCOM));
}

static void check_size_query(Validator *v, const Image *image)
{
    uint32_t lanes = (image->dim == DimCube ? 2 : plane_size(image)) + image->arrayed;
    if (expect_result(v, INTS))
        require(v, v->facts[v->id].lanes == lanes, "the result must have %u components", lanes);
}

static void check_level_query(Validator *v, const Image *image)
{
    require(v, has_levels(image), "this image has no levels of detail");
    vulkan_require(v, image->sampled == WITH_SAMPLER,
                   "the image must have Sampled 1" VUID("OpImageQuerySizeLod-04659"));
}

static void check_query(Validator *v)
{
    Image image;
    if (!expect_image(v, v->inst->op == OpImageQueryLod ? OpTypeSampledImage : OpTypeImage, &image))
        return;
    switch (v->inst->op) {
    case OpImageQuerySizeLod:
        check_size_query(v, &image);
        check_level_query(v, &image);
        require(v, !image.multisampled, "a multisampled image has no levels of detail");
        expect_arg(v, 1, INT32);
        break;
    case OpImageQuerySize:
        check_size_query(v, &image);
        require(v,
                has_levels(&image) ? image.multisampled || image.sampled != WITH_SAMPLER
                                   : image.dim == DimBuffer || image.dim == DimRect,
                "this image's size must be asked for with OpImageQuerySizeLod, if it has one");
        break;
    case OpImageQueryLod:
        expect_result(v, FLOAT_VECTOR | LANES_2);
        check_level_query(v, &image);
        expect_coordinate(v, FLOATS, plane_size(&image));
        need_derivatives(v);
        break;
    case OpImageQueryLevels:
        expect_result(v, INT);
        check_level_query(v, &image);
        break;
    case OpImageQuerySamples:
        expect_result(v, INT);
        require(v, image.dim == Dim2D && image.multisampled,
                "the image must be 2D and multisampled");
        break;
    default:
        expect_result(v, INT);
        require(v, image.dim != DimTileImageDataEXT, "a tile image cannot be queried");
    }
}

static void check_sampled_image(Validator *v)
{
    Image image;
    if (!require(v, ir_op(v->m, v->inst->type) == OpTypeSampledImage,
                 "the result must be a sampled image") ||
        !expect_image(v, OpTypeImage, &image))
        return;
    Image result = image_of(v, v->inst->type);
    require(v,
            image.sampled_type == result.sampled_type && image.dim == result.dim &&
                image.arrayed == result.arrayed && image.multisampled == result.multisampled &&
                image.sampled == result.sampled && image.format == result.format &&
                ir_arg(v->m, image.type, ACCESS) == ir_arg(v->m, result.type, ACCESS),
            "the image's type must be the result's image type, apart from Depth");
    require(v, image.dim != DimSubpassData, "subpass data cannot be sampled");
    require(v, ir_op(v->m, arg_type(v, 1)) == OpTypeSampler,
            "the second operand must be a sampler");
}

void check_texel_pointer(Validator *v)
{
    const Module *m = v->m;
    bool untyped = v->inst->op == OpUntypedImageTexelPointerEXT;
    Id type = untyped ? v->inst->args[0] : ir_pointee_type(m, arg_type(v, 0));
    Id texel = ir_pointee_type(m, v->inst->type);
    require(v, ir_storage_of(m, v->id) == StorageClassImage, "the result must point into Image");
    if (!type ||
        !require(v, ir_op(m, type) == OpTypeImage, "the first operand must point to an image"))
        return;
    Image image = image_of(v, type);
    bool halves =
        has_capability(v, CapabilityAtomicFloat16VectorNV) && has_trait(v, texel, FORM_VECTOR);

    require(v, !texel || halves || texel == image.sampled_type,
            "the result must point to the image's sampled type");
    require(v, image.dim != DimSubpassData && image.dim != DimTileImageDataEXT,
            "an attachment has no texel pointers");
    expect_lanes(v, 1 + untyped, INTS,
                 image.dim == DimCube ? 3 : plane_size(&image) + image.arrayed);
    require(v, image.multisampled || is_zero(v, v->inst->args[2 + untyped]),
            "the sample must be the constant 0 unless the image is multisampled");
    vulkan_require(v,
                   halves || image.format == ImageFormatR32f || image.format == ImageFormatR32i ||
                       image.format == ImageFormatR32ui || image.format == ImageFormatR64i ||
                       image.format == ImageFormatR64ui,
                   "the format must be R32f, R32i, R32ui, R64i or R64ui%s",
                   untyped ? VUID("OpUntypedImageTexelPointerEXT-11416")
                           : VUID("OpImageTexelPointer-04658"));
}

/* The eight ways to sample are numbered alike, with and without Sparse. */
static uint32_t sampling_kind(uint32_t number)
{
    return (number & 1 ? EXPLICIT_LOD : IMPLICIT_LOD) | (number & 2 ? COMPARES : 0) |
           (number & 4 ? PROJECTS : 0);
}

void check_image_rules(Validator *v)
{
    uint32_t op = v->inst->op;
    Image image;
    if (v->rules->has_special_textures)
        check_image_processing(v);
    if (op >= OpImageSampleImplicitLod && op <= OpImageSampleProjDrefExplicitLod)
        check_access(v, sampling_kind(op - OpImageSampleImplicitLod));
    else if (op >= OpImageSparseSampleImplicitLod && op <= OpImageSparseSampleDrefExplicitLod)
        check_access(v, sampling_kind(op - OpImageSparseSampleImplicitLod) | SPARSE);
    else if (op >= OpImageSparseSampleProjImplicitLod &&
             op <= OpImageSparseSampleProjDrefExplicitLod)
        reject(v, "this opcode is reserved");
    else if (op >= OpImageQueryFormat && op <= OpImageQuerySamples)
        check_query(v);

    switch (op) {
    case OpImageFetch: check_access(v, FETCH); break;
    case OpImageGatherQCOM:
    case OpImageGather: check_access(v, GATHER); break;
    case OpImageDrefGather: check_access(v, GATHER | COMPARES); break;
    case OpImageRead: check_access(v, READ); break;
    case OpImageWrite: check_access(v, WRITE); break;
    case OpImageSparseFetch: check_access(v, FETCH | SPARSE); break;
    case OpImageSparseGather: check_access(v, GATHER | SPARSE); break;
    case OpImageSparseDrefGather: check_access(v, GATHER | COMPARES | SPARSE); break;
    case OpImageSparseRead: check_access(v, READ | SPARSE); break;
    case OpImageSparseTexelsResident: expect_shape(v, BOOL, INT); break;
    case OpSampledImage: check_sampled_image(v); break;
    case OpImage:
        if (expect_image(v, OpTypeSampledImage, &image))
            expect_result_type(v, image.type);
        break;
    case OpColorAttachmentReadEXT:
    case OpDepthAttachmentReadEXT:
    case OpStencilAttachmentReadEXT: check_extension_rules(v); break;
    default: break;
    }
}
