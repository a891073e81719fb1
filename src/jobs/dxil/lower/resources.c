/* Declares each resource's variable when it is first used. */
#include "jobs/dxil/lower/resources.h"

#include "jobs/dxil/lower/templates.h"

enum {
    DEPTH_UNKNOWN = 2,
    IMAGE_SAMPLED = 1,
    IMAGE_STORAGE = 2
};

static const ImageShape image_shapes[] = {
    [DXIL_TEXTURE_1D] = {Dim1D, false, false, 1, 1, 1},
    [DXIL_TEXTURE_2D] = {Dim2D, false, false, 2, 2, 2},
    [DXIL_TEXTURE_2D_MS] = {Dim2D, false, true, 2, 2, 2},
    [DXIL_TEXTURE_3D] = {Dim3D, false, false, 3, 3, 3},
    [DXIL_TEXTURE_CUBE] = {DimCube, false, false, 3, 3, 2},
    [DXIL_TEXTURE_1D_ARRAY] = {Dim1D, true, false, 1, 2, 2},
    [DXIL_TEXTURE_2D_ARRAY] = {Dim2D, true, false, 2, 3, 3},
    [DXIL_TEXTURE_2D_MS_ARRAY] = {Dim2D, true, true, 2, 3, 3},
    [DXIL_TEXTURE_CUBE_ARRAY] = {DimCube, true, false, 3, 4, 3},
    [DXIL_TYPED_BUFFER] = {DimBuffer, false, false, 1, 1, 1}};

const ImageShape *dx_image_shape(const Translator *t, const Resource *resource)
{
    dx_check(t, dx_is_image(resource), "a texture operation is used on another kind of resource");
    return &image_shapes[resource->declared.shape];
}

static bool is_writable(const Resource *resource)
{
    return resource->declared.resource_class == DXIL_UAV;
}

/* The format that the HLSL type suggests. Direct3D's atomics take no other. */
static ImageFormat typical_format(const Resource *resource, bool for_atomics)
{
    /* By width, kind of number and component count. */
    static const uint8_t formats[2][3][5] = {
        {{0, ImageFormatR32f, ImageFormatRg32f, 0, ImageFormatRgba32f},
         {0, ImageFormatR32i, ImageFormatRg32i, 0, ImageFormatRgba32i},
         {0, ImageFormatR32ui, ImageFormatRg32ui, 0, ImageFormatRgba32ui}},
        {{0, ImageFormatR16f, ImageFormatRg16f, 0, ImageFormatRgba16f},
         {0, ImageFormatR16i, ImageFormatRg16i, 0, ImageFormatRgba16i},
         {0, ImageFormatR16ui, ImageFormatRg16ui, 0, ImageFormatRgba16ui}}};
    const DxilResource *declared = &resource->declared;
    DxilComponent component = declared->component;
    uint32_t kind = component.is_float ? 0 : component.is_signed ? 1 : 2;
    if (resource->has_64_bit_atomics)
        return component.is_signed ? ImageFormatR64i : ImageFormatR64ui;
    if (for_atomics)
        return (ImageFormat)formats[0][kind][1];
    if (declared->component_count > 4)
        return ImageFormatUnknown;
    return (ImageFormat)formats[component.width == 16][kind][declared->component_count];
}

ImageFormat dx_default_format(const Translator *t, const Resource *resource)
{
    const DxilResource *declared = &resource->declared;
    if (!dx_is_image(resource) || (!is_writable(resource) && declared->shape != DXIL_TYPED_BUFFER))
        return ImageFormatUnknown;
    if (!dx_has_flag(t, SPK_DXIL_UNKNOWN_IMAGE_FORMATS))
        return typical_format(resource, resource->has_atomics);
    bool may_have_others = declared->is_array && (resource->is_read || resource->is_written);
    return resource->has_64_bit_atomics || (resource->has_atomics && !may_have_others)
               ? typical_format(resource, true)
               : ImageFormatUnknown;
}

ResourceView dx_atomic_view(const Resource *resource)
{
    return resource->format == ImageFormatUnknown ? VIEW_ATOMIC : VIEW_MAIN;
}

static void require_for_image(Translator *t, const Resource *resource, const ImageShape *shape,
                              ImageFormat format)
{
    bool is_storage = is_writable(resource);
    if (shape->dim == Dim1D)
        ir_require(t->m, is_storage ? CapabilityImage1D : CapabilitySampled1D);
    if (shape->dim == DimBuffer)
        ir_require(t->m, is_storage ? CapabilityImageBuffer : CapabilitySampledBuffer);
    if (shape->dim == DimCube && shape->is_arrayed)
        ir_require(t->m, is_storage ? CapabilityImageCubeArray : CapabilitySampledCubeArray);
    if (shape->is_multisampled && is_storage)
        ir_require(t->m, CapabilityStorageImageMultisample);
    if (shape->is_multisampled && is_storage && shape->is_arrayed)
        ir_require(t->m, CapabilityImageMSArray);
    const Availability *needs = &grammar_enumerant(OPERAND_IMAGE_FORMAT, format)->availability;
    if (needs->capability_count)
        ir_require(t->m, (Capability)availability_capability(needs, 0));
}

static Id image_type(Translator *t, const Resource *resource, ResourceView view)
{
    const ImageShape *shape = dx_image_shape(t, resource);
    ImageFormat format = view == VIEW_ATOMIC ? typical_format(resource, true) : resource->format;
    require_for_image(t, resource, shape, format);
    DxilComponent component = resource->declared.component;
    component.is_float &= component.width < 64; /* a double is read as two integers */
    component.width = resource->has_64_bit_atomics ? 64 : 32;
    Id texel = dx_component_type(t, component);
    return ir_intern(t->m, OpTypeImage, 0,
                     WORDS(texel, shape->dim, DEPTH_UNKNOWN, shape->is_arrayed,
                           shape->is_multisampled,
                           is_writable(resource) ? IMAGE_STORAGE : IMAGE_SAMPLED, format));
}

static Id block_of(Translator *t, Id member)
{
    Id block = ir_add(t->m, SECTION_GLOBALS, OpTypeStruct, 0, &member, 1);
    ir_decorate(t->m, block, 0, DecorationOffset, WORDS(0));
    ir_add_decoration(t->m, block, DecorationBlock);
    return block;
}

/* A length of zero leaves it open. */
static Id block_of_array(Translator *t, Id element, uint32_t stride, uint32_t length)
{
    const Id args[] = {element, length ? dx_uint(t, length) : 0};
    Id array = ir_add(t->m, SECTION_GLOBALS, length ? OpTypeArray : OpTypeRuntimeArray, 0, args,
                      length ? 2 : 1);
    ir_decorate_with(t->m, array, DecorationArrayStride, stride);
    return block_of(t, array);
}

Id dx_block_of_words(Translator *t)
{
    return block_of_array(t, t->u32, 4, 0);
}

static Id buffer_type(Translator *t, Resource *resource, ResourceView view)
{
    uint32_t stride = resource->declared.size;
    if (layout_is_known(&resource->layout))
        return block_of_array(t, layout_complete(t, &resource->layout, stride), stride, 0);
    uint32_t width = view == VIEW_16_BITS ? 16 : view == VIEW_64_BITS ? 64 : 32;
    if (width == 16)
        ir_require(t->m, CapabilityStorageBuffer16BitAccess);
    return block_of_array(t, dx_number_type(t, false, width), width / 8, 0);
}

static Id descriptor_type(Translator *t, Resource *resource, ResourceView view,
                          StorageClass *storage)
{
    const DxilResource *declared = &resource->declared;
    *storage = StorageClassStorageBuffer;
    if (view == VIEW_COUNTER)
        return block_of(t, t->u32);
    switch (declared->shape) {
    case DXIL_RAW_BUFFER:
    case DXIL_STRUCTURED_BUFFER: return buffer_type(t, resource, view);
    case DXIL_TEXTURE_BUFFER:
    case DXIL_CONSTANT_BUFFER: {
        Id row = ir_type_vector(t->m, resource->has_float_reads ? t->f32 : t->u32, 4);
        if (declared->shape == DXIL_TEXTURE_BUFFER)
            return block_of_array(t, row, ROW_SIZE, 0);
        *storage = StorageClassUniform;
        uint32_t rows = declared->size / ROW_SIZE + (declared->size % ROW_SIZE != 0);
        return block_of_array(t, row, ROW_SIZE, MAX(MAX(rows, resource->row_count), 1));
    }
    default: *storage = StorageClassUniformConstant;
    }
    if (declared->shape == DXIL_SAMPLER)
        return ir_intern(t->m, OpTypeSampler, 0, NULL, 0);
    if (declared->shape == DXIL_ACCELERATION_STRUCTURE)
        return ir_intern(t->m, OpTypeAccelerationStructureKHR, 0, NULL, 0);
    return image_type(t, resource, view);
}

static Id declare(Translator *t, Resource *resource, ResourceView view)
{
    const DxilResource *declared = &resource->declared;
    StorageClass storage;
    Id type = descriptor_type(t, resource, view, &storage);
    if (*declared->name && storage != StorageClassUniformConstant)
        dx_name(t, type, arena_printf(t->arena, "type.%s", declared->name));
    if (declared->count == DXIL_UNBOUNDED) {
        ir_require(t->m, CapabilityRuntimeDescriptorArray);
        type = ir_intern(t->m, OpTypeRuntimeArray, 0, &type, 1);
    } else if (declared->is_array) {
        type = ir_type_array(t->m, type, declared->count);
    }

    Id variable = ir_add_global(t->m, storage, type, 0);
    bool is_counter = view == VIEW_COUNTER;
    Binding binding = is_counter ? resource->counter_binding : resource->binding;
    dx_name(t, variable,
            is_counter ? arena_printf(t->arena, "counter.var.%s", declared->name) : declared->name);
    if (resource->is_foreign) {
        dx_mark_placeholder(t, resource, view, variable);
    } else {
        ir_decorate_with(t->m, variable, DecorationDescriptorSet, binding.set);
        ir_decorate_with(t->m, variable, DecorationBinding, binding.number);
    }
    if (storage == StorageClassStorageBuffer && !is_writable(resource))
        ir_add_decoration(t->m, variable, DecorationNonWritable);
    if (!is_counter && (declared->is_coherent || declared->is_ordered))
        ir_add_decoration(t->m, variable, DecorationCoherent);
    if (!is_counter &&
        (storage != StorageClassUniformConstant || declared->shape == DXIL_TYPED_BUFFER))
        dx_require_feature(t, "robustBufferAccess2");
    if (declared->is_ordered)
        bitset_add(&t->resources->ordered_variables, variable);
    return variable;
}

static void require_for_indexing(Translator *t, const Access *access, Id variable)
{
    static const struct {
        Capability dynamic, non_uniform;
    } needs[] = {
        {CapabilitySampledImageArrayDynamicIndexing, CapabilitySampledImageArrayNonUniformIndexing},
        {CapabilityStorageImageArrayDynamicIndexing, CapabilityStorageImageArrayNonUniformIndexing},
        {CapabilityUniformTexelBufferArrayDynamicIndexing,
         CapabilityUniformTexelBufferArrayNonUniformIndexing},
        {CapabilityStorageTexelBufferArrayDynamicIndexing,
         CapabilityStorageTexelBufferArrayNonUniformIndexing},
        {CapabilityUniformBufferArrayDynamicIndexing,
         CapabilityUniformBufferArrayNonUniformIndexing},
        {CapabilityStorageBufferArrayDynamicIndexing,
         CapabilityStorageBufferArrayNonUniformIndexing}};
    DxilShape shape = access->resource->declared.shape;
    uint32_t storage = ir_storage_of(t->m, variable);
    uint32_t kind = storage != StorageClassUniformConstant
                        ? 4u + (storage == StorageClassStorageBuffer)
                        : 2u * (shape == DXIL_TYPED_BUFFER) + is_writable(access->resource);
    if (access->descriptor.is_non_uniform)
        ir_require(t->m, CapabilityShaderNonUniform);
    if (shape != DXIL_ACCELERATION_STRUCTURE)
        ir_require(t->m, access->descriptor.is_non_uniform ? needs[kind].non_uniform
                                                           : needs[kind].dynamic);
}

Access dx_access(Translator *t, const LlvmValue *handle)
{
    Access access = {.resource = dx_resource_of(t, handle)};
    access.descriptor = dx_descriptor_of(t, handle);
    access.descriptor.is_non_uniform &= !ir_is_constant(t->m, access.descriptor.index);
    return access;
}

Id dx_resource_variable(Translator *t, Resource *resource, ResourceView view)
{
    if (!resource->variables[view])
        resource->variables[view] = declare(t, resource, view);
    return resource->variables[view];
}

Id dx_pointer_into(Translator *t, const Access *access, ResourceView view, const Id *indices,
                   uint32_t count)
{
    Id variable = dx_resource_variable(t, access->resource, view);
    Id chain[5] = {access->descriptor.index};
    uint32_t length = chain[0] != 0;
    if (length && !ir_is_constant(t->m, chain[0]))
        require_for_indexing(t, access, variable);
    for (uint32_t i = 0; i < count; i++)
        chain[length++] = indices[i];
    Builder b = dx_builder(t, access->descriptor.is_non_uniform ? TRAIT_NON_UNIFORM : 0);
    return build_access_chain(&b, variable, chain, length);
}

Id dx_load_descriptor(Translator *t, const LlvmValue *handle)
{
    Access access = dx_access(t, handle);
    Id pointer = dx_pointer_into(t, &access, VIEW_MAIN, NULL, 0);
    dx_check(t, ir_storage_of(t->m, pointer) == StorageClassUniformConstant,
             "a buffer is used as another kind of resource");
    Builder b = dx_builder(t, value_traits(t->m, pointer) & TRAIT_NON_UNIFORM);
    return build_load(&b, pointer);
}

/* What happens to the memory of a resource, through any variable. */
typedef struct Traffic {
    bool is_read, is_written, has_atomics;
} Traffic;

static void add_traffic(Traffic *traffic, const Resource *resource)
{
    traffic->is_read |= resource->is_read;
    traffic->is_written |= resource->is_written;
    traffic->has_atomics |= resource->has_atomics;
}

/* In Direct3D a thread sees, after a barrier, what its group wrote. In Vulkan only if the variable
 * is Coherent, or both accesses are atomic. */
static bool may_carry_data_in_group(Traffic traffic)
{
    return traffic.is_read + traffic.is_written + traffic.has_atomics > 1;
}

static bool has_groups(const Translator *t)
{
    vec_foreach(const DxilEntry, entry, &t->program->entries)
        if (entry->group_size[0])
            return true;
    return false;
}

/* A device that cannot read, or write, images without a format asks for these. */
static void decorate_unused_directions(Translator *t, Id variable, Traffic traffic)
{
    if (!traffic.is_read && !traffic.has_atomics)
        ir_add_decoration(t->m, variable, DecorationNonReadable);
    if (!traffic.is_written && !traffic.has_atomics)
        ir_add_decoration(t->m, variable, DecorationNonWritable);
}

/* Variables that share a binding may be the same memory. In a library any buffer may come to,
 * since other modules give it other types. */
static void decorate_aliases(Translator *t, const Resource *resource, bool will_be_linked)
{
    const Id *views = resource->variables;
    uint32_t count = 0;
    for (uint32_t view = VIEW_MAIN; view < VIEW_COUNTER; view++)
        count += views[view] != 0;
    bool has_aliases =
        is_writable(resource) && (count > 1 || resource->is_in_heap || resource->is_foreign);
    for (uint32_t view = VIEW_MAIN; view < VIEW_COUNT; view++) {
        if (!views[view])
            continue;
        bool is_buffer = ir_storage_of(t->m, views[view]) != StorageClassUniformConstant;
        if (has_aliases || (will_be_linked && is_buffer))
            ir_add_decoration(t->m, views[view], DecorationAliased);
    }
}

void dx_decorate_resources(Translator *t)
{
    bool will_be_linked = ir_has_capability(t->m, CapabilityLinkage);
    bool needs_coherence = !dx_follows_dxc(t) && (will_be_linked || has_groups(t));
    Traffic in_heap = {0};
    vec_foreach(Resource *const, entry, &t->resources->all)
        if ((*entry)->is_in_heap && is_writable(*entry))
            add_traffic(&in_heap, *entry);
    vec_foreach(Resource *const, entry, &t->resources->all) {
        const Resource *resource = *entry;
        decorate_aliases(t, resource, will_be_linked);
        if (!is_writable(resource))
            continue;
        Traffic traffic = resource->is_in_heap ? in_heap : (Traffic){0};
        add_traffic(&traffic, resource);
        if (will_be_linked)
            traffic.is_read = traffic.is_written = true;
        for (uint32_t view = VIEW_MAIN; view < VIEW_COUNTER; view++)
            if (resource->variables[view] && needs_coherence && may_carry_data_in_group(traffic))
                ir_add_decoration(t->m, resource->variables[view], DecorationCoherent);
        Id main = resource->variables[VIEW_MAIN];
        if (main && dx_is_image(resource) && resource->format == ImageFormatUnknown)
            decorate_unused_directions(t, main, traffic);
    }
}
