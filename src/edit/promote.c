/* Phis go to the iterated dominance frontier of a variable's stores (Cytron et al.), and one walk
 * of the dominator tree then renames. Two cheap tests keep out most phis that would be dead:
 *
 *  - if the first access is a store that dominates all others, as for any variable with a scope in
 *    the source, no phi is needed outside the blocks that it dominates;
 *  - none is needed after the last read, unless a loop leads back to that.
 *
 * Phis can be quadratic in the code, as where each case of a switch sets a variable of its own. A
 * variable is costly if its phis would have far more entries than it has accesses. If the costly
 * ones together pass the function's budget, they all stay in memory.
 *
 * An access at constant indices becomes an extract from the whole value, or an insert into it. */
#include "edit/promote.h"

#include "analysis/constructs.h"
#include "base/bounds.h"
#include "edit/builder.h"
#include "edit/debug_info.h"
#include "edit/handles.h"
#include "edit/prune.h"
#include "edit/values.h"

/* In entries of phis. */
enum {
    CHEAP_ENTRIES = 16,
    CHEAP_ENTRIES_PER_ACCESS = 4,
    BUDGET = 1 << 14,
    BUDGET_PER_ACCESS = 2
};

/* An entry of the many short lists that share `links`. */
typedef struct Link {
    uint32_t value, other;
    uint32_t next;
} Link;

typedef struct Variable {
    Id id, type;
    bool stays, is_costly;
    uint32_t access_count;
    uint32_t first_phi, phi_count; /* the blocks that need one, in `phi_blocks` */
    BlockIndex first_access;
    bool first_dominates;  /* the first access is a whole store and dominates all others */
    BlockIndex last_store; /* of the whole */
    BlockIndex last_read;  /* of a value from before its block */
    uint32_t stores;       /* list of blocks */
    uint32_t declares;     /* list of DebugDeclare */
    Id value;              /* while renaming; zero is undefined */
} Variable;

typedef struct Undo {
    Variable *variable;
    Id value;
} Undo;

typedef struct Promotion {
    Promoter *promoter;
    Module *m;
    Arena *arena;
    Cfg cfg;
    VEC(Variable) variables;
    WordVec by_first_access; /* so that the order of declarations does not show in the result */
    VEC(Link) links;
    uint32_t *frontiers; /* for each block, a list of blocks */
    uint32_t *phis;      /* for each block, a list of phis with their variables */
    WordVec phi_blocks;
    int64_t budget; /* what is left for costly variables */
    VEC(Undo) undo;
    bool changed, moved_handles;
} Promotion;

/* The constant indices from a variable to a pointer, and one more into a vector that is not. */
typedef struct Path {
    uint32_t
        words[2 + LIMIT_TYPE_NESTING + 2]; /* room for an insert's operands, then the indices */
    uint32_t count;
    Id lane;
} Path;

#define list_foreach(p, head, link)                                                                \
    for (Link link = (p)->links.data[head]; link.value; link = (p)->links.data[link.next])

static void list_push(Promotion *p, uint32_t *head, uint32_t value, uint32_t other)
{
    vec_push(p->arena, &p->links, (Link){value, other, *head});
    *head = p->links.count - 1;
}

static Variable *variable_of(const Promotion *p, Id pointer)
{
    uint32_t slot = pointer_flow_slot(&p->promoter->flow, pointer);
    return slot ? &p->variables.data[slot - 1] : NULL;
}

/* Finding out how each variable is used */

static inline void note_access(Promotion *p, Variable *v, BlockIndex b, bool reads, bool writes)
{
    v->access_count++;
    if (!v->first_access) {
        vec_push(p->arena, &p->by_first_access, (uint32_t)(v - p->variables.data));
        v->first_access = b;
        v->first_dominates = !reads;
    } else if (!cfg_dominates(&p->cfg, v->first_access, b)) {
        v->first_dominates = false;
    }
    if (reads && v->last_store != b)
        v->last_read = b;
    if (writes && p->links.data[v->stores].value != b)
        list_push(p, &v->stores, b, 0);
    if (!reads)
        v->last_store = b;
}

static bool is_promotable_chain(const Module *m, const Inst *chain)
{
    Id type = ir_pointee_of(m, as_chain(chain)->base);
    uint32_t index = 0;
    ir_foreach_index(chain, id) {
        bool constant = ir_const_index(m, *id, &index);
        bool any_lane = ir_op(m, type) == OpTypeVector && !ir_is_constant(m, *id);
        if (!any_lane && (!constant || index >= ir_element_count(m, type)))
            return false;
        type = ir_element_type(m, type, index);
    }
    return type == ir_pointee_type(m, chain->type);
}

static void note_use(Promotion *p, const PointerUse *use)
{
    const Module *m = p->m;
    const Inst *inst = ir_inst(m, use->user);
    Variable *v = &p->variables.data[use->root];
    if (use->fate & (POINTER_ESCAPES | POINTER_STRAYS))
        v->stays = true;
    else if (use->fate & POINTER_DERIVED)
        v->stays |= !is_promotable_chain(m, inst);
    else if (use->fate & (POINTER_READ | POINTER_WRITTEN))
        note_access(p, v, cfg_index(&p->cfg, inst->parent),
                    use->fate & POINTER_READ || use->pointer != v->id, use->fate & POINTER_WRITTEN);
    else if (debug_is_declare(m, inst) && inst->args[DEBUG_ARG_VALUE] == v->id)
        list_push(p, &v->declares, use->user, 0);
}

static void collect_variables(Promotion *p, Id function)
{
    Module *m = p->m;
    uint32_t count = 0;
    ir_foreach_local(m, function, id)
        count += id >= p->promoter->oldest;
    vec_reserve(p->arena, &p->variables, count);
    ir_foreach_local(m, function, id) {
        Id type = ir_pointee_of(m, id);
        if (id < p->promoter->oldest ||
            (p->promoter->spare_aggregates &&
             (ir_is_aggregate_type(m, type) || ir_op(m, type) == OpTypeMatrix)))
            continue;
        if (memory_kind(&p->promoter->memory, id) == MEMORY_PRIVATE) {
            vec_push(p->arena, &p->variables, (Variable){.id = id, .type = type});
            pointer_flow_add_root(&p->promoter->flow, id);
        }
    }
}

static void scan_function(Promotion *p)
{
    PointerFlow *flow = &p->promoter->flow;
    vec_foreach(Variable, v, &p->variables) {
        v->value = ir_initializer(p->m, v->id);
        if (v->value)
            note_access(p, v, CFG_ENTRY, false, true);
    }
    pointer_flow_trace(flow, p->cfg.function, &p->cfg);
    p->changed |= value_split_copies(p->m, flow);
    vec_foreach(const PointerUse, use, &flow->uses)
        note_use(p, use);
}

/* Placing phis */

static void compute_frontiers(Promotion *p)
{
    const Cfg *cfg = &p->cfg;
    p->frontiers = arena_zeroed(p->arena, uint32_t, cfg->count + 1);
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg->count; b++) {
        if (cfg->blocks[b].pred_count < 2 || !cfg_is_reachable(cfg, b))
            continue;
        cfg_foreach_pred(cfg, b, pred) {
            for (BlockIndex at = pred; cfg_is_reachable(cfg, at) && at != cfg->blocks[b].idom &&
                                       p->links.data[p->frontiers[at]].value != b;
                 at = cfg->blocks[at].idom)
                list_push(p, &p->frontiers[at], b, 0);
        }
    }
}

/* The last block from which a read can still be reached without passing the first store. */
static BlockIndex last_live_block(const Promotion *p, const Variable *v)
{
    const Cfg *cfg = &p->cfg;
    if (cfg->has_back_edges && !ir_is_structured(p->m))
        return cfg->count;
    BlockIndex last = v->last_read;
    for (BlockIndex loop = construct_loop_of(cfg, last); loop; loop = cfg->blocks[loop].loop) {
        if (v->first_dominates && cfg_construct_contains(cfg, loop, v->first_access))
            break;
        last = cfg->blocks[loop].merge - 1;
    }
    return last;
}

/* Handles and pointers are not at home in variables, so what they cost does not count. */
static bool may_stay(const Promotion *p, const Variable *v)
{
    return !ir_is_pointer_type(p->m, v->type) && type_allows_phi(p->m, v->type);
}

/* Returns whether the variable can still be promoted. `entries` includes those that are added. */
static bool afford_entries(Promotion *p, Variable *v, uint64_t entries, uint32_t added)
{
    uint64_t cheap = CHEAP_ENTRIES + (uint64_t)CHEAP_ENTRIES_PER_ACCESS * v->access_count;
    if (entries > cheap && entries - added <= cheap)
        v->is_costly = may_stay(p, v);
    if (v->is_costly)
        p->budget -= added;
    return !v->is_costly || p->budget >= 0;
}

/* `marks` holds, for each block, the variable that last needed a phi there. */
static void find_phi_blocks(Promotion *p, Variable *v, Id *marks, WordVec *work)
{
    BlockIndex last = last_live_block(p, v);
    uint64_t entries = 0;
    v->first_phi = p->phi_blocks.count;
    work->count = 0;
    list_foreach(p, v->stores, store)
        vec_push(p->arena, work, store.value);
    while (work->count) {
        BlockIndex from = vec_pop(work);
        list_foreach(p, p->frontiers[from], link) {
            BlockIndex b = link.value;
            bool in_scope = !v->first_dominates ||
                            (b != v->first_access && cfg_dominates(&p->cfg, v->first_access, b));
            if (marks[b] == v->id || b > last || !in_scope)
                continue;
            entries += p->cfg.blocks[b].pred_count;
            if (!afford_entries(p, v, entries, p->cfg.blocks[b].pred_count))
                return;
            marks[b] = v->id;
            vec_push(p->arena, work, b);
            vec_push(p->arena, &p->phi_blocks, b);
            v->phi_count++;
        }
    }
}

static void inherit_precision(Module *m, const Variable *v, Id value)
{
    if (ir_has_decoration(m, v->id, DecorationRelaxedPrecision))
        ir_add_decoration(m, value, DecorationRelaxedPrecision);
}

static void add_phi(Promotion *p, const Variable *v, BlockIndex b, WordVec *args)
{
    Module *m = p->m;
    args->count = 0;
    cfg_foreach_pred(&p->cfg, b, pred) {
        Id value = cfg_is_reachable(&p->cfg, pred) ? 0 : ir_undef(m, v->type);
        words_append(p->arena, args, WORDS(value, p->cfg.blocks[pred].label));
    }
    Builder at = builder_before(m, ir_first(m, p->cfg.blocks[b].label));
    Id phi = build(&at, OpPhi, v->type, args->data, args->count);
    inherit_precision(m, v, phi);
    list_push(p, &p->phis[b], phi, (uint32_t)(v - p->variables.data));
}

static void place_phis(Promotion *p)
{
    Id *marks = arena_zeroed(p->arena, Id, p->cfg.count + 1);
    WordVec work = {0};
    p->phis = arena_zeroed(p->arena, uint32_t, p->cfg.count + 1);
    p->budget = BUDGET + (int64_t)BUDGET_PER_ACCESS * p->promoter->flow.uses.count;
    vec_foreach(uint32_t, number, &p->by_first_access) {
        Variable *v = &p->variables.data[*number];
        bool one_store = v->first_dominates && !p->links.data[v->stores].next;
        if (v->stays || !v->last_read || one_store)
            continue;
        if (!p->frontiers)
            compute_frontiers(p);
        find_phi_blocks(p, v, marks, &work);
        v->stays = v->phi_count && !p->promoter->any_type && !type_allows_phi(p->m, v->type);
    }
    vec_foreach(uint32_t, number, &p->by_first_access) {
        Variable *v = &p->variables.data[*number];
        v->stays |= v->is_costly && p->budget < 0;
        for (uint32_t i = 0; i < v->phi_count && !v->stays; i++)
            add_phi(p, v, p->phi_blocks.data[v->first_phi + i], &work);
    }
}

/* Renaming */

static Variable *promoted_variable(const Promotion *p, Id pointer)
{
    Variable *v = variable_of(p, pointer);
    return v && !v->stays ? v : NULL;
}

static Id current_value(Promotion *p, const Variable *v)
{
    return v->value ? v->value : ir_undef(p->m, v->type);
}

static void assign(Promotion *p, Variable *v, Id value)
{
    if (p->cfg.count > 1)
        vec_push(p->arena, &p->undo, (Undo){v, v->value});
    v->value = value;
}

static void describe_value(Promotion *p, const Variable *v, Builder *at)
{
    list_foreach(p, v->declares, declare)
        debug_emit_value(at, declare.value, v->value);
}

/* Recurses once for each chain, and the pointer flow has bounded those. */
static void trace_path(const Module *m, Id pointer, Path *path)
{
    const Inst *chain = ir_inst(m, pointer);
    if (chain->op == OpVariable) {
        path->count = path->lane = 0;
        return;
    }
    trace_path(m, as_chain(chain)->base, path);
    ir_foreach_index(chain, index) {
        /* Not resolved first: a variable lane may have become a constant that is out of range. */
        if (ir_const_index(m, *index, &path->words[2 + path->count]))
            path->count++;
        else
            path->lane = ir_resolve(m, *index);
    }
}

static Id extract_path(Builder *at, Id whole, Path *path)
{
    if (!path->count)
        return whole;
    Id type = ir_type_of(at->m, whole);
    for (uint32_t i = 0; i < path->count; i++)
        type = ir_element_type(at->m, type, path->words[2 + i]);
    path->words[1] = whole;
    return build(at, OpCompositeExtract, type, path->words + 1, path->count + 1);
}

static void rename_load(Promotion *p, const Variable *v, Id id, const Inst *inst)
{
    Module *m = p->m;
    Id value = current_value(p, v);
    p->moved_handles |=
        ir_op(m, inst->type) >= OpTypeImage && ir_op(m, inst->type) <= OpTypeSampledImage;
    if (as_load(inst)->pointer == v->id && !inst->annotations && value != id) {
        ir_replace(m, id, value);
        return;
    }
    Path path;
    trace_path(m, as_load(inst)->pointer, &path);
    if (path.lane) {
        Builder at = builder_before(m, id);
        Id vector = extract_path(&at, value, &path);
        ir_rewrite(m, id, OpVectorExtractDynamic, WORDS(vector, path.lane));
    } else if (path.count) {
        path.words[1] = value;
        ir_rewrite(m, id, OpCompositeExtract, path.words + 1, path.count + 1);
    } else {
        value_replace(m, id, value);
    }
}

static void rename_store(Promotion *p, Variable *v, Id id, const Inst *inst)
{
    Module *m = p->m;
    Id value = ir_resolve(m, as_store(inst)->value);
    if (as_store(inst)->pointer == v->id && !v->declares) {
        assign(p, v, value);
        ir_erase(m, id);
        return;
    }
    Builder at = builder_before(m, id);
    Path path;
    trace_path(m, as_store(inst)->pointer, &path);
    if (path.lane) {
        Id vector = extract_path(&at, current_value(p, v), &path);
        value = build(&at, OpVectorInsertDynamic, ir_type_of(m, vector),
                      WORDS(vector, value, path.lane));
        inherit_precision(m, v, value);
    }
    if (path.count) {
        path.words[0] = value;
        path.words[1] = current_value(p, v);
        value = build(&at, OpCompositeInsert, v->type, path.words, path.count + 2);
        inherit_precision(m, v, value);
    }
    assign(p, v, value);
    describe_value(p, v, &at);
    ir_erase(m, id);
}

/* Debug information about a promoted pointer itself ends here. */
static void rename_debug_info(Promotion *p, Id id, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        const Variable *v = promoted_variable(p, *ref);
        if (!v)
            continue;
        /* A parameter is declared after the caller has stored its value. */
        if (debug_is_declare(p->m, inst) && *ref == v->id && v->value) {
            Builder at = builder_before(p->m, id);
            debug_emit_value(&at, id, v->value);
        }
        ir_unlink(p->m, id); /* not erased: later stores still copy it */
        return;
    }
}

static void rename_block(Promotion *p, BlockIndex b)
{
    Module *m = p->m;
    Id label = p->cfg.blocks[b].label;
    Builder after_phis = {0};
    list_foreach(p, p->phis[b], phi) {
        Variable *v = &p->variables.data[phi.other];
        assign(p, v, phi.value);
        if (v->declares && !after_phis.m)
            after_phis = (Builder){.m = m, .block = label, .before = ir_block_body(m, label)};
        describe_value(p, v, &after_phis);
    }
    ir_foreach(m, label, id) {
        Inst *inst = ir_inst(m, id);
        bool accesses = inst->op == OpLoad || inst->op == OpStore;
        Id pointer = accesses                       ? as_access(inst)->pointer
                     : op_is_access_chain(inst->op) ? as_chain(inst)->base
                                                    : 0;
        Variable *v = pointer ? promoted_variable(p, pointer) : NULL;
        if (!v) {
            ir_resolve_args(m, inst);
            if (ir_is_debug_info(m, inst))
                rename_debug_info(p, id, inst);
        } else if (inst->op == OpLoad) {
            rename_load(p, v, id, inst);
        } else if (inst->op == OpStore) {
            rename_store(p, v, id, inst);
        }
    }
}

/* For each edge, the place of its source among its target's predecessors. */
static uint32_t *number_edges(Promotion *p)
{
    const Cfg *cfg = &p->cfg;
    const CfgBlock *last = &cfg->blocks[cfg->count];
    uint32_t *places = arena_array(p->arena, uint32_t, last->first_pred + last->pred_count);
    uint32_t *seen = arena_zeroed(p->arena, uint32_t, cfg->count + 1);
    for (BlockIndex b = 1; b <= cfg->count; b++)
        for (uint32_t i = 0, edge = cfg->blocks[b].first_succ; i < cfg->blocks[b].succ_count; i++)
            places[edge + i] = seen[cfg->succs[edge + i]]++;
    return places;
}

static void feed_phis(Promotion *p, BlockIndex b, const uint32_t *places)
{
    const CfgBlock *block = &p->cfg.blocks[b];
    for (uint32_t edge = block->first_succ; edge < block->first_succ + block->succ_count; edge++) {
        list_foreach(p, p->phis[p->cfg.succs[edge]], phi) {
            Id value = current_value(p, &p->variables.data[phi.other]);
            ir_as_phi_entries(p->m, phi.value)[places[edge]].value = value;
        }
    }
}

static void rename_function(Promotion *p)
{
    const Cfg *cfg = &p->cfg;
    uint32_t reachable = cfg->blocks[CFG_ENTRY].dom_size;
    BlockIndex *preorder = arena_array(p->arena, BlockIndex, reachable + 1);
    uint32_t *undo_at_exit = arena_zeroed(p->arena, uint32_t, cfg->count + 1);
    const uint32_t *places = number_edges(p);
    for (BlockIndex b = 1; b <= cfg->count; b++)
        preorder[cfg->blocks[b].dom_first] = b;

    for (uint32_t i = 1; i <= reachable; i++) {
        BlockIndex b = preorder[i];
        while (p->undo.count > undo_at_exit[cfg->blocks[b].idom]) {
            Undo undo = vec_pop(&p->undo);
            undo.variable->value = undo.value;
        }
        rename_block(p, b);
        feed_phis(p, b, places);
        undo_at_exit[b] = p->undo.count;
    }
    for (BlockIndex b = CFG_ENTRY + 1; b <= cfg->count; b++)
        ir_foreach_phi(p->m, cfg->blocks[b].label, phi)
            ir_resolve_args(p->m, ir_inst(p->m, phi));
}

Promoter promoter_make(Module *m)
{
    return (Promoter){
        .m = m, .memory = memory_facts(m, &m->context->scratch), .flow = pointer_flow_make(m)};
}

bool promote_variables(Promoter *promoter, Id function, Arena *arena)
{
    Module *m = promoter->m;
    Promotion p = {.promoter = promoter, .m = m, .arena = arena};
    pointer_flow_begin(&promoter->flow, arena);
    collect_variables(&p, function);
    if (!p.variables.count)
        return false;
    vec_push(arena, &p.links, (Link){0});
    p.cfg = pruned_cfg(m, function, &p.changed);
    scan_function(&p);
    place_phis(&p);

    bool any = false;
    vec_foreach(Variable, v, &p.variables)
        any |= !v->stays;
    if (any)
        rename_function(&p);
    vec_foreach(Id, pointer, &promoter->flow.pointers)
        if (promoted_variable(&p, *pointer))
            ir_erase(m, *pointer);
    pointer_flow_end(&promoter->flow);
    if (p.moved_handles)
        handles_localize(m, function);
    return any || p.changed;
}
