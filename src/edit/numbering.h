/* Value numbering: finding an instruction that computes what another does. */
#ifndef SPVKIT_EDIT_NUMBERING_H
#define SPVKIT_EDIT_NUMBERING_H

#include "analysis/decorations.h"

static inline uint32_t numbering_hash(const Inst *inst)
{
    /* No branch depends on the count, and the first two args count the same either way round. */
    uint32_t last = inst->count ? inst->count - 1u : 0, if_any = 0u - (inst->count != 0);
    uint32_t x = inst->args[0] & if_any, y = inst->args[MIN(last, 1u)] & if_any;
    uint32_t hash = hash_mix(hash_mix((uint32_t)inst->op << 20 ^ inst->type, x + y), x ^ y);
    hash = hash_mix(hash, inst->args[MIN(last, 2u)] & (0u - (inst->count > 2)));
    return inst->count > 3 ? hash_words(hash, inst->args + 3, inst->count - 3u) : hash;
}

static inline bool numbering_matches(const Inst *a, const Inst *b)
{
    if (a->op != b->op || a->type != b->type || a->count != b->count)
        return false;
    uint32_t same = 0;
    while (same < a->count && a->args[same] == b->args[same])
        same++;
    return same == a->count ||
           (op_is_commutative(a->op) && as_binary(a)->left == as_binary(b)->right &&
            as_binary(a)->right == as_binary(b)->left);
}

/* The slot of an equal value with the same decorations, which the caller may use or overwrite. If
 * there is none, `id` is entered and the result is NULL. */
static inline HashSlot *numbering_find(HashTable *values, const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    uint32_t traits = value_traits(m, id), hash = numbering_hash(inst);
    if (traits & TRAIT_OTHER)
        return NULL;
    HashSlot *slot = hash_first(values, hash);
    while (slot->value && (!numbering_matches(ir_inst(m, slot->value), inst) ||
                           value_traits(m, slot->value) != traits))
        slot = hash_next(values, slot, hash);
    if (slot->value)
        return slot;
    hash_fill(values, slot, hash, id);
    return NULL;
}

#endif
