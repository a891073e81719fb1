/* Textures and typed buffers. */
#include "analysis/requirements.h"
#include "jobs/dxil/lower/operations.h"
#include "jobs/dxil/lower/resources.h"

enum {
    SAMPLE_COORDINATES = 2, /* where these arguments start */
    SAMPLE_OFFSETS = 6,
    SAMPLE_EXTRAS = 9,
    OFFSET_BITS = 4,
    GATHER_OFFSET_BITS = 6,
    MOST_SAMPLES = 16,
    SAMPLE_POSITIONS_KEY = 0x200 /* tells the table from other private variables */
};

typedef struct Image {
    const Resource *resource;
    const ImageShape *shape;
    Id id;
    Id number_type; /* of a texel's components */
} Image;

/* An image instruction in the making. Optional operands must come in the order of their bits. */
typedef struct ImageArgs {
    uint32_t words[12], count, mask_at;
} ImageArgs;

static Image load_image(Translator *t, const LlvmValue *handle)
{
    Image image = {.resource = dx_resource_of(t, handle)};
    image.shape = dx_image_shape(t, image.resource);
    image.id = dx_load_descriptor(t, handle);
    image.number_type = ir_as_image_type(t->m, dx_type_of(t, image.id))->texel;
    return image;
}

static bool is_storage(const Image *image)
{
    return image->resource->declared.resource_class == DXIL_UAV;
}

static bool is_signed(const Image *image)
{
    return image->resource->declared.component.is_signed;
}

static bool has_levels(const Image *image)
{
    return !is_storage(image) && !image->shape->is_multisampled && image->shape->dim != DimBuffer;
}

static Id with_sampler(Translator *t, const Image *image, const LlvmValue *handle)
{
    Id sampler = dx_load_descriptor(t, handle);
    Id type = ir_intern(t->m, OpTypeSampledImage, 0, WORDS(dx_type_of(t, image->id)));
    Builder b = dx_builder(t, value_traits(t->m, image->id) | value_traits(t->m, sampler));
    return build(&b, OpSampledImage, type, WORDS(image->id, sampler));
}

static void add_word(ImageArgs *args, uint32_t word)
{
    args->words[args->count++] = word;
}

static void add_optional(ImageArgs *args, uint32_t bit, Id operand)
{
    if (!args->mask_at)
        args->mask_at = args->count++;
    args->words[args->mask_at] |= bit;
    add_word(args, operand);
}

/* Direct3D takes the low bits of an offset, with a sign. */
static Id wrap_offset(Translator *t, Id offset, uint32_t bits)
{
    Id zero = dx_uint(t, 0);
    return dx_emit(t, OpBitFieldSExtract, t->u32, offset, zero, dx_uint(t, bits));
}

/* As signed integers, or zero if there is none. */
static Id offset_vector(Translator *t, const Image *image, const Id *offsets, uint32_t bits)
{
    if (image->shape->dim == DimCube)
        return 0;
    Id components[3];
    bool has_any = false;
    for (uint32_t i = 0; i < image->shape->axes; i++) {
        components[i] =
            build_reinterpret(&t->b, ir_type_int(t->m, 32, true), wrap_offset(t, offsets[i], bits));
        has_any |= !fold_is_int(t->m, components[i], 0);
    }
    return has_any ? build_vector(&t->b, components, image->shape->axes) : 0;
}

static void add_offset(Translator *t, ImageArgs *args, Id offset)
{
    if (ir_is_constant(t->m, offset)) {
        add_optional(args, ImageOperandsConstOffsetMask, offset);
    } else if (offset) {
        ir_require(t->m, CapabilityImageGatherExtended);
        add_optional(args, ImageOperandsOffsetMask, offset);
    }
}

/* Emits the sparse form of the instruction if its status is used, and returns the texel. */
static Id read_image(Translator *t, DxCall *call, Op op, Op sparse_op, Id type,
                     const ImageArgs *args)
{
    if (!(call->used >> DX_STATUS_MEMBER & 1))
        return build(&t->b, op, type, args->words, args->count);
    ir_require(t->m, CapabilitySparseResidency);
    Id pair_type = ir_add(t->m, SECTION_GLOBALS, OpTypeStruct, 0, WORDS(t->u32, type));
    Id pair = build(&t->b, sparse_op, pair_type, args->words, args->count);
    Id is_resident =
        dx_emit(t, OpImageSparseTexelsResident, t->boolean, build_extract(&t->b, pair, 0));
    call->members[DX_STATUS_MEMBER] = build_convert(&t->b, t->u32, is_resident, false);
    return build_extract(&t->b, pair, 1);
}

Id dx_op_check_access(Translator *t, DxCall *call)
{
    return build_convert(&t->b, t->boolean, call->args[0], false);
}

static Id texel_type(Translator *t, const Image *image)
{
    return ir_type_vector(t->m, image->number_type, 4);
}

static Id query_size(Translator *t, const Image *image, Id level)
{
    Id type = ir_type_vector(t->m, t->u32, image->shape->sizes);
    ir_require(t->m, CapabilityImageQuery);
    return has_levels(image) ? dx_emit(t, OpImageQuerySizeLod, type, image->id, level)
                             : dx_emit(t, OpImageQuerySize, type, image->id);
}

static Id query_level(Translator *t, const Image *image, Id sampled, const Id *coordinates,
                      bool is_clamped)
{
    ir_require(t->m, CapabilityImageQuery);
    dx_use_quads(t);
    Id position = build_vector(&t->b, coordinates, image->shape->axes);
    Id levels = dx_emit(t, OpImageQueryLod, ir_type_vector(t->m, t->f32, 2), sampled, position);
    return build_extract(&t->b, levels, !is_clamped);
}

static bool takes_derivatives(const DxCall *call)
{
    return call->opcode == DxSample || call->opcode == DxSampleBias ||
           call->opcode == DxSampleCmp || call->opcode == DxSampleCmpBias;
}

void dx_take_gradients(Translator *t, DxCall *call)
{
    if (!takes_derivatives(call))
        return;
    uint32_t compares = call->detail & SAMPLE_COMPARE ? 1 : 0;
    uint32_t axes = dx_image_shape(t, dx_resource_of(t, call->operands[0]))->axes;
    Id *extras = call->args + SAMPLE_EXTRAS + compares, clamp = call->args[call->count - 1];
    Id scale = call->detail & SAMPLE_BIAS ? dx_glsl(t, GlslExp2, extras[0]) : 0;
    ir_require(t->m, CapabilityDerivativeControl);
    dx_use_quads(t);
    for (uint32_t direction = 0; direction < 2; direction++) {
        for (uint32_t axis = 0; axis < axes; axis++) {
            Id slope = dx_emit(t, direction ? OpDPdyCoarse : OpDPdxCoarse, t->f32,
                               call->args[SAMPLE_COORDINATES + axis]);
            extras[direction * 3 + axis] =
                scale ? build_binary(&t->b, OpFMul, slope, scale) : slope;
        }
    }
    extras[6] = clamp;
    call->count = (uint32_t)(extras + 7 - call->args);
    call->opcode = compares ? DxSampleCmpGrad : DxSampleGrad;
    call->detail = (call->detail & ~(uint32_t)SAMPLE_BIAS) | SAMPLE_GRADIENT;
}

static Id sample_at_offset(Translator *t, DxCall *call, uint32_t which, const void *axis)
{
    call->args[SAMPLE_OFFSETS + *(const uint32_t *)axis] = dx_uint(t, which);
    return dx_op_sample(t, call);
}

/* Without maintenance8, Vulkan samples only at constant offsets. Moving the coordinates is no way
 * round that: the sampler decides which levels are read, and each has texels of its own size. */
static Id sample_at_each_offset(Translator *t, DxCall *call, uint32_t axis)
{
    uint32_t values[1 << OFFSET_BITS];
    for (uint32_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i;
    if (!t->has_offset_switches)
        report(t->context, SPK_NOTE,
               "a sample at a computed offset is repeated for each offset; for a device with "
               "maintenance8, --allow-offset-texture-operand makes it one instruction");
    t->has_offset_switches = true;
    dx_take_gradients(t, call);
    Id selector = build_binary_with(&t->b, OpBitwiseAnd, call->args[SAMPLE_OFFSETS + axis],
                                    low_bits(OFFSET_BITS));
    return dx_switch(t, call, selector, values, COUNT_OF(values), sample_at_offset, &axis);
}

Id dx_op_sample(Translator *t, DxCall *call)
{
    static const uint16_t ops[2][2][2] = {
        {{OpImageSampleImplicitLod, OpImageSparseSampleImplicitLod},
         {OpImageSampleExplicitLod, OpImageSparseSampleExplicitLod}},
        {{OpImageSampleDrefImplicitLod, OpImageSparseSampleDrefImplicitLod},
         {OpImageSampleDrefExplicitLod, OpImageSparseSampleDrefExplicitLod}}};
    const ImageShape *shape = dx_image_shape(t, dx_resource_of(t, call->operands[0]));
    for (uint32_t axis = 0; axis < shape->axes; axis++)
        if (!ir_is_constant(t->m, call->args[SAMPLE_OFFSETS + axis]) &&
            !(t->context->flags & SPK_ALLOW_OFFSET_TEXTURE_OPERAND))
            return sample_at_each_offset(t, call, axis);
    uint32_t form = call->detail;
    bool compares = form & SAMPLE_COMPARE, is_explicit = !takes_derivatives(call);
    if (!is_explicit)
        dx_use_quads(t);
    Image image = load_image(t, call->operands[0]);
    Id sampled = with_sampler(t, &image, call->operands[1]);
    const Id *coordinates = call->args + SAMPLE_COORDINATES;
    const Id *extras = call->args + SAMPLE_EXTRAS + compares;
    Id offset = offset_vector(t, &image, call->args + SAMPLE_OFFSETS, OFFSET_BITS);
    if (offset && !ir_is_constant(t->m, offset))
        dx_require_feature(t, "maintenance8");

    ImageArgs args = {
        .words = {sampled, build_vector(&t->b, coordinates, image.shape->coordinates)}, .count = 2};
    if (compares)
        add_word(&args, call->args[SAMPLE_EXTRAS]);
    if (form & SAMPLE_BIAS)
        add_optional(&args, ImageOperandsBiasMask, extras[0]);
    if (form & (SAMPLE_LEVEL | SAMPLE_LEVEL_ZERO))
        add_optional(&args, ImageOperandsLodMask,
                     form & SAMPLE_LEVEL ? extras[0] : ir_const_float(t->m, 0));
    if (form & SAMPLE_GRADIENT) {
        add_optional(&args, ImageOperandsGradMask, build_vector(&t->b, extras, image.shape->axes));
        add_word(&args, build_vector(&t->b, extras + 3, image.shape->axes));
    }
    add_offset(t, &args, offset);
    if (form & SAMPLE_CLAMP && !fold_is_int(t->m, call->args[call->count - 1], 0)) {
        ir_require(t->m, CapabilityMinLod);
        add_optional(&args, ImageOperandsMinLodMask, call->args[call->count - 1]);
    }
    const uint16_t *op = ops[compares][is_explicit];
    Id type = compares ? image.number_type : texel_type(t, &image);
    dx_set_members(t, call, read_image(t, call, (Op)op[0], (Op)op[1], type, &args),
                   is_signed(&image));
    return 0;
}

/* Whether it is within the range that every device has. */
static bool is_short_offset(const Translator *t, Id offset)
{
    uint64_t bits;
    return ir_const_bits(t->m, offset, &bits) &&
           sign_extend(bits, GATHER_OFFSET_BITS) == sign_extend(bits, OFFSET_BITS);
}

static Id gather_channel(Translator *t, DxCall *call, const Image *image, uint32_t channel)
{
    bool compares = call->opcode == DxTextureGatherCmp;
    ImageArgs args = {.words = {with_sampler(t, image, call->operands[1])}, .count = 1};
    dx_check(t, image->shape->axes == 2 || image->shape->dim == DimCube,
             "a gather has the wrong kind of texture");
    add_word(&args,
             build_vector(&t->b, call->args + SAMPLE_COORDINATES, image->shape->coordinates));
    add_word(&args, compares ? call->args[9] : dx_uint(t, channel));
    const Id *offsets = call->args + SAMPLE_OFFSETS;
    if (!is_short_offset(t, offsets[0]) || !is_short_offset(t, offsets[1]))
        requirement_add(t->m, (spk_requirement){"texelGatherOffset", NULL, -32, 31});
    add_offset(t, &args, offset_vector(t, image, offsets, GATHER_OFFSET_BITS));
    return read_image(t, call, compares ? OpImageDrefGather : OpImageGather,
                      compares ? OpImageSparseDrefGather : OpImageSparseGather,
                      texel_type(t, image), &args);
}

Id dx_op_gather(Translator *t, DxCall *call)
{
    Image image = load_image(t, call->operands[0]);
    bool is_raw = call->opcode == DxTextureGatherRaw;
    uint32_t channel = is_raw ? 0 : call->args[8];
    if (channel && call->opcode == DxTextureGatherCmp)
        dx_unsupported(t, "GatherCmp%s is not supported: Vulkan compares only the red channel",
                       channel == 1   ? "Green"
                       : channel == 2 ? "Blue"
                                      : "Alpha");
    Id texels = gather_channel(t, call, &image, channel);
    if (!is_raw || ir_scalar_width(t->m, call->type) != 64) {
        dx_set_members(t, call, texels, is_signed(&image));
        return 0;
    }
    Id upper = gather_channel(t, call, &image, 1),
       pair = ir_type_vector(t->m, image.number_type, 2);
    for (uint32_t i = 0; i < 4; i++)
        if (call->used >> i & 1)
            call->members[i] = build_reinterpret(
                &t->b, call->type, dx_emit(t, OpVectorShuffle, pair, texels, upper, i, 4 + i));
    return 0;
}

Id dx_op_calculate_level(Translator *t, DxCall *call)
{
    Image image = load_image(t, call->operands[0]);
    return query_level(t, &image, with_sampler(t, &image, call->operands[1]),
                       call->args + SAMPLE_COORDINATES, !fold_is_int(t->m, call->args[5], 0));
}

static Id texel_position(Translator *t, const ImageShape *shape, const Id *coordinates)
{
    dx_check(t, shape->dim != DimCube, "a cube is accessed by texel");
    if (shape->dim != DimBuffer)
        dx_require_feature(t, "robustImageAccess2");
    return build_vector(&t->b, coordinates, shape->coordinates);
}

Id dx_load_texel(Translator *t, DxCall *call, const Id *coordinates, Id level_or_sample)
{
    Image image = load_image(t, call->operands[0]);
    dx_check(t, level_or_sample || image.shape->dim == DimBuffer, "a texture is read as a buffer");
    ImageArgs args = {.words = {image.id, texel_position(t, image.shape, coordinates)}, .count = 2};
    if (has_levels(&image))
        add_optional(&args, ImageOperandsLodMask, level_or_sample);
    else if (image.shape->is_multisampled)
        add_optional(&args, ImageOperandsSampleMask, level_or_sample);
    if (is_storage(&image) && image.resource->format == ImageFormatUnknown)
        ir_require(t->m, CapabilityStorageImageReadWithoutFormat);
    Id texel = read_image(t, call, is_storage(&image) ? OpImageRead : OpImageFetch,
                          is_storage(&image) ? OpImageSparseRead : OpImageSparseFetch,
                          texel_type(t, &image), &args);
    /* DXIL reads and writes a 64-bit texel as two words. */
    if (image.resource->has_64_bit_atomics)
        texel = build_reinterpret(&t->b, ir_type_vector(t->m, t->u32, 2),
                                  build_extract(&t->b, texel, 0));
    dx_set_members(t, call, texel, is_signed(&image));
    return 0;
}

Id dx_op_load_texture(Translator *t, DxCall *call)
{
    const ImageShape *shape = dx_image_shape(t, dx_resource_of(t, call->operands[0]));
    Id *coordinates = call->args + 2;
    for (uint32_t axis = 0; axis < shape->axes; axis++)
        coordinates[axis] = build_binary(&t->b, OpIAdd, coordinates[axis],
                                         wrap_offset(t, call->args[5 + axis], OFFSET_BITS));
    return dx_load_texel(t, call, coordinates, call->args[1]);
}

Id dx_store_texel(Translator *t, DxCall *call, const Id *coordinates, uint32_t first_value,
                  Id sample)
{
    Image image = load_image(t, call->operands[0]);
    dx_check(t, call->opcode != DxBufferStore || image.shape->dim == DimBuffer,
             "a texture is written as a buffer");
    Id values[4];
    for (uint32_t i = 0; i < 4; i++)
        values[i] = dx_extend(t, call->operands[first_value + i]->type, call->args[first_value + i],
                              is_signed(&image));
    if (image.resource->has_64_bit_atomics)
        values[0] = values[1] = values[2] = values[3] =
            build_reinterpret(&t->b, image.number_type, build_vector(&t->b, values, 2));
    ImageArgs args = {.words = {image.id, texel_position(t, image.shape, coordinates)}, .count = 2};
    Id texel = build_vector(&t->b, values, 4);
    add_word(&args, build_convert(&t->b, texel_type(t, &image), texel, is_signed(&image)));
    if (image.shape->is_multisampled)
        add_optional(&args, ImageOperandsSampleMask, sample ? sample : dx_uint(t, 0));
    if (image.resource->format == ImageFormatUnknown)
        ir_require(t->m, CapabilityStorageImageWriteWithoutFormat);
    build(&t->b, OpImageWrite, 0, args.words, args.count);
    return 0;
}

Id dx_op_store_texture(Translator *t, DxCall *call)
{
    return dx_store_texel(t, call, call->args + 1, 4,
                          call->opcode == DxTextureStoreSample ? call->args[9] : 0);
}

Id dx_texel_pointer(Translator *t, const LlvmValue *handle, const Id *coordinates)
{
    Access access = dx_access(t, handle);
    Id position = texel_position(t, dx_image_shape(t, access.resource), coordinates);
    Id image = dx_pointer_into(t, &access, dx_atomic_view(access.resource), NULL, 0);
    Id texel = ir_as_image_type(t->m, ir_pointee_of(t->m, image))->texel;
    Id type = ir_type_pointer(t->m, StorageClassImage, texel);
    Builder b = dx_builder(t, value_traits(t->m, image) & TRAIT_NON_UNIFORM);
    return build(&b, OpImageTexelPointer, type, WORDS(image, position, dx_uint(t, 0)));
}

/* The last member is the count of levels or samples. A level that does not exist has no size. */
Id dx_image_dimensions(Translator *t, DxCall *call)
{
    Image image = load_image(t, call->operands[0]);
    Id level = call->args[1], count = 0, exists = 0;
    bool checks_level = has_levels(&image) && dx_guards(t) && !fold_is_int(t->m, level, 0);
    ir_require(t->m, CapabilityImageQuery);
    if (image.shape->is_multisampled && call->used & 8)
        count = dx_emit(t, OpImageQuerySamples, t->u32, image.id);
    else if (has_levels(&image) && (checks_level || call->used & 8))
        count = dx_emit(t, OpImageQueryLevels, t->u32, image.id);
    if (checks_level)
        exists = build_compare(&t->b, OpULessThan, level, count);
    if (call->used & 7)
        dx_set_members(t, call, query_size(t, &image, level), false);
    for (uint32_t axis = 0; exists && axis < 3; axis++)
        if (call->members[axis])
            call->members[axis] = build_select(&t->b, exists, call->members[axis], dx_uint(t, 0));
    call->members[3] = count ? count : dx_uint(t, 1);
    return 0;
}

/* Sample i of n is at n + i, in sixteenths of a pixel from its centre. */
static Id sample_position_table(Translator *t)
{
    static const int8_t standard[2 * MOST_SAMPLES][2] = {
        {0, 0},  {0, 0},   {4, 4},   {-4, -4}, {-2, -6}, {6, -2},  {-6, 2}, {2, 6},
        {1, -3}, {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7},  {7, -7},
        {1, 1},  {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3},  {3, -5},
        {-2, 6}, {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7},  {-7, -8}};
    Id type = ir_type_array(t->m, ir_type_vector(t->m, t->f32, 2), COUNT_OF(standard));
    Id *table = dx_shared_variable(t, StorageClassPrivate, SAMPLE_POSITIONS_KEY, type);
    if (!*table) {
        Id positions[COUNT_OF(standard)];
        for (size_t i = 0; i < COUNT_OF(standard); i++) {
            Id x = ir_const_float(t->m, (float)standard[i][0] / 16);
            positions[i] =
                build_vector(&t->b, WORDS(x, ir_const_float(t->m, (float)standard[i][1] / 16)));
        }
        *table = ir_add_global(t->m, StorageClassPrivate, type,
                               ir_const_composite(t->m, type, positions, COUNT_OF(standard)));
    }
    return *table;
}

static Id sample_position(Translator *t, DxCall *call, Id count, Id index)
{
    dx_require_feature(t, "standardSampleLocations");
    Id exists = build_compare(&t->b, OpULessThan, index, count);
    exists = build_binary(&t->b, OpLogicalAnd, exists,
                          build_compare_with(&t->b, OpULessThanEqual, count, MOST_SAMPLES));
    Id entry = build_binary(&t->b, OpIAdd, count, index);
    entry = build_select(&t->b, exists, entry, dx_uint(t, 0));
    dx_set_members(t, call, dx_load(t, sample_position_table(t), entry), false);
    return 0;
}

Id dx_op_texture_sample_position(Translator *t, DxCall *call)
{
    ir_require(t->m, CapabilityImageQuery);
    Id count = dx_emit(t, OpImageQuerySamples, t->u32, load_image(t, call->operands[0]).id);
    return sample_position(t, call, count, call->args[1]);
}

/* Only the pipeline knows it. */
Id dx_op_target_sample_count(Translator *t, DxCall *call)
{
    (void)call;
    if (!t->sample_count) {
        t->sample_count = ir_add(t->m, SECTION_GLOBALS, OpSpecConstant, t->u32, WORDS(1));
        ir_decorate_with(t->m, t->sample_count, DecorationSpecId, 0);
        dx_name(t, t->sample_count, "RenderTargetSampleCount");
        dx_require_feature(t, "renderTargetSampleCount");
        report(t->context, SPK_NOTE,
               "set specialization constant 0 to the render target's sample count");
    }
    return t->sample_count;
}

Id dx_op_target_sample_position(Translator *t, DxCall *call)
{
    return sample_position(t, call, dx_op_target_sample_count(t, call), call->args[0]);
}
