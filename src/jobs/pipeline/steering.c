/* The values that a uniform branch or index is computed from. A driver that got one of them from an
 * input could no longer tell that it is uniform, and would mask lanes where it had jumped. */
#include "analysis/uniformity.h"
#include "jobs/pipeline/stage.h"

static void add_if_uniform(const Uniformity *u, Id value, BlockIndex block, IdVec *pending)
{
    if (uniformity_of_value(u, value, block) != DIVERGENT)
        vec_push(u->cfg->m->arena, pending, value);
}

BitSet stage_find_steering(Stage *stage)
{
    const Module *m = stage->m;
    const Cfg *cfg = stage_cfg(stage);
    MemoryFacts memory = memory_facts(m, m->arena);
    Uniformity uniformity = uniformity_make(&memory);
    uniformity_analyse(&uniformity, cfg, m->arena);

    IdVec pending = {0};
    for (BlockIndex b = CFG_ENTRY; b <= cfg->count; b++) {
        ir_foreach(m, cfg->blocks[b].label, id) {
            const Inst *inst = ir_inst(m, id);
            if (inst->op == OpBranchConditional || inst->op == OpSwitch)
                add_if_uniform(&uniformity, as_choice(inst)->selector, b, &pending);
            else if (op_is_access_chain(inst->op))
                ir_foreach_index(inst, index)
                    add_if_uniform(&uniformity, *index, b, &pending);
        }
    }
    BitSet steering = bitset_make(m->arena, m->id_count);
    while (pending.count) {
        Id value = vec_pop(&pending);
        if (cfg_block_of(cfg, value) && bitset_add(&steering, value))
            ir_foreach_id(ir_inst(m, value), ref)
                vec_push(m->arena, &pending, *ref);
    }
    return steering;
}
