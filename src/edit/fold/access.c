/* Access chains and image operands. */
#include "edit/fold/fold.h"

enum {
    MOST_INDICES = 32
};

static Id fold_chain(Folder *f)
{
    Module *m = f->m;
    const Inst *chain = f->inst;
    if (chain->count == 1 && ir_type_of(m, as_chain(chain)->base) == chain->type)
        return as_chain(chain)->base;
    if (!op_is_access_chain(ir_op(m, as_chain(chain)->base)))
        return 0;
    const Inst *base = fold_look(m, as_chain(chain)->base);
    uint32_t base_traits = value_traits(m, as_chain(chain)->base);
    if (base_traits & TRAIT_OTHER || base->count + chain->count > MOST_INDICES)
        return 0;

    if (base_traits & TRAIT_NON_UNIFORM) {
        ir_add_decoration(m, f->id, DecorationNonUniform);
        f->traits |= TRAIT_NON_UNIFORM;
    }
    Id args[MOST_INDICES];
    memcpy(args, base->args, base->count * sizeof *args);
    memcpy(args + base->count, as_chain(chain)->indices, ir_index_count(chain) * sizeof *args);
    return fold_to(f, chain->op == base->op ? chain->op : OpAccessChain, args,
                   base->count + ir_index_count(chain));
}

/* Compilers of kernels start each chain with a step over whole objects, which is mostly zero. */
static Id fold_pointer_chain(Folder *f)
{
    PointerChainOperands *chain = as_pointer_chain(f->inst);
    if (!ir_has_capability(f->m, CapabilityAddresses) || !fold_is_int(f->m, chain->element, 0))
        return 0;
    chain->element = chain->base;
    return fold_to(f, f->inst->op == OpPtrAccessChain ? OpAccessChain : OpInBoundsAccessChain,
                   &chain->element, f->inst->count - 1u);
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
        const Inst *sampled = fold_look(f->m, as_unary(inst)->value);
        bool known = sampled->op == OpSampledImage &&
                     ir_type_of(f->m, as_sampled_image(sampled)->image) == inst->type;
        return known ? as_sampled_image(sampled)->image : 0;
    }
    return grammar_instruction(inst->op)->instruction_class == CLASS_IMAGE ? fold_image_offset(f)
                                                                           : 0;
}
