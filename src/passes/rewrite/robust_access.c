/* Clamps each index of an access chain to its composite. Compared as unsigned, a negative index is
 * too large, so one minimum does for both ends. */
#include "analysis/pointer_flow.h"
#include "edit/values.h"
#include "passes/pass.h"

enum {
    LONGEST_TRACE = 64 /* unreachable code may define pointers in a circle */
};

/* A pointer to the block whose last member the first `count` args of `chain` point at. */
static Id enclosing_block(Builder *b, const Inst *chain, uint32_t count)
{
    for (uint32_t steps = 0; count == 1; steps++) {
        chain = ir_inst(b->m, as_chain(chain)->base);
        if (steps == LONGEST_TRACE || (!op_is_access_chain(chain->op) && chain->op != OpCopyObject))
            return 0;
        count = chain->count;
    }
    return count == 2
               ? as_chain(chain)->base
               : build_access_chain(b, as_chain(chain)->base, as_chain(chain)->indices, count - 2);
}

static Id length_of(Builder *b, Id id, uint32_t position, Id type)
{
    Module *m = b->m;
    if (ir_op(m, type) == OpTypeArray || ir_op(m, type) == OpTypeVectorIdEXT)
        return OPERAND_OR_ZERO(m, type, ArrayType, length);
    if (ir_op(m, type) == OpTypeCooperativeMatrixKHR || ir_op(m, type) == OpTypeCooperativeMatrixNV)
        return build(b,
                     ir_op(m, type) == OpTypeCooperativeMatrixKHR ? OpCooperativeMatrixLengthKHR
                                                                  : OpCooperativeMatrixLengthNV,
                     ir_type_int(m, 32, false), WORDS(type));
    Id block =
        ir_op(m, type) == OpTypeRuntimeArray ? enclosing_block(b, ir_inst(m, id), position) : 0;
    bool may_be_chosen = ir_has_capability(m, CapabilityVariablePointersStorageBuffer) &&
                         ir_op(m, pointer_root(m, block)) != OpVariable;
    if (ir_op(m, ir_pointee_of(m, block)) != OpTypeStruct || may_be_chosen ||
        ir_storage_of(m, block) == StorageClassPhysicalStorageBuffer)
        ir_fail(
            m, SPK_UNSUPPORTED, id,
            "this access cannot be made robust, since the shader cannot know the array's length");
    if (value_traits(m, id) & TRAIT_NON_UNIFORM && ir_function_of(m, block))
        ir_add_decoration(m, block, DecorationNonUniform);
    Id uint = ir_type_int(m, 32, false);
    Id length = build(b, OpArrayLength, uint,
                      WORDS(block, ir_inst(m, ir_pointee_of(m, block))->count - 1u));
    return build_glsl(b, GlslUMax, uint, WORDS(length, ir_const_uint(m, 1)));
}

static Id widen(Builder *b, uint32_t op, Id value, uint32_t width)
{
    bool fits = ir_scalar_width(b->m, ir_type_of(b->m, value)) == width;
    return fits ? value : build(b, op, ir_type_int(b->m, width, false), WORDS(value));
}

static Id clamp_index(Module *m, Id id, uint32_t position, Id type)
{
    Id index = ir_arg(m, id, position);
    uint32_t count = ir_element_count(m, type), value;
    if (count && ir_is_constant(m, index))
        return ir_const_index(m, index, &value) && value < count ? index
                                                                 : ir_const_uint(m, count - 1);

    Builder b = builder_before(m, id);
    Id length = count ? 0 : length_of(&b, id, position, type);
    uint32_t width = MAX(ir_scalar_width(m, ir_type_of(m, index)),
                         MAX(ir_scalar_width(m, ir_type_of(m, length)), 32));
    Id uint = ir_type_int(m, width, false), last = ir_const_scalar(m, uint, count ? count - 1 : 1);
    if (length)
        last = build(&b, OpISub, uint, WORDS(widen(&b, OpUConvert, length, width), last));
    Id clamped = build_glsl(&b, GlslUMin, uint, WORDS(widen(&b, OpSConvert, index, width), last));
    if (value_traits(m, index) & TRAIT_NON_UNIFORM)
        ir_add_decoration(m, clamped, DecorationNonUniform);
    return clamped;
}

/* These step from a pointer by an amount that no type bounds. */
static bool is_unbounded_chain(const Inst *inst)
{
    const uint32_t robustness = 4; /* by which a raw chain can check itself */
    if (inst->op == OpRawAccessChainNV)
        return inst->count <= robustness || !inst->args[robustness];
    return !op_is_access_chain(inst->op) && ir_chain_base(inst);
}

static Changes clamp_in_function(void *state, Id function)
{
    Module *m = state;
    Changes changes = 0;
    ir_foreach_in_function(m, function, id) {
        const Inst *chain = ir_inst(m, id);
        if (is_unbounded_chain(chain))
            ir_fail(m, SPK_UNSUPPORTED, id,
                    "this access cannot be made robust, since the shader cannot know how far "
                    "the pointer may move");
        Id type = op_is_access_chain(chain->op) ? ir_pointee_of(m, as_chain(chain)->base) : 0;
        for (uint32_t i = 1; type && i < chain->count; i++) {
            Id index = chain->args[i];
            if (ir_op(m, type) != OpTypeStruct)
                chain->args[i] = clamp_index(m, id, i, type);
            changes |= chain->args[i] != index ? CHANGED_VALUES : 0;
            type = ir_indexed_type(m, type, index);
        }
    }
    return changes;
}

Changes pass_robust_access(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m))
        fail(m->context, SPK_UNSUPPORTED, "accesses can only be made robust in shaders");
    ir_foreach_function(m, function)
        if (bitset_has(&m->frozen, function))
            ir_fail(m, SPK_UNSUPPORTED, function,
                    "a function with an unknown instruction cannot be made robust");
    return pass_each_function(pass, clamp_in_function, m);
}
