/* The optimizer's analyses, for a plugin. Each answer is kept until an edit may have changed it. */
#include "analysis/constructs.h"
#include "analysis/cost.h"
#include "analysis/trip_count.h"
#include "driver/plugin/host.h"

enum {
    MOST_TRIPS = 1 << 16 /* they are counted one by one */
};

void answers_forget(Host *h)
{
    Arena *scratch = &h->m->context->scratch;
    bool edits = h == h->owner;
    if (edits)
        arena_release(scratch, h->scratch_mark);
    Arena *arena = edits ? scratch : h->m->arena;
    h->answers = (Answers){.arena = arena, .post_records = {.arena = arena}};
}

/* Calls */

const Id *host_entry_points(Host *h, Id id)
{
    const Module *m = h->m;
    IdVec functions = host_list_start(h), found = {0};
    Id function = id && host_expect(h, id)->op == OpFunction ? id : ir_function_of(m, id);
    if (function)
        host_list_add(h, &functions, function);
    for (uint32_t i = 0; i < functions.count; i++)
        for (spk_use use = {0}; host_next_use(h, functions.data[i], &use);)
            if (is_in_block(m, use.user))
                host_list_add(h, &functions, ir_function_of(m, use.user));
    ir_foreach(m, SECTION_ENTRY_POINTS, entry_point)
        if (host_list_has(h, ir_view_entry_point(m, entry_point).function))
            vec_push(m->arena, &found, entry_point);
    return host_list_end(h, &found);
}

/* Pointers */

static void expect_pointer_value(Host *h, Id id)
{
    if (!ir_is_pointer_type(h->m, host_expect(h, id)->type))
        host_fail(h, id, "handle %u is not a pointer", id);
}

Id host_pointer_root(Host *h, Id pointer)
{
    if (pointer)
        expect_pointer_value(h, pointer);
    return pointer_root(h->m, pointer);
}

uint32_t host_pointer_fate(Host *h, Id pointer)
{
    const Module *m = h->m;
    IdVec pointers = host_list_start(h);
    uint32_t fate = 0;
    if (!pointer)
        return 0;
    expect_pointer_value(h, pointer);
    host_list_add(h, &pointers, pointer);
    for (uint32_t i = 0; i < pointers.count; i++) {
        for (spk_use use = {0}; host_next_use(h, pointers.data[i], &use);) {
            if (ir_parent(m, use.user) == SECTION_ENTRY_POINTS || use.operand == SPK_RESULT_TYPE)
                continue;
            ir_resolve_args(m, ir_inst(m, use.user));
            uint32_t here = pointer_fate(m, use.user, use.operand);
            if (here & POINTER_DERIVED)
                host_list_add(h, &pointers, use.user);
            fate |= here;
        }
    }
    /* Other modules, and words that the grammar lacks, have uses that are not seen. */
    if (ir_linkage(m, pointer, NULL) != IR_NO_LINKAGE || ir_is_pinned(m, pointer))
        fate |= POINTER_ESCAPES;
    return (fate & POINTER_READ ? SPK_POINTER_READ : 0u) |
           (fate & POINTER_WRITTEN ? SPK_POINTER_WRITTEN : 0u) |
           (fate & POINTER_ESCAPES ? SPK_POINTER_ESCAPES : 0u);
}

/* Cost */

static uint64_t cost_of_code(Host *h, Id id)
{
    const Module *m = h->m;
    uint64_t sum = 0;
    if (is_in_block(m, id))
        return cost_of(m, id);
    if (ir_op(m, id) == OpFunction || ir_op(m, id) == OpLabel)
        ir_foreach(m, id, child)
            sum += cost_of_code(h, child);
    return sum;
}

uint32_t host_cost(Host *h, Id id)
{
    uint64_t cost = id && host_expect(h, id) ? cost_of_code(h, id) : 0;
    return (uint32_t)MIN(cost, UINT32_MAX);
}

/* Post-dominators */

static const PostFlow *post_flow(Host *h, Id block)
{
    Answers *answers = &h->answers;
    Id function = ir_parent(h->m, block);
    if (answers->post_flows.count && answers->flow_edits != h->flow_edits)
        answers_forget(h);
    answers->flow_edits = h->flow_edits;
    if (!map_get(&answers->post_records, function)) {
        PostFlow flow = {.cfg = host_cfg(h, function)};
        flow.blocks = post_dominators_of(&flow.cfg, answers->arena);
        vec_push(answers->arena, &answers->post_flows, flow);
        map_set(&answers->post_records, function, answers->post_flows.count);
    }
    return &answers->post_flows.data[map_get(&answers->post_records, function) - 1];
}

bool host_post_dominates(Host *h, Id a, Id b)
{
    Id a_block = host_block_of(h, a), b_block = host_block_of(h, b);
    if (!a_block || !b_block || ir_parent(h->m, a_block) != ir_parent(h->m, b_block))
        return false;
    if (a_block == b_block)
        return host_dominates(h, b, a);
    const PostFlow *flow = post_flow(h, a_block);
    return post_dominates(flow->blocks, cfg_index(&flow->cfg, a_block),
                          cfg_index(&flow->cfg, b_block));
}

Id host_immediate_post_dominator(Host *h, Id id)
{
    Id block = host_block_of(h, id);
    if (!block)
        return 0;
    const PostFlow *flow = post_flow(h, block);
    return flow->cfg.blocks[flow->blocks[cfg_index(&flow->cfg, block)].parent].label;
}

const Id *host_controlling_branches(Host *h, Id id)
{
    IdVec list = {0};
    Id block = host_block_of(h, id);
    if (!block)
        return host_list_end(h, &list);
    const PostFlow *flow = post_flow(h, block);
    vec_foreach(const BlockIndex, b, &flow->blocks[cfg_index(&flow->cfg, block)].controllers)
        vec_push(h->m->arena, &list, ir_terminator(h->m, flow->cfg.blocks[*b].label));
    return host_list_end(h, &list);
}

/* What needs a whole module */

_Static_assert((int)SPK_UNIFORM == UNIFORM_DYNAMICALLY &&
                   (int)SPK_UNIFORM_IN_SUBGROUP == UNIFORM_IN_SUBGROUP &&
                   (int)SPK_UNIFORM_IN_QUAD == UNIFORM_IN_QUAD && (int)SPK_DIVERGENT == DIVERGENT,
               "plugins hold these numbers, so a change to the analysis' needs a translation here");

static const ModuleUniformity *uniformity(Host *h)
{
    host_check_whole(h);
    if (!h->answers.uniformity)
        h->answers.uniformity = module_uniformity_of(h->m, h->answers.arena);
    return h->answers.uniformity;
}

uint32_t host_value_divergence(Host *h, Id value, Id at)
{
    if (!value)
        return 0;
    if (!host_expect_result(h, value)->type)
        host_fail(h, value, "handle %u is not a value", value);
    Id function = ir_function_of(h->m, value);
    if (at && (!host_block_of(h, at) || (function && function != ir_function_of(h->m, at))))
        host_fail(h, at, "handle %u is not code of the value's function", at);
    return module_uniformity_of_value(uniformity(h), value, at ? at : value);
}

uint32_t host_flow_divergence(Host *h, Id id)
{
    return id && host_expect(h, id) ? module_uniformity_of_flow(uniformity(h), id) : 0;
}

bool host_trip_count(Host *h, Id loop, uint32_t *count)
{
    const Module *m = h->m;
    if (!loop)
        return false;
    host_expect_op(h, loop, OpLabel);
    host_check_whole(h);
    if (!ir_heads_loop(m, loop))
        host_fail(h, loop, "the block is not the header of a loop");
    if (!ir_is_editable(m, ir_parent(m, loop)))
        return false;
    Cfg cfg = cfg_of(m, ir_parent(m, loop));
    FloatFreedoms floats = float_freedoms(m);
    BlockIndex header = cfg_index(&cfg, loop);
    uint32_t trips = cfg_is_reachable(&cfg, loop_latch(&cfg, header))
                         ? trip_count(&floats, &cfg, header, MOST_TRIPS, &(uint64_t){0})
                         : 0;
    if (count && trips != TRIP_COUNT_UNKNOWN)
        *count = trips;
    return trips != TRIP_COUNT_UNKNOWN;
}
