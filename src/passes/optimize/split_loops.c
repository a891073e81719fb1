/* Loop fission. Where a straight loop needs too many registers, and its body falls into groups that
 * share no value but the counter and no written memory, half of them move to a loop before it. */
#include "analysis/counted_loop.h"
#include "edit/loop_copies.h"
#include "edit/prune.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_ROUNDS = 16 /* in a function */
};

typedef struct Splitter {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    uint32_t most_registers;
    Cfg cfg;
    CountedLoop loop;
    IdVec code, moved;
} Splitter;

/* Both loops get these. */
static bool counts(const CountedLoop *loop, Id id)
{
    return id == loop->counter || id == loop->next || id == loop->comparison;
}

static bool names(const Module *m, Id user, Id value)
{
    ir_foreach_id(ir_inst(m, user), ref)
        if (*ref == value)
            return true;
    return false;
}

static bool belong_together(const Splitter *s, Id a, Id b)
{
    return !counts(&s->loop, a) && !counts(&s->loop, b) &&
           (names(s->m, a, b) || names(s->m, b, a) || loop_accesses_conflict(s->m, a, b));
}

static uint32_t group_of(const uint32_t *links, uint32_t index)
{
    while (links[index] != index)
        index = links[index];
    return index;
}

static bool choose_moved(Splitter *s)
{
    const Id *code = s->code.data;
    uint32_t count = s->code.count, group_count = 0;
    uint32_t *links = arena_array(s->scratch, uint32_t, count);
    uint32_t *ranks = arena_zeroed(s->scratch, uint32_t, count); /* of groups with a result */
    for (uint32_t i = 0; i < count; i++) {
        links[i] = i;
        for (uint32_t j = 0; j < i; j++)
            if (belong_together(s, code[i], code[j]))
                links[group_of(links, j)] = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t op = ir_op(s->m, code[i]), *rank = &ranks[group_of(links, i)];
        if ((op == OpStore || op == OpPhi) && !counts(&s->loop, code[i]) && !*rank)
            *rank = ++group_count;
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t rank = ranks[group_of(links, i)];
        if (rank && rank <= group_count / 2)
            vec_push(s->scratch, &s->moved, code[i]);
    }
    return s->moved.count != 0;
}

static bool should_split(Splitter *s, BlockIndex header)
{
    s->code.count = s->moved.count = 0;
    return !s->cfg.blocks[header].continue_of && counted_loop_find(&s->cfg, header, &s->loop) &&
           counted_loop_list(&s->memory, &s->cfg, &s->loop, s->scratch, &s->code) &&
           loop_register_estimate(s->m, &s->code) > s->most_registers && choose_moved(s);
}

/* What describes a value of the new loop's body cannot stay in the old one. */
static void drop_debug_uses(Splitter *s, Id body)
{
    Module *m = s->m;
    for (BlockIndex b = s->loop.header; b < s->loop.merge; b++)
        ir_foreach(m, s->cfg.blocks[b].label, id)
            if (ir_is_debug_info(m, ir_inst(m, id)))
                vec_foreach(const Id, moved, &s->moved)
                    if (ir_parent(m, *moved) == body && !ir_is_erased(m, id) &&
                        names(m, id, *moved))
                        ir_erase(m, id);
}

static void split(Splitter *s)
{
    Module *m = s->m;
    const CountedLoop *loop = &s->loop;
    Id function = s->cfg.function, old_header = s->cfg.blocks[loop->header].label;
    Id entry = loop_funnel(m, &s->cfg, loop->header, CFG_ENTRY, loop->header);
    Id merge = ir_split_block(m, ir_terminator(m, entry));
    Id header = ir_add_block(m, function, entry), body = ir_add_block(m, function, header);
    ir_add(m, entry, OpBranch, 0, WORDS(header));

    const Id originals[] = {loop->counter, loop->comparison, loop->next};
    Id copies[COUNT_OF(originals)];
    for (uint32_t i = 0; i < COUNT_OF(originals); i++) {
        copies[i] = ir_clone(m, ir_inst(m, originals[i]));
        ir_copy_annotations(m, originals[i], copies[i]);
    }
    IdVec code = {0};
    words_append(s->scratch, &code, WORDS(copies[0], copies[2]));
    words_append(s->scratch, &code, s->moved.data, s->moved.count);
    vec_push(s->scratch, &code, copies[1]);
    vec_foreach(const Id, id, &code) {
        ir_append(m, ir_op(m, *id) == OpPhi || *id == copies[1] ? header : body, *id);
        ir_foreach_id(ir_inst(m, *id), ref)
            for (uint32_t i = 0; i < COUNT_OF(originals); i++)
                *ref = *ref == originals[i] ? copies[i] : *ref;
    }
    ir_phis_rename_predecessor(m, header, merge, entry);
    ir_phis_rename_predecessor(m, header, s->cfg.blocks[loop->latch].label, body);
    uint32_t control = ir_as_loop_merge(m, ir_merge_inst(m, old_header))->control;
    ir_add(m, header, OpLoopMerge, 0, WORDS(merge, body, control));
    ir_add(m, header, OpBranchConditional, 0, WORDS(copies[1], body, merge));
    ir_add(m, body, OpBranch, 0, WORDS(header));
    drop_debug_uses(s, body);
    prune_after_branch_changes(m, function);
}

static Changes split_in_function(void *state, Id function)
{
    Splitter *s = state;
    bool changed = false;
    s->code = s->moved = (IdVec){0};
    for (uint32_t round = 0; round < MOST_ROUNDS && ir_has_loop(s->m, function); round++) {
        s->cfg = pruned_cfg(s->m, function, &changed);
        BlockIndex b = 1;
        while (b <= s->cfg.count && !should_split(s, b))
            b++;
        if (b > s->cfg.count)
            break;
        split(s);
        changed = true;
    }
    return changed ? CHANGED_ALL : 0;
}

const ValueType fission_limit_value = {"REGISTERS",
                                       .fields = {{FIELD_INTEGER, .least = 1, .most = UINT32_MAX}}};

Changes pass_split_loops(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m) || !any_function(m, ir_has_loop))
        return 0;
    Splitter s = {m, pass->scratch, memory_facts(m, pass->scratch),
                  .most_registers = (uint32_t)pass->value->parts[0].number};
    return pass_each_function(pass, split_in_function, &s);
}
