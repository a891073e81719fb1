/* HLSL lets the four offsets of a gather vary, and ConstOffsets does not. Each texel is by
 * definition the last of a gather at its own offset, and there one offset may vary. */
#include "passes/legalize/split_gathers.h"

#include "edit/builder.h"
#include "ir/ir.h"
#include "passes/legalize/constant_operands.h"

enum {
    TEXELS = 4,
    MASK_AT = 3 /* after the image, the coordinate, and the component or reference */
};

bool gather_needs_splitting(const Module *m, const Inst *inst)
{
    return (inst->op == OpImageGather || inst->op == OpImageDrefGather) && inst->count > MASK_AT &&
           inst->args[MASK_AT] & ImageOperandsConstOffsetsMask &&
           ir_op(m, ir_type_of(m, find_variable_operand(m, inst).value)) == OpTypeArray;
}

void gather_split(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    Id offsets = find_variable_operand(m, inst).value, texels[TEXELS];
    uint32_t *args = arena_copy(m->arena, inst->args, inst->count * sizeof *args), at = MASK_AT + 1;
    while (args[at] != offsets)
        at++;
    args[MASK_AT] ^= ImageOperandsConstOffsetsMask | ImageOperandsOffsetMask;
    for (uint32_t i = 0; i < TEXELS; i++) {
        args[at] = build_extract(&b, offsets, i);
        texels[i] = build_lane(&b, build(&b, inst->op, inst->type, args, inst->count), TEXELS - 1);
    }
    ir_rewrite(m, id, OpCompositeConstruct, texels, TEXELS);
}
