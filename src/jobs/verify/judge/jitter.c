/* Monte Carlo arithmetic: a module in which rounding errors are made at random.
 *
 * The error is a hash of a float's lowest bits, so equal values stay equal. It is zero where those
 * bits are, since a whole number or a simple fraction is exact under any order of operations. */
#include "base/floats.h"
#include "edit/convert.h"
#include "ir/ir.h"
#include "jobs/verify/judge/readings.h"
#include "jobs/verify/plan/edit.h"

/* An error is less than two to the power of these, in units in the last place. */
enum {
    HALF_ERROR_BITS = 1,
    ARITHMETIC_ERROR_BITS = 3,
    FUNCTION_ERROR_BITS = 6
};

static bool is_approximate_function(uint32_t glsl)
{
    return (glsl >= GlslRadians && glsl <= GlslDeterminant) || glsl == GlslFMix ||
           glsl == GlslSmoothStep || glsl == GlslFma || glsl == GlslReflect ||
           glsl == GlslRefract || (glsl >= GlslLength && glsl <= GlslNormalize);
}

/* Zero if the result must be exact. What comes from outside counts as rounded: that stands for the
 * error inside one instruction, as when the terms of a dot product cancel. */
static uint32_t error_bits(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (is_approximate_function(ir_glsl_op(m, inst)))
        return FUNCTION_ERROR_BITS;
    if (inst->op == OpLoad) {
        uint32_t storage = ir_storage_of(m, as_load(inst)->pointer);
        bool is_input = storage == StorageClassInput || storage == StorageClassPushConstant ||
                        storage == StorageClassUniform || storage == StorageClassStorageBuffer;
        return is_input ? ARITHMETIC_ERROR_BITS : 0;
    }
    bool rounds = grammar_instruction(inst->op)->instruction_class == CLASS_ARITHMETIC &&
                  inst->op != OpFNegate && !ir_has_decoration(m, id, DecorationNoContraction);
    return rounds ? ARITHMETIC_ERROR_BITS : 0;
}

static void add_jitter(Module *m, Id id, Id seed)
{
    Id type = ir_type_of(m, id);
    uint32_t width = ir_scalar_width(m, type) == 16 ? 16 : 32, lanes = ir_lane_count(m, type);
    FloatFormat format = float_format(width);
    uint32_t error = width == 16 ? HALF_ERROR_BITS : error_bits(m, id);
    Id bits_type = ir_type_vector(m, ir_type_int(m, width, false), lanes);
    Id exact = ir_clone(m, ir_inst(m, id));
    ir_insert_before(m, id, exact);

    Builder b = builder_before(m, id);
    seed = build_convert(&b, ir_scalar_type(m, bits_type), seed, false);
    seed = build_vector(&b, (const Id[]){seed, seed, seed, seed}, lanes);
    Id bits = build(&b, OpBitcast, bits_type, WORDS(exact));
    Id lowest = build_binary_with(&b, OpBitwiseAnd, bits, low_bits(format.fraction_bits / 2));
    Id hash = build_binary(&b, OpIMul, lowest, seed);
    Id offset = build_binary_with(&b, OpShiftRightArithmetic, hash, width - 1 - error);
    Id moved = build_binary(&b, OpIAdd, bits, offset);

    uint64_t exponent_mask = low_bits(format.exponent_bits) << format.fraction_bits;
    Id exponent = build_binary_with(&b, OpBitwiseAnd, bits, exponent_mask);
    Id is_special = build_compare_with(&b, OpIEqual, exponent, exponent_mask);
    Id chosen = build_select(&b, is_special, seed, moved);
    ir_rewrite(m, id, OpBitcast, WORDS(chosen));
}

static bool can_jitter(const Plan *plan, Module *m, Id type)
{
    Scalar scalar = scalar_of_type(m, type);
    if ((ir_op(m, type) != OpTypeFloat && ir_op(m, type) != OpTypeVector) ||
        ir_lane_count(m, type) > 4)
        return false;
    if (scalar != SCALAR_F16 || !features_have(&plan->features, "shaderInt16"))
        return scalar == SCALAR_F32;
    ir_add_capability(m, CapabilityInt16);
    return true;
}

/* A driver may compute mix(x, y, a) as x + a * (y - x), whose error is as large as that of x even
 * where the result is small. */
static void spell_out_mix(Module *m, Id id)
{
    Id x = ir_arg(m, id, 2), y = ir_arg(m, id, 3), a = ir_arg(m, id, 4);
    Builder b = builder_before(m, id);
    Id step = build_binary(&b, OpFMul, a, build_binary(&b, OpFSub, y, x));
    ir_rewrite(m, id, OpFAdd, WORDS(x, step));
}

static bool jitter_function(const Plan *plan, Module *m, Id function, Id variable)
{
    ir_foreach_in_function(m, function, id)
        if (ir_glsl_op(m, ir_inst(m, id)) == GlslFMix && can_jitter(plan, m, ir_type_of(m, id)) &&
            !ir_has_decoration(m, id, DecorationNoContraction))
            spell_out_mix(m, id);
    IdVec rounded = {0};
    ir_foreach(m, function, block)
        ir_foreach(m, block, id)
            if (error_bits(m, id) && can_jitter(plan, m, ir_type_of(m, id)))
                vec_push(m->arena, &rounded, id);
    if (!rounded.count)
        return false;
    Builder b = builder_before(m, ir_block_body(m, ir_entry_block(m, function)));
    Id seed = build_load(&b, build_access_chain(&b, variable, WORDS(ir_const_uint(m, 0))));
    vec_foreach(const Id, id, &rounded)
        add_jitter(m, *id, seed);
    return true;
}

bool module_add_jitter(const Plan *plan, Module *m)
{
    Id variable =
        module_add_block(m, StorageClassUniform, ir_type_int(m, 32, false), plan->jitter_binding);
    bool changed = false;
    ir_foreach_function(m, function)
        changed |= jitter_function(plan, m, function, variable);
    module_update_interfaces(m);
    return changed;
}
