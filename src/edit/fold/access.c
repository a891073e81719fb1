/* Access chains and image operands. */
#include "edit/fold/fold.h"

enum {
    MOST_INDICES = 32
};

static Id fold_chain(Folder *f)
{
    Module *m = f->m;
    const Inst *chain = f->inst, *base = fold_look(m, chain->args[0]);
    if (chain->count == 1 && base->type == chain->type)
        return chain->args[0];
    uint32_t base_traits = value_traits(m, chain->args[0]);
    if (!op_is_access_chain(base->op) || base_traits & TRAIT_OTHER ||
        base->count + chain->count > MOST_INDICES)
        return 0;

    if (base_traits & TRAIT_NON_UNIFORM) {
        ir_add_decoration(m, f->id, DecorationNonUniform);
        f->traits |= TRAIT_NON_UNIFORM;
    }
    Id args[MOST_INDICES];
    memcpy(args, base->args, base->count * sizeof *args);
    memcpy(args + base->count, chain->args + 1, (chain->count - 1u) * sizeof *args);
    return fold_to(f, chain->op == base->op ? chain->op : OpAccessChain, args,
                   base->count + chain->count - 1u);
}

/* Compilers of kernels start each chain with a step over whole objects, which is mostly zero. */
static Id fold_pointer_chain(Folder *f)
{
    Inst *chain = f->inst;
    if (!ir_has_capability(f->m, CapabilityAddresses) || !fold_is_int(f->m, chain->args[1], 0))
        return 0;
    chain->args[1] = chain->args[0];
    return fold_to(f, chain->op == OpPtrAccessChain ? OpAccessChain : OpInBoundsAccessChain,
                   chain->args + 1, chain->count - 1u);
}

/* A constant Offset becomes ConstOffset, which Vulkan requires outside gathers. */
static Id fold_image_offset(Folder *f)
{
    Inst *inst = f->inst;
    uint32_t at = lowest_bit_index(~inst->id_mask | 1u << 31);
    bool has_mask = at + 1 < inst->count && inst->op != OpImageSampleFootprintNV;
    uint32_t mask = has_mask ? inst->args[at] : 0;
    if ((mask & (ImageOperandsOffsetMask | ImageOperandsConstOffsetMask)) !=
        ImageOperandsOffsetMask)
        return 0;
    uint32_t offset = at + 1 + ((mask & ImageOperandsBiasMask) != 0) +
                      ((mask & ImageOperandsLodMask) != 0) + (mask & ImageOperandsGradMask ? 2 : 0);
    /* The limits of a gather's offset are wider than those of a constant one on some devices. */
    bool gathers = inst->op == OpImageGather || inst->op == OpImageDrefGather ||
                   inst->op == OpImageSparseGather || inst->op == OpImageSparseDrefGather;
    if (gathers || offset >= inst->count || !ir_is_constant(f->m, inst->args[offset]))
        return 0;
    inst->args[at] ^= ImageOperandsOffsetMask | ImageOperandsConstOffsetMask;
    return f->id;
}

Id fold_access(Folder *f)
{
    const Inst *inst = f->inst;
    if (op_is_access_chain(inst->op))
        return fold_chain(f);
    if (inst->op == OpPtrAccessChain || inst->op == OpInBoundsPtrAccessChain)
        return fold_pointer_chain(f);
    if (inst->op == OpImage) {
        const Inst *sampled = fold_look(f->m, inst->args[0]);
        bool known =
            sampled->op == OpSampledImage && ir_type_of(f->m, sampled->args[0]) == inst->type;
        return known ? sampled->args[0] : 0;
    }
    return grammar_instruction(inst->op)->instruction_class == CLASS_IMAGE ? fold_image_offset(f)
                                                                           : 0;
}
