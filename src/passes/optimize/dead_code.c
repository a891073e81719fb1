/* Removes all that cannot affect the result: code, constructs, functions and declarations.
 *
 * Everything starts dead, and liveness spreads from what has an effect to what that needs. Counting
 * uses would not do: a loop's counter and its increment use each other. Control flow is needed in
 * two ways: a live instruction needs the constructs around it, and a live construct needs each
 * branch that leaves or continues it. A store to a variable that only this module can read is
 * needed once something else needs the variable. Debug information needs nothing but types and
 * constants; it is brought up to date afterwards.
 *
 * Definitions come before their uses, so one walk backwards through each live function, and then
 * through the declarations, settles nearly everything. Only what turns out to be live behind the
 * walk has to wait in a list of work. */
#include "passes/optimize/dead_code.h"

#include "analysis/constructs.h"
#include "analysis/memory.h"
#include "edit/debug_info.h"
#include "edit/prune.h"
#include "edit/values.h"

enum {
    AMD_TIME = 3 /* TimeAMD, of SPV_AMD_gcn_shader */
};

/* Something that is live if, and when, another instruction is. */
typedef struct Dependent {
    Id id;
    uint32_t next;
} Dependent;

typedef enum State {
    AHEAD, /* not known to be live; a walk will come to it if it can be */
    LIVE,
    BEHIND /* nor is this, and no walk will */
} State;

typedef struct Liveness {
    Pass *pass;
    Module *m;
    MemoryFacts memory;
    BitSet active;    /* what does something without being used */
    uint16_t *states; /* not bytes, since a store of one of those may change any pointer */
    Id *work;         /* a stack, which each instruction enters once at most */
    size_t work_count, room;
    Id first_new; /* no walk comes to what is made from here on */
    IdVec passed; /* what was not live when a walk came to it */
    IndexMap first_dependents;
    VEC(Dependent) dependents;
    IdVec debug_info; /* in live functions */
    bool *locations;  /* those of live instructions */
    bool pruned;
} Liveness;

static bool is_live(const Liveness *l, Id id)
{
    return id < l->room && l->states[id] == LIVE;
}

/* Due after anything that may have made instructions, and before they are marked. */
static void make_room(Liveness *l)
{
    if (l->m->id_count >= l->room) {
        size_t room = l->m->id_count + l->room / 2 + 1;
        uint16_t *states = arena_zeroed(l->pass->scratch, uint16_t, room);
        Id *work = arena_array(l->pass->scratch, Id, room);
        if (l->room) {
            memcpy(states, l->states, l->room * sizeof *states);
            memcpy(work, l->work, l->work_count * sizeof *work);
        }
        l->states = states;
        l->work = work;
        l->room = room;
    }
    for (; l->first_new < l->m->id_count; l->first_new++)
        l->states[l->first_new] = BEHIND;
}

static inline void mark(Liveness *l, Id id)
{
    assert(id < l->room);
    if (UNLIKELY(l->states[id] == BEHIND))
        l->work[l->work_count++] = id;
    l->states[id] = LIVE;
}

/* For what no walk comes to, before it is marked. */
static void put_behind(Liveness *l, Id id)
{
    if (l->states[id] != LIVE)
        l->states[id] = BEHIND;
}

static void mark_outside_walks(Liveness *l, Id id)
{
    put_behind(l, id);
    mark(l, id);
}

static void mark_with(Liveness *l, Id id, Id cause)
{
    if (is_live(l, cause)) {
        mark(l, id);
        return;
    }
    vec_push(l->pass->scratch, &l->dependents,
             (Dependent){id, map_get(&l->first_dependents, cause)});
    map_set(&l->first_dependents, cause, l->dependents.count);
}

/* Finding what is live */

static bool is_read_only_here(const Liveness *l, Id root)
{
    const Module *m = l->m;
    bool own = ir_is_own_memory(m, root) ||
               (ir_storage_of(m, root) == StorageClassWorkgroup &&
                !ir_has_capability(m, CapabilityWorkgroupMemoryExplicitLayoutKHR));
    return own && op_is_variable(ir_op(m, root)) &&
           memory_kind(&l->memory, root) != MEMORY_VOLATILE &&
           ir_linkage(m, root, NULL) == IR_NO_LINKAGE;
}

static bool is_volatile(const Liveness *l, Id pointer)
{
    return l->memory.any_volatile &&
           memory_kind(&l->memory, pointer_root(l->m, pointer)) == MEMORY_VOLATILE;
}

static bool reads_clock(const Module *m, const Inst *inst)
{
    return inst->op == OpReadClockKHR ||
           (ir_ext_set(m, inst) == EXT_SET_AMD_GCN_SHADER && as_ext_inst(inst)->number == AMD_TIME);
}

static void seed_instruction(Liveness *l, Id id, const Inst *inst, bool in_loop)
{
    const Module *m = l->m;
    if (inst->op == OpStore || inst->op == OpCopyMemory) {
        Id root = pointer_root(m, as_access(inst)->pointer);
        if (is_read_only_here(l, root) && access_is_plain(inst) &&
            (inst->op == OpStore || !is_volatile(l, as_copy(inst)->source)))
            mark_with(l, id, root);
        else
            mark(l, id);
    } else if ((inst->op == OpLoad && is_volatile(l, as_load(inst)->pointer)) ||
               (in_loop &&
                reads_clock(m, inst)) || /* the loop's effect is the time that it takes */
               effects_on(m, id) & DECORATION_KEEPS_ALIVE) {
        mark(l, id);
    } else if (ir_effect(m, inst) == EFFECT_ANY && !op_is_merge(inst->op)) {
        if (ir_is_debug_info(m, inst))
            vec_push(l->pass->scratch, &l->debug_info, id);
        else
            mark(l, id);
    } else if (inst->op == OpImageRead || inst->op == OpImageSparseRead) {
        /* The decoration is on the variable that the image was loaded from. */
        Id source = OPERAND_OR_ZERO(m, as_texel(inst)->image, LoadOperands, pointer);
        if (l->memory.any_volatile && is_volatile(l, source))
            mark(l, id);
    }
}

static void mark_edges_with(Liveness *l, const Cfg *cfg, BlockIndex target, Id merge)
{
    cfg_foreach_pred(cfg, target, pred)
        if (pred < target)
            mark_with(l, ir_terminator(l->m, cfg->blocks[pred].label), merge);
}

/* A label stands for its block being needed, and a merge instruction for its construct. */
static void seed_control_flow(Liveness *l, const Cfg *cfg, BlockIndex b)
{
    const Module *m = l->m;
    const CfgBlock *block = &cfg->blocks[b];
    Id terminator = ir_terminator(m, block->label);
    Id enclosing = block->header ? ir_merge_inst(m, cfg->blocks[block->header].label) : 0;
    uint32_t op = ir_op(m, terminator);
    if (enclosing)
        mark_with(l, enclosing, block->label);

    if (block->merge) {
        Id merge = ir_prev(m, terminator);
        mark_with(l, terminator, merge);
        mark_with(l, merge, block->continue_target ? block->label : terminator);
        mark_edges_with(l, cfg, block->merge, merge);
        mark_edges_with(l, cfg, block->continue_target, merge);
        /* With no way out, skipping the construct would run into OpUnreachable. */
        if (!cfg_is_reachable(cfg, block->merge) || !ir_is_structured(m))
            mark(l, merge);
    } else if (op == OpBranchConditional || op == OpSwitch) {
        mark_with(l, terminator, enclosing ? enclosing : cfg->function);
    } else if (op != OpBranch && op != OpUnreachable) {
        mark(l, terminator);
    }
}

static void mark_location(Liveness *l, uint32_t index)
{
    const Location *location = &l->m->locations.data[index];
    l->locations[index] = true;
    mark_outside_walks(l, location->line);
    mark_outside_walks(l, location->debug_line);
    mark_outside_walks(l, location->scope);
}

static void mark_operands(Liveness *l, const Inst *inst)
{
    const Module *m = l->m;
    if (inst->op == OpPhi) {
        ir_foreach_entry(inst, entry) {
            mark(l, entry->value);
            if (ir_op(m, entry->from) == OpLabel) /* unchecked in a frozen function */
                mark(l, ir_terminator(m, entry->from));
        }
    } else if (inst->op == OpBranchConditional || inst->op == OpSwitch) {
        mark(l, as_choice(inst)->selector);
    } else if (ir_is_debug_info(m, inst)) {
        ir_foreach_id(inst, ref)
            if (!op_is_variable(ir_op(m, *ref)) && ir_op(m, *ref) != OpFunction)
                mark(l, *ref);
    } else if (inst->op != OpBranch && !op_is_merge(inst->op)) {
        ir_foreach_id(inst, ref)
            mark(l, *ref);
    }
}

/* Marks all that a live instruction needs, and all that lives with it. */
static void follow(Liveness *l, Id id)
{
    const Inst *inst = ir_inst(l->m, id);
    mark(l, inst->type);
    if (!ir_is_debug_info(l->m, inst))
        mark(l, inst->parent);
    mark_operands(l, inst);
    if (inst->location && inst->op != OpExtInstImport && !l->locations[inst->location])
        mark_location(l, inst->location);
    for (uint32_t i = map_get(&l->first_dependents, id); i; i = l->dependents.data[i - 1].next)
        mark(l, l->dependents.data[i - 1].id);
}

/* The same for one that needs just its type and operands. */
static inline void follow_operands(Liveness *l, const Inst *inst)
{
    mark(l, inst->type);
    ir_foreach_id(inst, ref)
        mark(l, *ref);
}

static inline void pass_by(Liveness *l, Id id)
{
    l->states[id] = BEHIND;
    vec_push(l->pass->scratch, &l->passed, id);
}

static inline bool is_mere_value(const Liveness *l, const Inst *inst)
{
    bool is_bare_load = inst->op == OpLoad && inst->count == 1 && !l->memory.any_volatile;
    return !inst->annotations && (is_bare_load || ir_effect(l->m, inst) >= EFFECT_DERIVATIVE);
}

static void walk_block(Liveness *l, Id label, bool in_loop)
{
    const Module *m = l->m;
    ir_foreach_reverse(m, label, id) {
        const Inst *inst = ir_inst(m, id);
        bool is_mere = is_mere_value(l, inst);
        if (!is_mere)
            seed_instruction(l, id, inst, in_loop);
        if (l->states[id] != LIVE) {
            pass_by(l, id);
        } else if (is_mere && !inst->location) {
            mark(l, label);
            if (!ir_has_usual_ids(inst)) {
                follow_operands(l, inst);
                continue;
            }
            mark(l, inst->type);
            for (uint32_t i = 0; i < IR_USUAL_IDS; i++)
                mark(l, ir_id_or_zero(inst, i));
        } else {
            follow(l, id);
        }
    }
    if (l->states[label] == LIVE)
        follow(l, label);
    else
        l->states[label] = BEHIND;
}

static void walk_function(Liveness *l, Id function)
{
    Module *m = l->m;
    ir_foreach_param(m, function, param) {
        mark(l, param);
        follow(l, param);
    }
    if (!ir_is_editable(m, function)) {
        ir_foreach(m, function, label) {
            mark(l, label);
            follow(l, label);
            ir_foreach(m, label, id) {
                mark(l, id);
                follow(l, id);
            }
        }
        return;
    }
    Cfg cfg = pruned_cfg(m, function, &l->pruned);
    make_room(l);
    for (BlockIndex b = 1; b <= cfg.count; b++)
        seed_control_flow(l, &cfg, b);
    for (BlockIndex b = cfg.count; b >= CFG_ENTRY; b--)
        walk_block(l, cfg.blocks[b].label, construct_loop_of(&cfg, b));
}

static void propagate(Liveness *l)
{
    while (l->work_count) {
        Id id = l->work[--l->work_count];
        follow(l, id);
        if (ir_op(l->m, id) == OpFunction)
            walk_function(l, id);
    }
}

/* Whether a variable in an entry point's list matters even if the code never touches it. */
static bool is_needed_in_interface(const Liveness *l, Id variable)
{
    return ir_storage_of(l->m, variable) == StorageClassOutput || bitset_has(&l->active, variable);
}

/* Whether another stage may reach it by location, with no instruction naming it. */
static bool is_ray_interface(uint32_t storage)
{
    return storage == StorageClassRayPayloadKHR || storage == StorageClassIncomingRayPayloadKHR ||
           storage == StorageClassCallableDataKHR ||
           storage == StorageClassIncomingCallableDataKHR ||
           storage == StorageClassTaskPayloadWorkgroupEXT;
}

static bool is_debug_root(uint32_t number)
{
    switch (number) {
    case ExtDebugCompilationUnit:
    case ExtDebugGlobalVariable:
    case ExtDebugMacroDef:
    case ExtDebugMacroUndef:
    case ExtDebugImportedEntity:
    case ExtDebugSource:
    case ExtDebugSourceContinued:
    case ExtDebugBuildIdentifier:
    case ExtDebugStoragePath:
    case ExtDebugEntryPoint: return true;
    default: return false;
    }
}

static bool is_root(const Liveness *l, Id id, const Inst *inst)
{
    const Module *m = l->m;
    const PassSettings *settings = &l->pass->settings;
    if (ir_is_pinned(m, id))
        return true;
    if (bitset_has(&l->active, id) && !op_is_type(inst->op) &&
        (ir_storage_of(m, id) != StorageClassInput || ir_is_exported(m, id)))
        return true;
    if (op_is_variable(inst->op))
        return is_ray_interface(as_any_variable(inst)->storage) ||
               (settings->preserve_bindings && (ir_has_decoration(m, id, DecorationBinding) ||
                                                ir_has_decoration(m, id, DecorationDescriptorSet)));
    if (op_is_ext_inst(inst->op))
        return !ir_is_debug_info(m, inst) || is_debug_root(as_ext_inst(inst)->number);
    if (inst->op == OpFunction)
        return bitset_has(&m->frozen, id);
    return inst->parent == SECTION_FUNCTIONS ||
           (settings->preserve_spec_constants && op_is_spec_constant(inst->op));
}

static void seed_declaration(Liveness *l, Id id, const Inst *inst)
{
    if (is_root(l, id, inst))
        mark(l, id);
    else if (inst->op == OpTypeForwardPointer)
        mark_with(l, id, as_forward_pointer(inst)->pointer_type);
    else if (!ir_has_result(inst))
        mark_with(l, id, ir_prev(l->m, id)); /* which it goes on from */
}

static void walk_globals(Liveness *l)
{
    const Module *m = l->m;
    ir_foreach_reverse(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        if (l->states[id] != LIVE)
            seed_declaration(l, id, inst);
        if (l->states[id] != LIVE)
            pass_by(l, id);
        else if (inst->location || op_is_ext_inst(inst->op) || map_get(&l->first_dependents, id))
            follow(l, id);
        else
            follow_operands(l, inst);
    }
}

/* Constants such as WorkgroupSize, which stand for a built-in, are needed. */
static void seed_decoration(Liveness *l, Id id, const Inst *inst)
{
    const Module *m = l->m;
    DecorationView view;
    if (inst->op == OpMemberDecorate && inst->id_mask == 1)
        return;
    if (!ir_view_decoration(m, id, &view)) {
        mark_outside_walks(l, id);
        return;
    }
    if (inst->id_mask > 1) {
        put_behind(l, id);
        mark_with(l, id, view.target);
    }
    if (view.kind == DecorationBuiltIn && op_is_constant(ir_op(m, view.target)))
        mark(l, view.target);
}

static void seed_module(Liveness *l)
{
    const Module *m = l->m;
    ir_foreach(m, SECTION_FUNCTIONS, id) {
        pass_by(l, id);
        seed_declaration(l, id, ir_inst(m, id));
    }
    for (Section section = SECTION_CAPABILITIES; section < SECTION_NAMES; section++) {
        ir_foreach(m, section, id) {
            const Inst *inst = ir_inst(m, id);
            if (inst->op == OpEntryPoint && !l->pass->settings.preserve_interface) {
                EntryPointView entry = ir_view_entry_point(m, id);
                mark(l, entry.function);
                for (uint32_t i = 0; i < entry.interface_count; i++)
                    if (is_needed_in_interface(l, entry.interface[i]))
                        mark(l, entry.interface[i]);
            } else if ((inst->op != OpString && inst->op != OpExtInstImport) ||
                       ir_is_pinned(m, id)) {
                mark_outside_walks(l, id);
            }
        }
    }
    ir_foreach(m, SECTION_DECORATIONS, id)
        seed_decoration(l, id, ir_inst(m, id));
}

/* Keeps the debug instructions that still have something to say. */
static void revive_debug_info(Liveness *l)
{
    Module *m = l->m;
    vec_foreach(Id, id, &l->debug_info) {
        Inst *inst = ir_inst(m, *id);
        bool keep = true;
        ir_foreach_id(inst, ref) {
            bool is_code = ir_function_of(m, *ref) || op_is_variable(ir_op(m, *ref));
            if (is_live(l, *ref) || !is_code || ir_is_debug_info(m, ir_inst(m, *ref)))
                continue;
            keep = as_ext_inst(inst)->number == ExtDebugValue &&
                   type_allows_phi(m, ir_type_of(m, *ref));
            if (!keep)
                break;
            *ref = ir_undef(m, ir_type_of(m, *ref));
            make_room(l);
        }
        if (keep)
            mark(l, *id);
    }
}

/* Removing the rest */

static Changes sweep_list(Liveness *l, Id container)
{
    Changes changes = 0;
    ir_foreach(l->m, container, id) {
        if (!is_live(l, id)) {
            ir_erase(l->m, id);
            changes = CHANGED_OTHER;
        }
    }
    return changes;
}

/* Pruning comes last, since it may make declarations. */
static Changes sweep_passed(Liveness *l)
{
    Module *m = l->m;
    Changes changes = 0;
    IdVec reshaped = {0};
    vec_foreach(const Id, id, &l->passed) {
        const Inst *inst = ir_inst(m, *id);
        if (is_live(l, *id) || op_is_terminator(inst->op))
            continue;
        Id function = ir_function_of(m, *id);
        if (op_is_merge(inst->op)) {
            ir_set_branch(m, inst->parent, as_any_merge(inst)->merge);
            if (!reshaped.count || vec_last(&reshaped) != function)
                vec_push(l->pass->scratch, &reshaped, function);
        }
        changes |= !function || ir_is_debug_info(m, inst) ? CHANGED_OTHER
                                                          : CHANGED_BRANCHES | CHANGED_VARIABLES;
        ir_erase(m, *id);
    }
    vec_foreach(const Id, function, &reshaped)
        prune_after_branch_changes(m, *function);
    return changes;
}

Changes dead_code_keeping(Pass *pass, const IdVec *kept)
{
    Module *m = pass->m;
    Liveness l = {.pass = pass,
                  .m = m,
                  .memory = memory_facts(m, pass->scratch),
                  .active = effects_without_use(m, pass->scratch),
                  .first_new = m->id_count,
                  .first_dependents = ir_map(m, pass->scratch),
                  .locations = arena_zeroed(pass->scratch, bool, m->locations.count)};
    make_room(&l);
    for (Id id = 0; id < SECTION_END; id++)
        l.states[id] = LIVE;
    seed_module(&l);
    vec_foreach(const Id, id, kept)
        mark_with(&l, *id, ir_function_of(m, *id));
    propagate(&l);
    walk_globals(&l);
    propagate(&l);
    revive_debug_info(&l);
    propagate(&l);

    Changes changes = l.pruned ? CHANGED_BRANCHES | CHANGED_VALUES : 0;
    changes |= sweep_list(&l, SECTION_SOURCES) | sweep_list(&l, SECTION_IMPORTS);
    for (uint32_t i = 1; i < m->locations.count; i++)
        if (!l.locations[i])
            m->locations.data[i] = (Location){0};
    changes |= sweep_passed(&l);
    changes |= ir_trim_interfaces(m) ? CHANGED_OTHER : 0;
    debug_forget_erased(m);
    if (m->locations.count > 1)
        m->pristine = false;
    return changes;
}

Changes pass_dead_code(Pass *pass)
{
    return dead_code_keeping(pass, &(IdVec){0});
}
