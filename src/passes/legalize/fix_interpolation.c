/* InterpolateAt* needs a pointer into an Input variable, but HLSL compilers give it a local copy of
 * the input, or its value. This finds the input that the copy came from. */
#include "edit/fold/fold.h"
#include "edit/pointers.h"
#include "edit/promote.h"
#include "passes/pass.h"

static bool is_interpolation(const Module *m, const Inst *inst)
{
    uint32_t op = ir_glsl_op(m, inst);
    return op >= GlslInterpolateAtCentroid && op <= GlslInterpolateAtOffset;
}

/* Interpolates `value` as `model` does: the input if it is one, or else each of its sources. */
static Id interpolate(Builder *b, const Inst *model, Id value, uint32_t depth)
{
    Module *m = b->m;
    const Inst *inst = ir_inst(m, value);
    if (op_is_plain_constant(inst->op) || inst->op == OpUndef)
        return value;
    Id input = pointers_find_source(b, value, StorageClassInput);
    if (input)
        return build(b, OpExtInst, inst->type,
                     (const uint32_t[]){as_ext_inst(model)->set, as_ext_inst(model)->number, input,
                                        model->args[model->count - 1]},
                     model->count);

    bool rearranges = inst->op == OpVectorShuffle || inst->op == OpCompositeConstruct ||
                      inst->op == OpCompositeInsert;
    if (!rearranges || ir_op(m, inst->type) != OpTypeVector || depth == 4)
        return 0;
    Id copy = ir_clone(m, inst);
    ir_foreach_id(ir_inst(m, copy), ref)
        if (!(*ref = interpolate(b, model, *ref, depth + 1)))
            return 0;
    ir_insert(m, b->block, b->before, copy);
    return copy;
}

static void point_at_input(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    Id result = interpolate(&b, inst, as_ext_inst(inst)->operands[0], 0);
    if (!result)
        ir_fail(
            m, SPK_INVALID_INPUT, id,
            "only a stage input can be interpolated, and this value is not a plain copy of one");
    ir_rewrite(m, id, OpCopyObject, WORDS(result));
}

static bool takes_a_copy(const Module *m, const Inst *inst)
{
    return is_interpolation(m, inst) &&
           ir_storage_of(m, as_ext_inst(inst)->operands[0]) != StorageClassInput;
}

/* Makes each faulty interpolation take a value, so that the copies can be promoted. */
static bool load_interpolants(Module *m, Id function)
{
    bool any = false;
    ir_foreach_in_function(m, function, id) {
        Inst *inst = ir_inst(m, id);
        if (!takes_a_copy(m, inst))
            continue;
        Builder b = builder_before(m, id);
        if (ir_pointee_of(m, as_ext_inst(inst)->operands[0]))
            as_ext_inst(inst)->operands[0] = build_load(&b, as_ext_inst(inst)->operands[0]);
        any = true;
    }
    return any;
}

Changes pass_fix_interpolation(Pass *pass)
{
    Module *m = pass->m;
    Changes changes = 0;
    if (!ir_has_capability(m, CapabilityInterpolationFunction))
        return 0;
    Promoter promoter = promoter_make(m);
    ir_foreach_editable(m, function) {
        if (!load_interpolants(m, function))
            continue;
        promote_variables(&promoter, function, pass->scratch);
        fold_function(m, function);
        ir_foreach_in_function(m, function, id)
            if (takes_a_copy(m, ir_inst(m, id)))
                point_at_input(m, id);
        changes = CHANGED_ALL;
    }
    return changes;
}
