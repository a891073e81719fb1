#include "transform/clone.h"

#include "transform/values.h"

Cloner cloner_make(Module *m)
{
    return (Cloner){.m = m, .copies = ir_pass_map(m)};
}

void cloner_reset(Cloner *cloner)
{
    while (cloner->originals.count)
        map_set(&cloner->copies, vec_pop(&cloner->originals), 0);
}

void cloner_substitute(Cloner *cloner, Id original, Id value)
{
    if (!map_get(&cloner->copies, original))
        vec_push(cloner->m->arena, &cloner->originals, original);
    map_set(&cloner->copies, original, value);
}

static Id clone_into(Cloner *cloner, Id container, Id original)
{
    Module *m = cloner->m;
    const Inst *inst = ir_inst(m, original);
    Id copy = ir_clone(m, inst);
    ir_append(m, container, copy);
    cloner_substitute(cloner, original, copy);
    if (inst->annotations)
        ir_copy_annotations(m, original, copy);
    return copy;
}

void clone_blocks(Cloner *cloner, const Id *blocks, uint32_t count, Id function)
{
    Module *m = cloner->m;
    Id first = m->id_count;
    for (uint32_t i = 0; i < count; i++) {
        Id block = clone_into(cloner, function, blocks[i]);
        ir_foreach(m, blocks[i], id)
            clone_into(cloner, block, id);
    }
    /* All that was made since `first` is a copy, or an annotation on one. */
    for (Id id = first; id < m->id_count; id++) {
        const Inst *inst = ir_inst(m, id);
        ir_foreach_id(inst, ref)
            *ref = cloner_lookup(cloner, *ref);
    }
}
