/* Structured control flow, in linear time.
 *
 * In the CFG's order each construct claims a range of blocks. If the ranges nest, and each edge
 * either stays in its range or is one of the permitted exits, then the claim is true: headers
 * dominate their ranges, and the ranges are the specification's constructs. Blocks that neither
 * branches nor merge instructions lead to are in no construct, and are free of most rules. */
#include "base/bounds.h"
#include "validate/validator.h"

typedef struct Place {
    BlockIndex switch_header; /* the innermost switch that a branch from this block may break */
    BlockIndex back_edge;     /* of a loop header: the block that branches back to it */
    BlockIndex case_head;     /* directly inside a switch: where this block's case starts */
    BlockIndex falls_to;      /* of a case head */
    bool is_fallen_into;
    bool in_continue;  /* of any loop around it */
    bool is_announced; /* an earlier header or conditional branch names it */
} Place;

typedef struct Structure {
    Validator *v;
    const Cfg *cfg;
    const CfgBlock *blocks;
    Place *places;
} Structure;

static const char *name(const Structure *s, BlockIndex block)
{
    return ir_describe(s->v->m, s->blocks[block].label);
}

static bool is_switch(const Structure *s, BlockIndex header)
{
    return header && cfg_terminator(s->cfg, header)->op == OpSwitch;
}

/* Whether `block` is in the continue construct of `loop`, given that it is in the loop. */
static bool is_continuing(const Structure *s, BlockIndex loop, BlockIndex block)
{
    return loop && block >= s->blocks[loop].continue_target;
}

static bool branches_to(const Structure *s, BlockIndex from, BlockIndex to)
{
    cfg_foreach_succ(s->cfg, from, other)
        if (other == to)
            return true;
    return false;
}

static bool check_header(Structure *s, BlockIndex b)
{
    Validator *v = s->v;
    const CfgBlock *block = &s->blocks[b], *merge = &s->blocks[block->merge];
    BlockIndex target = block->continue_target;
    validator_enter(v, ir_merge_inst(v->m, block->label));
    s->places[block->merge].is_announced = s->places[target].is_announced = true;
    s->places[block->merge].case_head = s->places[b].case_head;
    /* A graph that is not structured may have been ordered without its merge instructions. */
    bool nests = block->merge > b && block->merge <= s->cfg->ordered_count &&
                 merge->header == block->header &&
                 is_continuing(s, block->loop, b) == is_continuing(s, block->loop, block->merge);
    return require(v, merge->merge_of == b, "%s is also the merge block of another header",
                   name(s, block->merge)) &&
           require(v, nests, "the merge block %s is not in the same construct as its header",
                   name(s, block->merge)) &&
           require(v, target != b || branches_to(s, b, b),
                   "a loop that is its own continue target must be a single block") &&
           require(v, !target || target == b || s->blocks[target].header == b,
                   "the continue target %s is not directly inside its loop", name(s, target)) &&
           require(v, block->depth < LIMIT_CONTROL_FLOW_NESTING,
                   "control flow nests deeper than the limit of %d", LIMIT_CONTROL_FLOW_NESTING) &&
           (v->level == VALIDATE_ESSENTIALS ||
            check_limit(v, SPK_MAX_CONTROL_FLOW_NESTING_DEPTH, block->depth + 1));
}

static bool check_back_edge(Structure *s, BlockIndex from, BlockIndex construct, BlockIndex to)
{
    Validator *v = s->v;
    if (!require(v, cfg_is_loop_header(s->cfg, to),
                 "the branch to %s goes back to a block that is no loop header, or leaves its "
                 "construct by no structured exit",
                 name(s, to)) ||
        !require(v, to == construct && is_continuing(s, to, from),
                 "only the end of its continue construct may branch back to the loop header %s",
                 name(s, to)) ||
        !require(v, !s->places[to].back_edge, "the loop header %s has more than one back edge",
                 name(s, to)))
        return false;
    s->places[to].back_edge = from;
    cfg_foreach_succ(s->cfg, from, other)
        if (other != to && other != s->blocks[to].merge)
            return reject(v, "a back-edge block may branch only to its loop's header and merge");
    return true;
}

/* For an edge between blocks that are directly inside a switch. */
static bool check_case_edge(Structure *s, BlockIndex from, BlockIndex to)
{
    BlockIndex head = s->places[from].case_head;
    Place *target = &s->places[to], *source = &s->places[head];
    if (target->case_head != to) {
        bool shared = target->case_head && target->case_head != head;
        target->case_head = head;
        return require(s->v, !shared, "%s is inside another case of the switch", name(s, to));
    }
    if (source->falls_to == to)
        return true;
    if (!require(s->v, !source->falls_to, "the case %s falls through to more than one other",
                 name(s, head)) ||
        !require(s->v, !target->is_fallen_into, "more than one case falls through to %s",
                 name(s, to)))
        return false;
    source->falls_to = to;
    target->is_fallen_into = true;
    return true;
}

static bool check_edge(Structure *s, BlockIndex from, BlockIndex to)
{
    Validator *v = s->v;
    const CfgBlock *block = &s->blocks[from], *target = &s->blocks[to];
    BlockIndex construct = block->merge ? from : block->header;
    BlockIndex loop = block->continue_target ? from : block->loop;
    if (to <= from)
        return check_back_edge(s, from, construct, to);
    if (loop && (to == s->blocks[loop].merge || to == s->blocks[loop].continue_target)) {
        return require(v, !is_switch(s, from), "a case cannot start at %s, outside the switch",
                       name(s, to)) &&
               require(v, !is_continuing(s, loop, from) || branches_to(s, from, loop),
                       "only the back-edge block may leave a continue construct");
    }
    if (to == s->blocks[construct].merge || to == s->blocks[s->places[from].switch_header].merge)
        return true;
    if (!require(v, target->header == construct,
                 "the branch to %s neither stays in its construct nor is a structured exit",
                 name(s, to)) ||
        !require(v, !target->merge_of,
                 "the branch to the merge block %s is from outside its construct", name(s, to)) ||
        !require(v, is_continuing(s, loop, from) == is_continuing(s, loop, to),
                 "the branch to %s enters a continue construct past its start", name(s, to)))
        return false;
    if (!construct || s->places[construct].switch_header != construct)
        return true;
    if (from != construct)
        return check_case_edge(s, from, to);
    s->places[to].case_head = to;
    return true;
}

/* Without OpSelectionMerge, one of the two ways must be an exit or join what is already split. */
static bool check_divergence(Structure *s, BlockIndex b)
{
    const CfgBlock *block = &s->blocks[b];
    const Inst *terminator = s->v->inst;
    if (terminator->op != OpBranchConditional && terminator->op != OpSwitch)
        return true;
    uint32_t fresh = 0;
    cfg_foreach_succ(s->cfg, b, succ) {
        fresh += succ > b && !s->places[succ].is_announced;
        s->places[succ].is_announced = true;
    }
    return (block->merge && !block->continue_target) ||
           require(s->v, terminator->op != OpSwitch && fresh < 2,
                   "this selection needs an OpSelectionMerge");
}

static bool check_block(Structure *s, BlockIndex b)
{
    Validator *v = s->v;
    const CfgBlock *block = &s->blocks[b];
    Place *place = &s->places[b];
    const Place *outer = &s->places[block->header];
    if (block->merge && !check_header(s, b))
        return false;
    const Inst *terminator = validator_enter(v, ir_terminator(v->m, block->label));
    place->in_continue = outer->in_continue || is_continuing(s, block->loop, b);
    place->switch_header = block->continue_target       ? 0
                           : terminator->op == OpSwitch ? b
                                                        : outer->switch_header;
    if (!check_divergence(s, b) ||
        !require(v, block->succ_count || !place->in_continue,
                 "every path through a continue construct must reach its back edge"))
        return false;
    cfg_foreach_succ(s->cfg, b, succ)
        if (!check_edge(s, b, succ))
            return false;
    return true;
}

/* A case that falls through must be listed just before the one that it falls into, or before that
 * one's successor if it is a default that no literal names. */
static void check_case_order(Structure *s, BlockIndex header)
{
    const Inst *inst = validator_enter(s->v, ir_terminator(s->v->m, s->blocks[header].label));
    BlockIndex fallback = cfg_index(s->cfg, inst->args[1]), previous = 0, expected = 0;
    bool default_is_listed = false;
    ir_foreach_target(inst, target)
        default_is_listed |= target != &inst->args[1] && *target == inst->args[1];
    ir_foreach_target(inst, target) {
        BlockIndex head = cfg_index(s->cfg, *target);
        if (target == &inst->args[1] || head == previous)
            continue;
        if (expected && head != expected)
            break;
        previous = head;
        expected = s->blocks[head].header == header ? s->places[head].falls_to : 0;
        if (expected == fallback && !default_is_listed)
            expected = s->places[fallback].falls_to;
    }
    require(s->v, !expected, "the case %s falls through to %s, but is not listed just before it",
            name(s, previous), name(s, expected));
}

static void check_stray_block(Structure *s, BlockIndex b)
{
    Validator *v = s->v;
    const CfgBlock *block = &s->blocks[b];
    validator_enter(v, block->label);

    require(v, !block->merge || !s->blocks[block->merge].merge_of,
            "%s is also the merge block of another header", name(s, block->merge));
}

/* Takes away stray blocks until only those are left that a cycle without a loop header leads to. */
static void check_stray_cycles(Structure *s)
{
    const Cfg *cfg = s->cfg;
    uint32_t *waiting = arena_zeroed(s->v->arena, uint32_t, cfg->count + 1);
    IdVec ready = {0};
    for (BlockIndex b = cfg->ordered_count + 1; b <= cfg->count; b++) {
        waiting[b] = s->blocks[b].continue_target ? 0 : s->blocks[b].pred_count;
        if (!waiting[b])
            vec_push(s->v->arena, &ready, b);
    }
    while (ready.count) {
        BlockIndex b = vec_pop(&ready);
        cfg_foreach_succ(cfg, b, succ)
            if (waiting[succ] && !--waiting[succ])
                vec_push(s->v->arena, &ready, succ);
    }
    for (BlockIndex b = cfg->ordered_count + 1; b <= cfg->count; b++) {
        if (waiting[b]) {
            reject_at(s->v, s->blocks[b].label,
                      "a cycle without a loop header leads to this block");
            return;
        }
    }
}

void check_structure(Validator *v, const Cfg *cfg)
{
    Structure s = {v, cfg, cfg->blocks, arena_zeroed(v->arena, Place, cfg->count + 1)};
    for (BlockIndex b = CFG_ENTRY; b <= cfg->ordered_count; b++)
        if (!check_block(&s, b))
            return;
    for (BlockIndex b = CFG_ENTRY; b <= cfg->ordered_count; b++) {
        if (cfg_is_loop_header(cfg, b) && !s.places[b].back_edge)
            reject_at(v, ir_merge_inst(v->m, cfg->blocks[b].label), "the loop has no back edge");
        if (s.places[b].switch_header == b && v->level != VALIDATE_ESSENTIALS)
            check_case_order(&s, b);
    }
    if (v->level == VALIDATE_ESSENTIALS || cfg->ordered_count == cfg->count)
        return;
    for (BlockIndex b = cfg->ordered_count + 1; b <= cfg->count; b++)
        check_stray_block(&s, b);
    check_stray_cycles(&s);
}
