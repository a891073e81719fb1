/* No block is added, and loops are taken from the last to the first, so one CFG serves for all. */
#include "jobs/dxil/structure/top_tests.h"

#include "analysis/speculation.h"
#include "edit/fold/fold.h"
#include "edit/loop_exits.h"
#include "edit/prune.h"
#include "jobs/dxil/structure/conditions.h"

enum {
    LONGEST_DETOUR = 8, /* of blocks that only lead on */
    LONGEST_TEST = 16,  /* in instructions */
    MOST_OPERANDS = 8,
    DEEPEST_CONSTANT = 5, /* of what is the same in each turn */
    MOST_SEARCHED_PHIS = 256
};

/* One way on from a conditional branch, through blocks that do nothing. */
typedef struct Way {
    Id first, last, end; /* `last` branches to `end` */
} Way;

typedef struct Loop {
    Module *m;
    const Cfg *cfg;
    const MemoryFacts *memory;
    Folding *folding;
    BlockIndex index;
    Id header, merge;
    Id entry, latch; /* the header's two predecessors */

    Id bottom; /* the block that has the test */
    Way again, out;
    Condition goes_on;

    Id guard; /* the block whose branch decides whether the loop is entered, or zero */
    Id guarded;
    Condition enters;
    Way skip;
    Id rejoins_from; /* the block through which the loop reaches `skip.end`, if the guard can go */
} Loop;

static Id sole_predecessor(const Loop *loop, Id block)
{
    const CfgBlock *facts = &loop->cfg->blocks[cfg_index(loop->cfg, block)];
    return facts->pred_count == 1 ? loop->cfg->blocks[loop->cfg->preds[facts->first_pred]].label
                                  : 0;
}

static const Inst *branch_of(const Loop *loop, Id block)
{
    return ir_inst(loop->m, ir_terminator(loop->m, block));
}

/* Zero unless the block has nothing but a branch from `start` on. */
static Id leads_to(const Module *m, Id start)
{
    return ir_op(m, start) == OpBranch ? ir_arg(m, start, 0) : 0;
}

static Way follow(const Loop *loop, Id from, Id to, Id stop)
{
    Way way = {to, from, to};
    for (uint32_t steps = 0; steps < LONGEST_DETOUR && way.end != stop; steps++) {
        Id next = leads_to(loop->m, ir_first(loop->m, way.end));
        if (!next || !sole_predecessor(loop, way.end))
            break;
        way = (Way){to, way.end, next};
    }
    return way;
}

/* The two-way branch that leads to `*first` through a straight run of blocks, or zero. */
static Id find_branch_before(const Loop *loop, Id *first, Id block)
{
    for (uint32_t steps = 0; block && steps < LONGEST_DETOUR; steps++) {
        if (branch_of(loop, block)->op == OpBranchConditional)
            return block;
        if (branch_of(loop, block)->op != OpBranch || ir_heads_loop(loop->m, block))
            return 0;
        *first = block;
        block = sole_predecessor(loop, block);
    }
    return 0;
}

/* Returns when the branch goes to `target`, and gives its other target. */
static Condition condition_for(const Loop *loop, Id block, Id target, Id *other)
{
    const Inst *branch = branch_of(loop, block);
    bool is_second = as_conditional(branch)->if_true != target;
    *other = is_second ? as_conditional(branch)->if_true : as_conditional(branch)->if_false;
    return condition_of(loop->m, as_conditional(branch)->condition, is_second);
}

static bool find_bottom_test(Loop *loop)
{
    const Cfg *cfg = loop->cfg;
    const CfgBlock *header = &cfg->blocks[loop->index];
    if (!header->continue_target || header->pred_count != 2 ||
        cfg_terminator(cfg, loop->index)->op != OpBranch)
        return false;
    loop->header = header->label;
    loop->merge = cfg->blocks[header->merge].label;
    loop->entry = cfg->blocks[cfg->preds[header->first_pred]].label;
    loop->latch = cfg->blocks[cfg->preds[header->first_pred + 1]].label;
    Id first = loop->header, other;
    loop->bottom = find_branch_before(loop, &first, loop->latch);
    if (!loop->bottom || cfg->blocks[cfg_index(cfg, loop->bottom)].loop != loop->index)
        return false;
    loop->goes_on = condition_for(loop, loop->bottom, first, &other);
    loop->again = follow(loop, loop->bottom, first, loop->header);
    loop->out = follow(loop, loop->bottom, other, loop->merge);
    return loop->again.end == loop->header && loop->out.end == loop->merge;
}

/* Whether what lies between the guard and the loop may run when the loop does not. */
static bool is_entered_freely(const Loop *loop)
{
    for (Id block = loop->entry; block != loop->guard; block = sole_predecessor(loop, block))
        ir_foreach(loop->m, block, id)
            if (ir_next(loop->m, id) && !speculation_is_safe(loop->memory, id))
                return false;
    return true;
}

static void find_guard(Loop *loop)
{
    const Cfg *cfg = loop->cfg;
    loop->guarded = loop->header;
    Id guard = find_branch_before(loop, &loop->guarded, loop->entry), other;
    if (!guard || ir_heads_loop(loop->m, guard) ||
        cfg->blocks[cfg_index(cfg, guard)].loop != cfg->blocks[loop->index].loop)
        return;
    loop->guard = guard;
    loop->enters = condition_for(loop, guard, loop->guarded, &other);
    loop->skip = follow(loop, guard, other, 0);
    Id after = leads_to(loop->m, ir_block_body(loop->m, loop->merge));
    Way rejoining = after ? follow(loop, loop->merge, after, 0) : (Way){0};
    if (rejoining.end == loop->skip.end && is_entered_freely(loop))
        loop->rejoins_from = rejoining.last;
}

static bool is_inside(const Loop *loop, Id value)
{
    return cfg_construct_contains(loop->cfg, loop->index, cfg_block_of(loop->cfg, value));
}

static Id incoming(const Loop *loop, Id phi, Id from)
{
    return ir_phi_value(ir_inst(loop->m, phi), from);
}

/* The header's phi that gets `value` from each turn. If given, `initial` is what it starts as. */
static Id find_phi(const Loop *loop, Id initial, Id value)
{
    uint32_t count = 0;
    ir_foreach_phi(loop->m, loop->header, phi) {
        if (incoming(loop, phi, loop->latch) == value &&
            (!initial || incoming(loop, phi, loop->entry) == initial))
            return phi;
        if (++count == MOST_SEARCHED_PHIS)
            break;
    }
    return 0;
}

/* What the top of the loop has for a value that the bottom had. */
static Id carry(const Loop *loop, Id initial, Id value)
{
    Module *m = loop->m;
    if (ir_op(m, initial) == OpUndef)
        initial = 0;
    if (!is_inside(loop, value) && (!initial || initial == value))
        return value;
    Id phi = find_phi(loop, initial, value), type = ir_type_of(m, value);
    if (phi)
        return phi;
    Builder b = builder_before(m, ir_first(m, loop->header));
    b.traits = value_traits(m, value) & (TRAIT_RELAXED | TRAIT_NON_UNIFORM);
    return build(&b, OpPhi, type,
                 WORDS(initial ? initial : ir_undef(m, type), loop->entry, value, loop->latch));
}

/* The constant that each turn adds to a phi of the header, or zero. */
static Id step_of(const Loop *loop, Id phi)
{
    if (ir_op(loop->m, phi) != OpPhi || ir_parent(loop->m, phi) != loop->header)
        return 0;
    const Inst *next = ir_inst(loop->m, incoming(loop, phi, loop->latch));
    return next->op == OpIAdd && as_binary(next)->left == phi &&
                   ir_is_constant(loop->m, as_binary(next)->right)
               ? as_binary(next)->right
               : 0;
}

/* Computes a value of the bottom anew at the top, from the phis or else from what they start as. */
typedef struct Restatement {
    const Loop *loop;
    Builder b;
    bool is_first_turn;
    uint32_t budget;
} Restatement;

static Id read_phi(const Restatement *r, Id phi)
{
    return r->is_first_turn ? incoming(r->loop, phi, r->loop->entry) : phi;
}

/* Zero if it cannot be done. */
static Id restate(Restatement *r, Id value)
{
    const Loop *loop = r->loop;
    if (!is_inside(loop, value))
        return value;
    Id phi = find_phi(loop, 0, value), step = step_of(loop, value);
    if (phi)
        return read_phi(r, phi);
    if (step)
        return build_binary(&r->b, OpISub, read_phi(r, value), step);
    const Inst *inst = ir_inst(loop->m, value);
    if (!r->budget || inst->count > MOST_OPERANDS || !is_repeatable(loop->m, value))
        return 0;
    r->budget--;
    uint32_t args[MOST_OPERANDS];
    for (uint32_t i = 0; i < inst->count; i++) {
        args[i] = ir_arg_is_id(inst, i) ? restate(r, inst->args[i]) : inst->args[i];
        if (ir_arg_is_id(inst, i) && !args[i])
            return 0;
    }
    Builder b = r->b;
    b.traits = value_traits(loop->m, value) & ~(uint32_t)TRAIT_OTHER;
    return build(&b, inst->op, inst->type, args, inst->count);
}

static Builder builder_at_top(const Loop *loop)
{
    Builder b = builder_before(loop->m, ir_block_exit(loop->m, loop->header));
    b.location = branch_of(loop, loop->bottom)->location;
    b.folding = loop->folding;
    return b;
}

static bool restate_condition(const Loop *loop, bool is_first_turn, Condition *condition)
{
    Restatement r = {loop, builder_at_top(loop), is_first_turn, LONGEST_TEST};
    condition->left = restate(&r, condition->left);
    if (condition->op)
        condition->right = restate(&r, condition->right);
    return condition->left && (condition->right || !condition->op);
}

/* Erases what the builder has put at the top since `mark` came last there. */
static void erase_since(const Loop *loop, Id mark)
{
    for (Id id; (id = ir_prev(loop->m, ir_block_exit(loop->m, loop->header))) != mark;)
        ir_erase(loop->m, id);
}

typedef enum FirstTurn {
    FIRST_TURN_UNKNOWN,
    FIRST_TURN_PASSES,
    FIRST_TURN_AS_GUARD
} FirstTurn;

/* What a test of the bottom would say at the top of the first turn. */
static FirstTurn try_first_turn(const Loop *loop, Condition test)
{
    Module *m = loop->m;
    Id mark = ir_prev(m, ir_block_exit(m, loop->header));
    FirstTurn result = FIRST_TURN_UNKNOWN;
    if (restate_condition(loop, true, &test)) {
        Builder b = builder_at_top(loop);
        if (loop->guard && conditions_agree(m, test, loop->enters))
            result = FIRST_TURN_AS_GUARD;
        else if (ir_op(m, build_condition(&b, test)) == OpConstantTrue)
            result = FIRST_TURN_PASSES;
    }
    erase_since(loop, mark);
    return result;
}

static bool is_same_in_each_turn(const Loop *loop, Id value, uint32_t depth)
{
    if (!is_inside(loop, value))
        return true;
    if (!depth || !is_repeatable(loop->m, value))
        return false;
    ir_foreach_id(ir_inst(loop->m, value), operand)
        if (!is_same_in_each_turn(loop, *operand, depth - 1))
            return false;
    return true;
}

/* A counter that starts below its bound and goes up by one is below it until it equals it. */
static bool order_as_guard(const Loop *loop, Condition *test)
{
    if (test->op != OpIEqual || !test->is_negated || loop->enters.op == OpIEqual ||
        !loop->enters.op || !is_same_in_each_turn(loop, test->right, DEEPEST_CONSTANT))
        return false;
    Id step = step_of(loop, find_phi(loop, 0, test->left));
    Condition ordered = {loop->enters.op, test->left, test->right, false};
    if (step && fold_is_int(loop->m, step, -1))
        ordered = (Condition){ordered.op, test->right, test->left, false};
    else if (!step || !fold_is_int(loop->m, step, 1))
        return false;
    if (try_first_turn(loop, ordered) != FIRST_TURN_AS_GUARD)
        return false;
    *test = ordered;
    return true;
}

/* Whether the block ends by branching on a step of this ray query, and nothing else uses that. */
static bool ends_in_proceed(const Loop *loop, const IndexMap *use_counts, Id block, Condition test)
{
    return !test.op && ir_op(loop->m, test.left) == OpRayQueryProceedKHR &&
           ir_next(loop->m, test.left) == ir_block_exit(loop->m, block) &&
           map_get(use_counts, test.left) == 1;
}

/* Makes the two steps of a ray query one, at the top. */
static Id join_query_steps(const Loop *loop, const IndexMap *use_counts)
{
    Module *m = loop->m;
    Condition test = loop->goes_on;
    if (!loop->rejoins_from || !ends_in_proceed(loop, use_counts, loop->bottom, test) ||
        !ends_in_proceed(loop, use_counts, loop->guard, loop->enters) ||
        ir_arg(m, test.left, 0) != ir_arg(m, loop->enters.left, 0) ||
        test.is_negated != loop->enters.is_negated)
        return 0;
    Builder b = builder_at_top(loop);
    ir_erase(m, loop->enters.left);
    ir_insert(m, b.block, b.before, test.left);
    return build_condition(&b, test);
}

static Id build_before_branch(const Loop *loop, Id block, Condition condition)
{
    Builder b = builder_before(loop->m, ir_block_exit(loop->m, block));
    b.folding = loop->folding;
    return build_condition(&b, condition);
}

/* Clears `rejoins_from` if the guard has to stay. */
static Id build_top_test(Loop *loop, const IndexMap *use_counts)
{
    Id step = join_query_steps(loop, use_counts);
    if (step)
        return step;
    Condition test = loop->goes_on;
    FirstTurn first =
        order_as_guard(loop, &test) ? FIRST_TURN_AS_GUARD : try_first_turn(loop, test);
    if (first == FIRST_TURN_UNKNOWN) {
        /* The test stays where it is, and the top has its outcome. */
        Id initial = loop->rejoins_from ? build_before_branch(loop, loop->guard, loop->enters)
                                        : ir_const_bool(loop->m, true);
        return carry(loop, initial, build_before_branch(loop, loop->bottom, test));
    }
    if (first == FIRST_TURN_PASSES)
        loop->rejoins_from = 0;
    restate_condition(loop, false, &test);
    Builder b = builder_at_top(loop);
    return build_condition(&b, test);
}

/* What came round the loop from the guard now comes through it, and out at the top. */
static void remove_guard(const Loop *loop, Arena *arena)
{
    Module *m = loop->m;
    IdVec old_phis = {0};
    ir_foreach_phi(m, loop->merge, phi)
        vec_push(arena, &old_phis, phi);
    ir_foreach_phi(m, loop->skip.end, phi) {
        Id value = incoming(loop, phi, loop->rejoins_from);
        WordVec entries = {0};
        cfg_foreach_pred(loop->cfg, cfg_index(loop->cfg, loop->merge), predecessor) {
            Id from = loop->cfg->blocks[predecessor].label;
            Id leaving = ir_parent(m, value) == loop->merge ? incoming(loop, value, from) : value;
            if (from == loop->out.last) {
                leaving = carry(loop, incoming(loop, phi, loop->skip.last), leaving);
                from = loop->header;
            }
            words_append(arena, &entries, WORDS(leaving, from));
        }
        Builder b = builder_before(m, ir_first(m, loop->merge));
        b.traits = value_traits(m, phi) & (TRAIT_RELAXED | TRAIT_NON_UNIFORM);
        Id joined = build(&b, OpPhi, ir_type_of(m, phi), entries.data, entries.count);
        ir_foreach_entry(ir_inst(m, phi), entry)
            if (entry->from == loop->rejoins_from)
                entry->value = joined;
    }
    vec_foreach(const Id, phi, &old_phis)
        ir_erase(m, *phi);
    ir_set_branch(m, loop->guard, loop->guarded);
}

static bool is_left_only_by_merge(const Loop *loop)
{
    for (BlockIndex block = loop->index; block < loop->cfg->blocks[loop->index].merge; block++)
        if (!loop->cfg->blocks[block].succ_count)
            return false;
    return true;
}

static bool has_one_value(const Inst *phi)
{
    ir_foreach_entry(phi, entry)
        if (entry->value != phi->args[0])
            return false;
    return true;
}

/* For a value that is the same in each turn. */
static void raise_to_top(const Loop *loop, Id value)
{
    Module *m = loop->m;
    if (!is_inside(loop, value) || ir_parent(m, value) == loop->header)
        return;
    ir_foreach_id(ir_inst(m, value), operand)
        raise_to_top(loop, *operand);
    ir_insert_before(m, ir_block_exit(m, loop->header), value);
}

/* What left at the bottom now leaves at the top. To carry a constant round would take a register,
 * so one that the first turn is sure to compute moves there. */
static void leave_at_top(const Loop *loop)
{
    bool may_raise = is_left_only_by_merge(loop);
    ir_foreach_phi(loop->m, loop->merge, phi) {
        ir_foreach_entry(ir_inst(loop->m, phi), entry) {
            if (entry->from != loop->out.last)
                continue;
            entry->from = loop->header;
            if (may_raise && has_one_value(ir_inst(loop->m, phi)) &&
                is_same_in_each_turn(loop, entry->value, DEEPEST_CONSTANT))
                raise_to_top(loop, entry->value);
            else
                entry->value = carry(loop, 0, entry->value);
        }
    }
}

static void drop_selection(Module *m, Id block)
{
    if (ir_merge_inst(m, block))
        ir_erase(m, ir_merge_inst(m, block));
}

static void move_test(Loop *loop, const IndexMap *use_counts, Arena *arena)
{
    Module *m = loop->m;
    find_guard(loop);
    Id test = build_top_test(loop, use_counts);
    if (loop->rejoins_from) {
        drop_selection(m, loop->guard);
        remove_guard(loop, arena);
    } else {
        leave_at_top(loop);
    }
    drop_selection(m, loop->bottom);
    ir_set_branch(m, loop->bottom, loop->again.first);
    Id branch = ir_terminator(m, loop->header);
    ir_rewrite(m, branch, OpBranchConditional, WORDS(test, leads_to(m, branch), loop->merge));
}

/* Only of the steps of ray queries. */
static IndexMap count_uses(const Module *m, Id function, Arena *arena)
{
    IndexMap counts = map_make(arena, 0);
    ir_foreach(m, function, block)
        ir_foreach(m, block, id)
            ir_foreach_id(ir_inst(m, id), operand)
                if (ir_op(m, *operand) == OpRayQueryProceedKHR)
                    map_set(&counts, *operand, map_get(&counts, *operand) + 1);
    return counts;
}

void move_tests_to_top(Module *m, const MemoryFacts *memory, Id function, Arena *arena)
{
    if (!ir_has_loop(m, function))
        return;
    ir_resolve_function(m, function);
    Cfg cfg = pruned_cfg(m, function, &(bool){false});
    const Loop blank = {m, &cfg, memory, .folding = folding_create(m)};
    bool *is_tested_at_bottom = arena_zeroed(arena, bool, cfg.count + 1);
    for (BlockIndex index = CFG_ENTRY; index <= cfg.count; index++) {
        Loop loop = blank;
        loop.index = index;
        is_tested_at_bottom[index] = find_bottom_test(&loop);
    }
    loops_close(m, &cfg, is_tested_at_bottom, arena);
    IndexMap use_counts = count_uses(m, function, arena);
    for (BlockIndex index = cfg.count; index; index--) {
        Loop loop = blank;
        loop.index = index;
        if (is_tested_at_bottom[index] && find_bottom_test(&loop))
            move_test(&loop, &use_counts, arena);
    }
    prune_after_branch_changes(m, function);
}
