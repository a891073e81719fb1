#include "analysis/memory.h"

#include "analysis/decorations.h"
#include "analysis/layout.h"
#include "ir/ir.h"

static void read_decorations(MemoryFacts *facts)
{
    const Module *m = facts->m;
    IdVec notable = effects_notable_decorations(m);
    vec_foreach(const Id, id, &notable) {
        DecorationView view = ir_decoration(m, *id);
        if (effects_of_decoration(&view) & DECORATION_KEEPS_ACCESSES || ir_is_pinned(m, view.id)) {
            bitset_add(&facts->volatile_ids, view.target);
            facts->any_volatile = true;
        }
    }
    if (facts->any_volatile)
        effects_spread_to_holders(m, &facts->volatile_ids);
}

MemoryFacts memory_facts(const Module *m, Arena *arena)
{
    MemoryFacts facts = {.m = m, .volatile_ids = {{.arena = arena}}};
    read_decorations(&facts);
    /* A library may end up in any stage. */
    facts.outputs_are_shared = module_is_library(m);
    ir_foreach(m, SECTION_ENTRY_POINTS, id) {
        uint32_t model = ir_view_entry_point(m, id).model;
        facts.outputs_are_shared |=
            model == ExecutionModelTessellationControl || model > ExecutionModelKernel;
    }
    facts.traces_rays = ir_has_capability(m, CapabilityRayTracingKHR) ||
                        ir_has_capability(m, CapabilityRayTracingNV);
    return facts;
}

bool memory_builtin_names_hardware(uint32_t builtin)
{
    return builtin == BuiltInSubgroupSize || builtin == BuiltInSubgroupLocalInvocationId ||
           (builtin >= BuiltInSubgroupEqMask && builtin <= BuiltInSubgroupLtMask) ||
           builtin == BuiltInWarpIDNV || builtin == BuiltInSMIDNV;
}

/* Demotion changes HelperInvocation, and a ray tracing call can move the invocation elsewhere. */
static bool input_may_change(const MemoryFacts *facts, Id root)
{
    uint32_t builtin;
    if (!op_is_variable(ir_op(facts->m, root)))
        return true;
    if (!ir_decoration_value(facts->m, root, IR_NO_MEMBER, DecorationBuiltIn, &builtin))
        return false;
    return builtin == BuiltInHelperInvocation || builtin == BuiltInRayTmaxKHR ||
           builtin == BuiltInHitTNV ||
           (facts->traces_rays && memory_builtin_names_hardware(builtin));
}

static bool is_uniform_block(const MemoryFacts *facts, Id root)
{
    const Module *m = facts->m;
    Id type = innermost_element(m, ir_pointee_of(m, root));
    return ir_op(m, root) == OpVariable && ir_has_decoration(m, type, DecorationBlock);
}

static bool may_be_volatile(const MemoryFacts *facts, Id root)
{
    const Inst *inst = ir_inst(facts->m, root);
    if (!op_is_variable(inst->op))
        return true; /* it could point into whatever has the decoration */
    return bitset_has(&facts->volatile_ids, root) || bitset_has(&facts->volatile_ids, inst->type) ||
           bitset_has(&facts->volatile_ids,
                      OPERAND_OR_ZERO(facts->m, root, UntypedVariableOperands, data_type));
}

MemoryKind memory_kind(const MemoryFacts *facts, Id root)
{
    const Module *m = facts->m;
    if (facts->any_volatile && may_be_volatile(facts, root))
        return MEMORY_VOLATILE;
    switch (ir_storage_of(m, root)) {
    case StorageClassFunction:
    case StorageClassPrivate: return MEMORY_PRIVATE;
    case StorageClassOutput: return facts->outputs_are_shared ? MEMORY_SHARED : MEMORY_PRIVATE;
    case StorageClassInput: return input_may_change(facts, root) ? MEMORY_SHARED : MEMORY_CONSTANT;
    case StorageClassUniform:
        return is_uniform_block(facts, root) ? MEMORY_CONSTANT : MEMORY_SHARED;
    case StorageClassUniformConstant:
    case StorageClassPushConstant:
    case StorageClassShaderRecordBufferKHR: return MEMORY_CONSTANT;
    case StorageClassStorageBuffer:
    case StorageClassPhysicalStorageBuffer:
    case StorageClassWorkgroup:
    case StorageClassCrossWorkgroup:
    case StorageClassGeneric:
    case StorageClassTaskPayloadWorkgroupEXT:
    case StorageClassRayPayloadKHR:
    case StorageClassIncomingRayPayloadKHR:
    case StorageClassCallableDataKHR:
    case StorageClassIncomingCallableDataKHR:
    case StorageClassHitAttributeKHR: return MEMORY_SHARED;
    default: return MEMORY_VOLATILE;
    }
}

static bool is_buffer_storage(uint32_t storage)
{
    return storage == StorageClassUniform || storage == StorageClassStorageBuffer ||
           storage == StorageClassPhysicalStorageBuffer;
}

static bool distinct_roots_may_alias(const Module *m, Id a, Id b)
{
    uint32_t storage = ir_storage_of(m, a), other = ir_storage_of(m, b);
    bool variables = op_is_variable(ir_op(m, a)) && op_is_variable(ir_op(m, b));
    /* GLSL and HLSL let two bindings name one buffer without saying Aliased, so only Restrict
     * tells them apart. */
    if (is_buffer_storage(storage) && is_buffer_storage(other))
        return !variables || !(ir_has_decoration(m, a, DecorationRestrict) ||
                               ir_has_decoration(m, b, DecorationRestrict));
    if (storage != other)
        return storage == StorageClassGeneric || other == StorageClassGeneric;
    if (storage == StorageClassWorkgroup &&
        ir_has_capability(m, CapabilityWorkgroupMemoryExplicitLayoutKHR))
        return true;
    return !variables || storage == StorageClassHitAttributeKHR;
}

/* Whether two chains from one base part at a constant index. */
static bool chains_diverge(const Module *m, const Inst *a, const Inst *b)
{
    if (!op_is_access_chain(a->op) || !op_is_access_chain(b->op))
        return false;
    const ChainOperands *left = as_chain(a), *right = as_chain(b);
    uint32_t count = MIN(ir_index_count(a), ir_index_count(b));
    if (left->base != right->base || !count)
        return false;

    /* The elements of an array of descriptors may all be the same buffer. */
    if (is_buffer_storage(ir_storage_of(m, left->base)) &&
        type_is_array(m, ir_pointee_of(m, left->base)) && left->indices[0] != right->indices[0])
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t x, y;
        if (ir_const_index(m, left->indices[i], &x) && ir_const_index(m, right->indices[i], &y) &&
            x != y)
            return true;
    }
    return false;
}

bool memory_may_alias(const Module *m, Id a, Id b)
{
    Id root_a = pointer_root(m, a), root_b = pointer_root(m, b);
    if (root_a != root_b)
        return distinct_roots_may_alias(m, root_a, root_b);
    if (ir_has_capability(m, CapabilityAddresses) &&
        !(pointer_is_in_bounds(m, a) && pointer_is_in_bounds(m, b)))
        return true; /* an index past the end of a row reaches the next one */
    return !chains_diverge(m, ir_inst(m, a), ir_inst(m, b));
}
