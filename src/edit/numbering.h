/* Value numbering: finding an instruction that computes what another does. */
#ifndef SPVKIT_EDIT_NUMBERING_H
#define SPVKIT_EDIT_NUMBERING_H

#include "analysis/decorations.h"

static inline uint32_t numbering_hash(const Inst *inst)
{
    uint32_t hash = (uint32_t)inst->op << 20 ^ inst->type;
    if (inst->count != 2)
        return hash_words(hash, inst->args, inst->count);
    Id x = as_binary(inst)->left, y = as_binary(inst)->right;
    return hash_mix(hash_mix(hash, x + y), x ^ y); /* the same either way round */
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
