/* Lowering the precision of float arithmetic: by decoration, and then for good. */
#include "edit/fold/fold.h"
#include "passes/pass.h"

static bool is_float32(const Module *m, Id type)
{
    return ir_op(m, ir_scalar_type(m, type)) == OpTypeFloat && ir_scalar_width(m, type) == 32;
}

static bool is_float_comparison(const Inst *inst)
{
    return inst->op >= OpFOrdEqual && inst->op <= OpFUnordGreaterThanEqual;
}

static bool can_be_relaxed(const Module *m, const Inst *inst)
{
    if (is_float_comparison(inst))
        return is_float32(m, ir_type_of(m, as_binary(inst)->left));
    bool reinterprets = inst->op == OpBitcast || inst->op == OpQuantizeToF16 || inst->op == OpUndef;
    return is_float32(m, inst->type) && ir_effect(m, inst) >= EFFECT_READS && !reinterprets;
}

static Changes relax_function(void *state, Id function)
{
    Module *m = state;
    Changes changes = 0;
    ir_foreach_in_function(m, function, id) {
        if (can_be_relaxed(m, ir_inst(m, id)) && !(value_traits(m, id) & TRAIT_RELAXED)) {
            ir_add_decoration(m, id, DecorationRelaxedPrecision);
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}

Changes pass_relax_float_ops(Pass *pass)
{
    if (!ir_has_capability(pass->m, CapabilityShader)) {
        ir_report(pass->m, SPK_WARNING, 0,
                  "nothing is relaxed, since RelaxedPrecision needs the capability Shader");
        return 0;
    }
    return pass_each_function(pass, relax_function, pass->m);
}

typedef struct Halver {
    Module *m;
    IndexMap halves; /* from a converted instruction to the one that now does its work */
    IdVec phis;      /* at 16 bits, with operands that are still at 32 */
} Halver;

static bool has_half_form(const Module *m, const Inst *inst)
{
    uint32_t glsl = ir_glsl_op(m, inst), group = grammar_instruction(inst->op)->instruction_class;
    bool geometric = inst->op == OpDot || (glsl >= GlslLength && glsl <= GlslRefract);
    bool moves = inst->op >= OpVectorExtractDynamic && inst->op <= OpCompositeInsert;
    /* Vulkan has derivatives at 32 bits only. */
    bool by_lane =
        value_works_by_lane(m, inst) && group != CLASS_DERIVATIVE && inst->op != OpFConvert;
    if (!can_be_relaxed(m, inst) || (!geometric && !moves && !by_lane) ||
        ir_op(m, inst->type) == OpTypeMatrix)
        return false;
    ir_foreach_id(inst, ref) {
        Id type = ir_type_of(m, *ref);
        if (type && ir_op(m, type) != OpTypeVector && !ir_is_scalar_type(m, type))
            return false;
    }
    return true;
}

static Id half_type(Module *m, Id type)
{
    return is_float32(m, type) ? ir_type_vector(m, ir_type_float(m, 16), ir_lane_count(m, type))
                               : type;
}

static Id to_half(Halver *h, Builder *b, Id value)
{
    Module *m = h->m;
    Id type = half_type(m, ir_type_of(m, value));
    if (type == ir_type_of(m, value))
        return value;
    Id known = map_get(&h->halves, value) ? map_get(&h->halves, value)
                                          : fold_evaluate(m, OpFConvert, type, WORDS(value), 0);
    return known ? known : build(b, OpFConvert, type, WORDS(value));
}

/* The old id stays, as the conversion back, so that its other users need no change. */
static void convert(Halver *h, Id id, Inst *inst)
{
    Module *m = h->m;
    Builder b = builder_before(m, id);
    ir_add_capability(m, CapabilityFloat16);
    ir_foreach_id(inst, ref)
        *ref = to_half(h, &b, *ref);
    if (is_float_comparison(inst))
        return;
    Id half = build(&b, inst->op, half_type(m, inst->type), inst->args, inst->count);
    ir_copy_annotations(m, id, half);
    ir_remove_decoration(m, id, IR_NO_MEMBER, DecorationNoContraction);
    ir_rewrite(m, id, OpFConvert, WORDS(half));
    map_set(&h->halves, id, half);
}

static void convert_phi(Halver *h, Id id, const Inst *phi)
{
    Module *m = h->m;
    Builder b = builder_before(m, id);
    ir_add_capability(m, CapabilityFloat16);
    Id half = build(&b, OpPhi, half_type(m, phi->type), phi->args, phi->count);
    ir_insert_before(m, ir_block_body(m, phi->parent), id);
    ir_rewrite(m, id, OpFConvert, WORDS(half));
    map_set(&h->halves, id, half);
    vec_push(m->arena, &h->phis, half);
}

static Changes convert_function(void *state, Id function)
{
    Halver *h = state;
    Module *m = h->m;
    h->phis.count = 0;
    ir_foreach(m, function, block) {
        ir_foreach_safe(m, block, id) {
            Inst *inst = ir_inst(m, id);
            if (!(value_traits(m, id) & TRAIT_RELAXED) || !has_half_form(m, inst))
                continue;
            if (inst->op == OpPhi)
                convert_phi(h, id, inst);
            else
                convert(h, id, inst);
        }
    }
    vec_foreach(Id, id, &h->phis) {
        ir_foreach_entry(ir_inst(m, *id), entry) {
            Builder b = builder_before(m, ir_block_exit(m, entry->from));
            entry->value = to_half(h, &b, entry->value);
        }
    }
    return 0;
}

Changes pass_convert_relaxed_to_half(Pass *pass)
{
    Module *m = pass->m;
    Halver h = {m, ir_pass_map(m), {0}};
    Changes changes = pass_each_function(pass, convert_function, &h);
    ir_foreach_decoration(m, view) {
        if (view.kind == DecorationRelaxedPrecision && view.member == IR_NO_MEMBER &&
            !ir_is_pinned(m, view.target)) {
            ir_erase(m, view.id);
            changes = CHANGED_VALUES | CHANGED_USES;
        }
    }
    return changes;
}
