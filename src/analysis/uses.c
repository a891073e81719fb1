#include "analysis/uses.h"

#include "ir/function.h"

/* Counts the uses while there is no room for them yet, and files them once there is. */
static void scan_list(const Module *m, Uses *uses, Id container)
{
    ir_foreach(m, container, id) {
        const Inst *inst = ir_inst(m, id);
        ir_foreach_id(inst, ref) {
            if (uses->uses)
                uses->uses[uses->starts[*ref + 1]++] = (Use){id, (uint32_t)(ref - inst->args)};
            else
                uses->starts[*ref + 2]++;
        }
    }
}

static void scan_module(const Module *m, Uses *uses)
{
    for (Id section = SECTION_CAPABILITIES; section < SECTION_END; section++)
        if (section != SECTION_NAMES && section != SECTION_DECORATIONS)
            scan_list(m, uses, section);
    ir_foreach_function(m, function)
        ir_foreach(m, function, block)
            scan_list(m, uses, block);
}

Uses uses_build(const Module *m, Arena *arena)
{
    Uses uses = {.starts = arena_zeroed(arena, uint32_t, m->id_count + 2), .id_count = m->id_count};
    scan_module(m, &uses);
    for (uint32_t i = 1; i < m->id_count + 2; i++)
        uses.starts[i] += uses.starts[i - 1];
    uses.uses = arena_array(arena, Use, uses.starts[m->id_count + 1]);
    scan_module(m, &uses);
    return uses;
}
