/* Cuts what only feeds lanes that nothing reads: inserts are bypassed, and operands of shuffles and
 * constructs become OpUndef. */
#include "edit/lanes.h"
#include "edit/values.h"
#include "passes/pass.h"

typedef struct Components {
    Module *m;
    Arena *scratch;
    IndexMap read;
} Components;

static bool cut_operand(Module *m, Id *operand)
{
    if (!ir_function_of(m, *operand))
        return false; /* a constant costs nothing */
    *operand = ir_undef(m, ir_type_of(m, *operand));
    return true;
}

/* Returns whether it changed the instruction. */
static bool cut_unread(Components *c, Id id, bool *replaced)
{
    Module *m = c->m;
    Inst *inst = ir_inst(m, id);
    uint32_t read = lanes_read(&c->read, id) & (uint32_t)low_bits(ir_lane_count(m, inst->type)),
             masks[2];
    bool changed = false;
    if (!read || !type_allows_arithmetic(m, inst->type))
        return false;
    ir_resolve_args(m, inst);
    if (inst->op == OpCompositeInsert) {
        InsertOperands *insert = as_insert(inst);
        if (read >> insert->indices[0] & 1)
            return read == 1u << insert->indices[0] && cut_operand(m, &insert->composite);
        value_replace(m, id, insert->composite);
        return *replaced = true;
    }
    if (inst->op == OpVectorShuffle) {
        lanes_split_shuffle(m, inst, read, masks);
        for (uint32_t i = 0; i < 2; i++)
            changed |= !masks[i] && as_shuffle(inst)->first != as_shuffle(inst)->second &&
                       cut_operand(m, &inst->args[i]);
        return changed;
    }
    for (uint32_t i = 0; i < inst->count; i++) {
        uint32_t lanes = ir_lanes_of(m, inst->args[i]);
        changed |= !(read & low_bits(lanes)) && cut_operand(m, &inst->args[i]);
        read >>= MIN(lanes, (uint32_t)LIMIT_VECTOR_COMPONENTS);
    }
    return changed;
}

static Changes cut_in_function(void *state, Id function)
{
    Components *c = state;
    Module *m = c->m;
    IdVec movers = lanes_find_read(m, function, &c->read, c->scratch);
    bool changed = false, replaced = false;
    while (movers.count)
        changed |= cut_unread(c, vec_pop(&movers), &replaced);
    if (replaced)
        ir_resolve_function(m, function);
    return changed ? CHANGED_VALUES | CHANGED_USES : 0;
}

Changes pass_dead_components(Pass *pass)
{
    Components c = {.m = pass->m, .scratch = pass->scratch, .read = ir_pass_map(pass->m)};
    return pass_each_function(pass, cut_in_function, &c);
}
