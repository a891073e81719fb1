#include "analysis/resources.h"

#include "analysis/calls.h"
#include "analysis/layout.h"
#include "ir/ir.h"

const char *descriptor_kind_name(DescriptorKind kind)
{
    static const char *const names[] = {
        [DESCRIPTOR_SAMPLER] = "sampler",
        [DESCRIPTOR_COMBINED_IMAGE_SAMPLER] = "combined_image_sampler",
        [DESCRIPTOR_SAMPLED_IMAGE] = "sampled_image",
        [DESCRIPTOR_STORAGE_IMAGE] = "storage_image",
        [DESCRIPTOR_UNIFORM_TEXEL_BUFFER] = "uniform_texel_buffer",
        [DESCRIPTOR_STORAGE_TEXEL_BUFFER] = "storage_texel_buffer",
        [DESCRIPTOR_UNIFORM_BUFFER] = "uniform_buffer",
        [DESCRIPTOR_STORAGE_BUFFER] = "storage_buffer",
        [DESCRIPTOR_INPUT_ATTACHMENT] = "input_attachment",
        [DESCRIPTOR_ACCELERATION_STRUCTURE] = "acceleration_structure",
        [DESCRIPTOR_OTHER] = "other"};
    return names[kind];
}

static ImageType view_image(const Module *m, Id type)
{
    if (ir_op(m, type) == OpTypeSampledImage)
        type = ir_as_sampled_type(m, type)->image;
    if (ir_op(m, type) != OpTypeImage)
        return (ImageType){0};
    const ImageTypeOperands *image = ir_as_image_type(m, type);
    return (ImageType){image->texel,        image->dim,     image->depth, image->arrayed,
                       image->multisampled, image->sampled, image->format};
}

static DescriptorKind handle_kind(const Module *m, Id type, const ImageType *image)
{
    bool is_storage = image->sampled == 2;
    if (image->dim == DimBuffer)
        return is_storage ? DESCRIPTOR_STORAGE_TEXEL_BUFFER : DESCRIPTOR_UNIFORM_TEXEL_BUFFER;
    if (image->dim == DimSubpassData)
        return DESCRIPTOR_INPUT_ATTACHMENT;
    switch (ir_op(m, type)) {
    case OpTypeSampler: return DESCRIPTOR_SAMPLER;
    case OpTypeSampledImage: return DESCRIPTOR_COMBINED_IMAGE_SAMPLER;
    case OpTypeImage: return is_storage ? DESCRIPTOR_STORAGE_IMAGE : DESCRIPTOR_SAMPLED_IMAGE;
    case OpTypeAccelerationStructureKHR: return DESCRIPTOR_ACCELERATION_STRUCTURE;
    default: return DESCRIPTOR_OTHER;
    }
}

bool descriptor_view(const Module *m, Id variable, Descriptor *descriptor)
{
    if (!op_is_variable(ir_op(m, variable)))
        return false;
    Descriptor d = {.variable = variable, .count = 1, .type = variable_data_type(m, variable)};
    for (; type_is_array(m, d.type); d.type = ir_element_type(m, d.type, 0))
        d.count = (uint32_t)MIN((uint64_t)d.count * type_default_length(m, d.type), UINT32_MAX);
    d.image = view_image(m, d.type);
    d.has_binding = ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationBinding, &d.binding);
    ir_decoration_value(m, variable, IR_NO_MEMBER, DecorationDescriptorSet, &d.set);
    switch (ir_storage_of(m, variable)) {
    case StorageClassUniform:
        d.kind = ir_has_decoration(m, d.type, DecorationBufferBlock) ? DESCRIPTOR_STORAGE_BUFFER
                                                                     : DESCRIPTOR_UNIFORM_BUFFER;
        break;
    case StorageClassStorageBuffer: d.kind = DESCRIPTOR_STORAGE_BUFFER; break;
    case StorageClassUniformConstant: d.kind = handle_kind(m, d.type, &d.image); break;
    default: return false;
    }
    *descriptor = d;
    return d.kind != DESCRIPTOR_OTHER || d.has_binding;
}

IdVec functions_of_entry_point(const Module *m, Id entry_point, Arena *arena)
{
    IdVec functions = {0};
    if (entry_point) {
        CallGraph graph = calls_build(m, arena);
        BitSet seen = bitset_make(arena, m->id_count);
        calls_reach(m, &graph, ir_view_entry_point(m, entry_point).function, &seen, &functions,
                    arena);
    } else {
        ir_foreach_function(m, function)
            vec_push(arena, &functions, function);
    }
    return functions;
}

/* Whether a value of this type leads to a resource, and is not data from one. */
static bool is_reference(const Module *m, Id type)
{
    return ir_is_pointer_type(m, type) ||
           (type && ir_is_opaque_type(m, innermost_element(m, type)));
}

/* What an instruction does to the references among its operands. */
static uint32_t operand_access(const Module *m, const Inst *inst, Id operand)
{
    switch (inst->op) {
    case OpArrayLength:
    case OpUntypedArrayLengthKHR:
    case OpImageQuerySize:
    case OpImageQuerySizeLod:
    case OpImageQueryLevels:
    case OpImageQuerySamples:
    case OpImageQueryLod: return 0;
    case OpCooperativeMatrixLoadKHR: return ACCESS_READ;
    case OpCooperativeMatrixStoreKHR:
    case OpImageWrite: return ACCESS_WRITE;
    case OpCopyMemory:
    case OpCopyMemorySized: return operand == as_copy(inst)->target ? ACCESS_WRITE : ACCESS_READ;
    case OpAtomicLoad: return ACCESS_ATOMIC | ACCESS_READ;
    case OpAtomicStore: return ACCESS_ATOMIC | ACCESS_WRITE;
    default: break;
    }
    switch (grammar_instruction(inst->op)->instruction_class) {
    case CLASS_ATOMIC: return ACCESS_ATOMIC | ACCESS_READ | ACCESS_WRITE;
    case CLASS_IMAGE:
        if (strstr(op_name(inst->op), "Dref"))
            return ACCESS_READ | ACCESS_COMPARE;
        return ACCESS_READ |
               (ir_op(m, ir_scalar_type(m, inst->type)) == OpTypeInt ? ACCESS_SAMPLE_INTEGER : 0);
    default: break;
    }
    bool may_write =
        ir_effect(m, inst) == EFFECT_ANY && ir_is_pointer_type(m, ir_type_of(m, operand));
    return ACCESS_READ | (may_write ? ACCESS_WRITE : 0);
}

/* Until HLSL is legalized, references also pass through local variables and structs. */
static void follow_instruction(Flow *flow, Id id)
{
    const Module *m = flow->m;
    const Inst *inst = ir_inst(m, id);
    if (flow_link_chain(flow, id)) {
        flow_mark(flow, id, ACCESS_NAMED);
    } else if (inst->op == OpLoad) {
        Id pointer = as_load(inst)->pointer;
        bool passes_on = ir_loads_handle(m, inst) || ir_is_own_memory(m, pointer);
        if (passes_on)
            flow_link(flow, id, pointer, FLOW_ALL);
        flow_mark(flow, pointer, ACCESS_NAMED | (passes_on ? 0 : ACCESS_READ));
    } else if (inst->op == OpStore) {
        if (ir_is_own_memory(m, as_store(inst)->pointer))
            flow_link_store(flow, as_store(inst)->pointer, as_store(inst)->value, FLOW_ALL);
        else
            flow_mark(flow, as_store(inst)->pointer, ACCESS_NAMED | ACCESS_WRITE);
    } else {
        bool is_call = flow_link_call(flow, id, ir_is_own_memory);
        bool passes_on = is_reference(m, inst->type) || inst->op == OpPhi ||
                         grammar_instruction(inst->op)->instruction_class == CLASS_COMPOSITE;
        ir_foreach_id(inst, operand) {
            if (passes_on && !is_call)
                flow_link(flow, id, *operand, FLOW_ALL);
            if (is_reference(m, ir_type_of(m, *operand)))
                flow_mark(flow, *operand,
                          ACCESS_NAMED |
                              (passes_on || is_call ? 0 : operand_access(m, inst, *operand)));
        }
    }
}

void access_follow_function(Flow *flow, Id function)
{
    ir_foreach_in_function(flow->m, function, id)
        if (!ir_is_debug_info(flow->m, ir_inst(flow->m, id)))
            follow_instruction(flow, id);
}

Flow access_analyze(const Module *m, Id entry_point, Arena *arena)
{
    Flow flow = flow_make(m, arena);
    IdVec functions = functions_of_entry_point(m, entry_point, arena);
    vec_foreach(const Id, function, &functions)
        access_follow_function(&flow, *function);
    flow_spread(&flow);
    return flow;
}

Id workgroup_size_constant(const Module *m)
{
    ir_foreach_decoration(m, view)
        if (view.kind == DecorationBuiltIn && view.values[0] == BuiltInWorkgroupSize &&
            op_is_constant(ir_op(m, view.target)))
            return view.target;
    return 0;
}

bool workgroup_size_from(const Module *m, uint32_t model, Id literal, Id by_id, Id constant,
                         WorkgroupSize *workgroup)
{
    if (!by_id && !literal && model != ExecutionModelGLCompute)
        constant = 0;
    if (ir_op(m, constant) != OpConstantComposite && ir_op(m, constant) != OpSpecConstantComposite)
        constant = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t place = OPERAND_INDEX(ModeOperands, values) + i;
        uint64_t size = ir_arg(m, literal, place);
        workgroup->constants[i] = constant ? ir_arg(m, constant, i) : ir_arg(m, by_id, place);
        if (workgroup->constants[i] && !constant_default_bits(m, workgroup->constants[i], &size))
            size = 0;
        workgroup->size[i] = (uint32_t)size;
    }
    return by_id || literal || constant;
}

bool workgroup_size(const Module *m, Id entry_point, WorkgroupSize *workgroup)
{
    EntryPointView entry = ir_view_entry_point(m, entry_point);
    return workgroup_size_from(m, entry.model,
                               ir_find_execution_mode(m, entry.function, ExecutionModeLocalSize),
                               ir_find_execution_mode(m, entry.function, ExecutionModeLocalSizeId),
                               workgroup_size_constant(m), workgroup);
}
