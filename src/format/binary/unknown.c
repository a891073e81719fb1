/* Fencing off what the grammar cannot explain, so that the rest can still be optimized. */
#include "format/binary/reader.h"
#include "ir/ir.h"
#include "ir/storage.h"

static void pin(Module *m, Id id)
{
    bitset_add(&m->pinned, id);
    Id function = ir_op(m, id) == OpFunction ? id : ir_function_of(m, id);
    if (function)
        bitset_add(&m->frozen, function);
}

static void pin_what_it_may_name(Reader *r, Id id)
{
    Module *m = r->m;
    const Inst *inst = ir_inst(m, id);
    OperandWalker walker;
    Operand operand;
    ir_walk_operands(m, inst, &walker);
    while (walker_next(&walker, &operand) == WALK_OPERAND)
        if (operand_is_id(operand.kind))
            pin(m, inst->args[operand.offset]);
    for (uint32_t i = walker.offset; i < inst->count; i++)
        if (inst->args[i] < r->bound && r->ids[inst->args[i]])
            pin(m, r->ids[inst->args[i]]);
    pin(m, id);
}

/* Whether the instruction is built on the result of an unknown one, directly or not. */
static bool is_tainted(const BitSet *tainted, const Inst *inst)
{
    if (bitset_has(tainted, inst->type))
        return true;
    ir_foreach_id(inst, ref)
        if (bitset_has(tainted, *ref))
            return true;
    return false;
}

static void pin_tainted(Module *m, BitSet *tainted, Id container)
{
    ir_foreach(m, container, id) {
        if (is_tainted(tainted, ir_inst(m, id))) {
            bitset_add(tainted, id);
            pin(m, id);
        }
    }
}

void reader_guard_unknown(Reader *r)
{
    Module *m = r->m;
    m->first_unknown = r->unknown.data[0];
    vec_foreach(Id, id, &r->unknown)
        pin_what_it_may_name(r, *id);

    BitSet tainted = bitset_make(&m->context->scratch, m->id_count);
    for (Id id = r->end; id < m->id_count; id++) {
        if (ir_op(m, id) == IR_UNKNOWN_RESULT) {
            bitset_add(&tainted, id);
            pin(m, id);
        }
    }
    pin_tainted(m, &tainted, SECTION_GLOBALS);
    pin_tainted(m, &tainted, SECTION_FUNCTIONS);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            pin_tainted(m, &tainted, block);
}
