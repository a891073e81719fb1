#include "ir/storage.h"

#include "base/bounds.h"

Id ir_reserve(Module *m, uint32_t count)
{
    if (count > LIMIT_INSTRUCTIONS - m->id_count)
        fail(m->context, SPK_LIMIT_EXCEEDED, "the module needs more than %d instructions",
             LIMIT_INSTRUCTIONS);
    Id first = m->id_count;
    while (first + count > m->room + (size_t)m->pages.count * IR_PAGE_SIZE) {
        Inst *page = arena_array(m->arena, Inst, IR_PAGE_SIZE);
        vec_push(m->arena, &m->pages, page);
    }
    m->id_count += count;
    return first;
}

static Id create_params(Module *m, Id function)
{
    Id list = ir_reserve(m, 1);
    uint32_t *children = arena_alloc_zeroed(m->arena, sizeof(Children));
    *ir_inst(m, list) = (Inst){.op = IR_LIST, .args = children, .parent = function};
    return list;
}

void ir_allocate_args(Module *m, Id id, const uint32_t *args)
{
    Inst *inst = ir_inst(m, id);
    bool container = inst->op == OpLabel || inst->op == OpFunction || inst->op == IR_LIST;
    uint32_t masks = inst->count / 32u;
    size_t size =
        (masks + inst->count) * sizeof *args +
        (container ? sizeof(Children) : !inst->count * sizeof *args); /* see ir_id_or_zero */
    ;
    uint32_t *words = (uint32_t *)arena_alloc(m->arena, size) + masks;
    for (uint32_t i = 0; i < inst->count; i++)
        words[i] = args[i];
    inst->args = words;
    if (container)
        *ir_children(m, id) =
            (Children){.params = inst->op == OpFunction ? create_params(m, id) : 0};
}

/* The size of a literal of this type. */
static uint32_t number_words(const Module *m, Id type)
{
    bool numeric = ir_op(m, type) == OpTypeInt || ir_op(m, type) == OpTypeFloat;
    return numeric
               ? (uint32_t)(((uint64_t)OPERAND_OR_ZERO(m, type, NumberTypeOperands, width) + 31) /
                            32)
               : 1;
}

void ir_walk_operands(const Module *m, const Inst *inst, OperandWalker *walker)
{
    uint32_t words = 1;
    ExtSet set = EXT_SET_UNKNOWN;
    if (inst->op == OpConstant || inst->op == OpSpecConstant)
        words = number_words(m, inst->type);
    else if (inst->op == OpSwitch && inst->count)
        words = number_words(m, ir_type_of(m, ir_resolve(m, as_switch(inst)->selector)));
    else if (op_is_ext_inst(inst->op) && inst->count &&
             ir_op(m, as_ext_inst(inst)->set) == OpExtInstImport)
        set = ir_ext_set(m, inst);
    walker_start(walker, inst->op, inst->args, inst->count, words, set);
}

/* The frequent instructions whose layout the grammar table alone does not settle. */
static bool classify_quickly(const Module *m, Inst *inst)
{
    bool names = inst->op == OpName || inst->op == OpMemberName;
    bool decorates = inst->op == OpDecorate || inst->op == OpMemberDecorate;
    if ((names && ir_is_simple_name(inst)) || (decorates && ir_is_simple_decoration(inst))) {
        inst->id_mask = 1;
        return true;
    }
    if (inst->op == OpConstant && ir_is_simple_constant(m, inst))
        return true;
    if (inst->op == OpPhi && inst->count % 2 == 0) {
        inst->id_mask = (uint32_t)low_bits(inst->count);
        for (uint32_t base = 32; base < inst->count; base += 32)
            *(inst->args - base / 32) = (uint32_t)low_bits(inst->count - base);
        return true;
    }
    if (inst->op != OpExtInst || inst->count < 2 || inst->count > IR_MASK_BITS ||
        ir_op(m, as_ext_inst(inst)->set) != OpExtInstImport)
        return false;
    ExtSet set = ir_ext_set(m, inst);
    const GrammarInstruction *glsl =
        set == EXT_SET_GLSL ? grammar_ext_instruction(set, as_ext_inst(inst)->number) : NULL;
    if (!ext_set_is_non_semantic(set) && !(glsl && glsl->fewest_args == inst->count - 2))
        return false;
    inst->id_mask = (uint32_t)low_bits(inst->count) & ~2u;
    return true;
}

WalkResult ir_classify_slow(const Module *m, Inst *inst)
{
    inst->id_mask = 0;
    for (uint32_t base = 32; base < inst->count; base += 32)
        *(inst->args - base / 32) = 0;
    if (classify_quickly(m, inst))
        return WALK_END;

    OperandWalker walker;
    Operand operand;
    WalkResult result;
    ir_walk_operands(m, inst, &walker);
    while ((result = walker_next(&walker, &operand)) == WALK_OPERAND) {
        uint32_t *mask = operand.offset < 32 ? &inst->id_mask : inst->args - operand.offset / 32;
        if (operand_is_id(operand.kind))
            *mask |= 1u << operand.offset % 32;
    }
    return result;
}

const char *ir_describe_walk_failure(WalkResult result)
{
    switch (result) {
    case WALK_MISSING: return "has too few operands";
    case WALK_EXTRA: return "has too many operands";
    case WALK_UNTERMINATED_STRING: return "has a string with no terminator";
    default: return "is not in the grammar, or has an operand that is not";
    }
}
