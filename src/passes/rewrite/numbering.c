/* Choosing the numbers that ids get in the output. */
#include "base/bounds.h"
#include "passes/pass.h"

enum {
    USUAL_RANGE = 24989, /* the same for most modules, or their numbers would not agree */
    NEIGHBOURS = 3
};

static bool can_renumber(const Module *m)
{
    if (m->first_unknown)
        ir_report(m, SPK_WARNING, m->first_unknown,
                  "ids keep their numbers, since this may name any");
    return !m->first_unknown;
}

Changes pass_compact_ids(Pass *pass)
{
    if (!can_renumber(pass->m))
        return 0;
    pass->m->pristine = pass->m->keeps_numbers = false;
    return CHANGED_OTHER;
}

/* The runner flattens groups before any pass. */
Changes pass_flatten_decorations(Pass *pass)
{
    ir_flatten_decoration_groups(pass->m);
    return 0;
}

typedef struct Numbering {
    Module *m;
    IndexMap hashes, numbers;
    uint32_t *next_free; /* for a number that is taken, a later one that may not be */
    uint32_t range;
} Numbering;

/* From what the instruction is and what it is called, never from the numbers that it had. */
static uint32_t hash_of(const Numbering *n, Id id, bool with_operands)
{
    const Inst *inst = ir_inst(n->m, id);
    const char *name = ir_name(n->m, id, IR_NO_MEMBER);
    uint32_t hash = hash_mix(inst->op, map_get(&n->hashes, inst->type));
    for (uint32_t i = 0; with_operands && i < inst->count; i++)
        hash = hash_mix(hash,
                        ir_arg_is_id(inst, i) ? map_get(&n->hashes, inst->args[i]) : inst->args[i]);
    return name ? hash_mix(hash, hash_bytes(name, strlen(name))) : hash;
}

static void assign(Numbering *n, Id id, uint32_t hash)
{
    map_set(&n->hashes, id, hash);
    if (!ir_has_result(ir_inst(n->m, id)))
        return;
    uint32_t first = hash % n->range + 1, number = first;
    while (n->next_free[number])
        number = n->next_free[number];
    for (uint32_t at = first, next; at != number; at = next) {
        next = n->next_free[at];
        n->next_free[at] = number;
    }
    n->next_free[number] = number + 1;
    map_set(&n->numbers, id, number);
    n->m->source_bound = MAX(n->m->source_bound, number + 1);
}

/* In code, by the opcodes just before: an edit elsewhere in the function then changes nothing. */
static void number_function(Numbering *n, Id function)
{
    const Module *m = n->m;
    uint32_t seed = map_get(&n->hashes, function), recent = 0;
    ir_foreach_param(m, function, param)
        assign(n, param, hash_mix(seed, hash_of(n, param, false)));
    ir_foreach(m, function, block) {
        assign(n, block, hash_mix(seed, recent));
        ir_foreach(m, block, id) {
            uint32_t own = hash_of(n, id, false);
            assign(n, id, hash_mix(hash_mix(seed, recent), own));
            recent = recent << (32 / NEIGHBOURS + 1) ^ (own & 0x7FF);
        }
    }
}

Changes pass_canonicalize_ids(Pass *pass)
{
    Module *m = pass->m;
    if (!can_renumber(m))
        return 0;
    Numbering n = {m, ir_map(m, pass->scratch), ir_map(m, m->arena),
                   arena_zeroed(pass->scratch, uint32_t, (size_t)USUAL_RANGE + m->id_count + 2),
                   USUAL_RANGE};
    m->source_bound = 1;
    for (Section section = SECTION_IMPORTS; section < SECTION_END; section++)
        ir_foreach(m, section, id)
            if (ir_has_result(ir_inst(m, id)))
                assign(&n, id, hash_of(&n, id, true));
    ir_foreach_function(m, function)
        number_function(&n, function);
    if (m->source_bound > LIMIT_ID_BOUND)
        fail(m->context, SPK_LIMIT_EXCEEDED, "the result needs an id bound above %d",
             LIMIT_ID_BOUND);
    m->source_ids = n.numbers;
    m->pristine = false;
    m->keeps_numbers = true;
    return CHANGED_OTHER;
}
