#include "edit/hoisting.h"

#include "analysis/cost.h"

Hoisting hoisting_make(Module *m)
{
    return (Hoisting){.m = m, .held = {.arena = m->arena}};
}

void hoisting_enter_function(Hoisting *hoisting, const Cfg *cfg, Arena *arena)
{
    hoisting->cfg = cfg;
    hoisting->waiting = arena_zeroed(arena, uint32_t, cfg->count + 1);
}

/* A driver loads constants again where it needs them, and a part of a composite is no new value. */
static uint32_t registers_for(const Module *m, Id id)
{
    return ir_op(m, id) == OpLoad || !cost_of(m, id) ? 0 : cost_of_components(m, ir_type_of(m, id));
}

bool hoisting_try(Hoisting *hoisting, Id id, BlockIndex to, uint32_t most)
{
    Module *m = hoisting->m;
    const Cfg *cfg = hoisting->cfg;
    const Inst *inst = ir_inst(m, id);
    uint32_t registers = registers_for(m, id), freed = 0;
    ir_foreach_id(inst, operand)
        if (cfg_block_of(cfg, *operand) == to)
            freed = MAX(freed, map_get(&hoisting->held, *operand));
    if (hoisting->waiting[to] - freed + registers > most && registers > freed)
        return false;

    /* The charge passes from the largest operand that waited there. */
    ir_foreach_id(inst, operand) {
        if (freed && registers && cfg_block_of(cfg, *operand) == to &&
            map_get(&hoisting->held, *operand) == freed) {
            map_set(&hoisting->held, *operand, 0);
            hoisting->waiting[to] -= freed;
            freed = 0;
        }
    }
    hoisting->waiting[cfg_block_of(cfg, id)] -= map_get(&hoisting->held, id);
    hoisting->waiting[to] += registers;
    map_set(&hoisting->held, id, registers);
    ir_insert_before(m, ir_block_exit(m, cfg->blocks[to].label), id);
    return true;
}
