/* Removes local copies of arrays and structs. Compilers make these to index a value, since only a
 * pointer takes a variable index. A local that is stored once and then only read becomes
 *
 *  - a variable with an initializer, shared with its equals, if it is given a constant;
 *  - the original, if it is given what was loaded from memory that never changes. */
#include "analysis/convergence.h"
#include "edit/debug_info.h"
#include "edit/pointers.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_INDICES = 32,
    COMPARISON_BUDGET = 1 << 16
};

typedef struct Local {
    Id id;
    Id store;
    bool stays;
    bool read_before_store; /* perhaps: some access is not dominated by it */
    bool read_regrouped;    /* some access is by invocations that stored apart */
    Id source;              /* the pointer that takes its place */
} Local;

typedef struct Propagator {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    PointerFlow flow;  /* its roots are the locals */
    IndexMap by_value; /* from a constant to the variable that it initializes */
    Cfg cfg;
    VEC(Local) locals;
} Propagator;

static void note_use(Propagator *p, const PointerUse *use)
{
    Local *local = &p->locals.data[use->root];
    const Inst *inst = ir_inst(p->m, use->user);
    /* In raw HLSL a load may have another layout, and an atomic may point into a copied image. */
    bool reads = inst->op == OpImageTexelPointer ||
                 (inst->op == OpLoad && !HAS_OPERAND(inst, LoadOperands, access));
    if (use->fate == POINTER_WRITTEN && inst->op == OpStore && use->pointer == local->id &&
        !local->store) {
        local->store = use->user;
    } else if (!(use->fate & POINTER_STRAYS) && (reads || use->fate == POINTER_DERIVED)) {
        BlockIndex stored = cfg_block_of(&p->cfg, local->store),
                   b = cfg_block_of(&p->cfg, use->user);
        local->read_before_store |= !local->store || !cfg_dominates(&p->cfg, stored, b);
        local->read_regrouped |= !convergence_carries(&p->cfg, stored, b);
    } else if (use->fate != POINTER_DESCRIBED) {
        local->stays = true;
    }
}

/* A place in memory: a pointer, and constant indices from it. */
typedef struct Place {
    Id load; /* of the pointer */
    uint32_t indices[MOST_INDICES];
    uint32_t count;
} Place;

static bool is_same_place(const Place *a, const Place *b)
{
    return a->load == b->load && a->count == b->count &&
           memcmp(a->indices, b->indices, a->count * sizeof *a->indices) == 0;
}

static Id type_at(const Module *m, const Place *place)
{
    Id type = ir_type_of(m, place->load);
    for (uint32_t i = 0; i < place->count; i++)
        type = ir_element_type(m, type, place->indices[i]);
    return type;
}

/* Finds where a value is a copy of, even if it was rebuilt piece by piece for another layout. */
static bool find_place(const Module *m, Id value, Place *place, uint32_t depth, uint32_t *budget)
{
    const Inst *inst = ir_inst(m, value);
    if (depth == MOST_INDICES || !*budget)
        return false;
    --*budget;
    if (inst->op == OpLoad) {
        *place = (Place){.load = value};
        return !HAS_OPERAND(inst, LoadOperands, access);
    }
    bool copies = inst->op == OpCopyLogical || inst->op == OpCopyObject ||
                  inst->op == OpCompositeExtract || (inst->count && ir_lists_parts(m, inst));
    if (!copies || !find_place(m, as_unary(inst)->value, place, depth + 1, budget))
        return false;
    if (inst->op != OpCompositeConstruct) {
        ir_foreach_index(inst, index) {
            if (place->count == MOST_INDICES)
                return false;
            place->indices[place->count++] = *index;
        }
        return true;
    }

    if (!place->count || place->indices[place->count - 1] != 0)
        return false;
    for (uint32_t i = 1; i < inst->count; i++) {
        Place part;
        place->indices[place->count - 1] = i;
        if (!find_place(m, inst->args[i], &part, depth + 1, budget) || !is_same_place(place, &part))
            return false;
    }
    place->count--;
    Id type = type_at(m, place);
    return type == inst->type ||
           (ir_is_aggregate_type(m, type) && ir_op(m, type) == ir_op(m, inst->type) &&
            ir_element_count(m, type) == inst->count);
}

static Id point_at_original(Propagator *p, const Local *local, Id value)
{
    Module *m = p->m;
    Place place;
    uint32_t budget = COMPARISON_BUDGET;
    if (local->read_before_store || !find_place(m, value, &place, 0, &budget))
        return 0;
    Id pointer = ir_as_load(m, place.load)->pointer, root = pointer_root(m, pointer);
    /* Vulkan lets a push constant be indexed only by what is dynamically uniform. */
    if (memory_kind(&p->memory, root) != MEMORY_CONSTANT ||
        ir_storage_of(m, root) == StorageClassPushConstant ||
        ir_pointee_of(m, pointer) != ir_type_of(m, place.load) ||
        ir_storage_of(m, root) == StorageClassInput ||
        (value_traits(m, pointer) | value_traits(m, place.load)) & TRAIT_NON_UNIFORM)
        return 0;
    /* The loads move to where the copy was read. */
    if (convergence_needs_uniform_index(m, pointer) &&
        (local->read_regrouped || !convergence_carries(&p->cfg, cfg_block_of(&p->cfg, place.load),
                                                       cfg_block_of(&p->cfg, local->store))))
        return 0;
    if (!place.count)
        return pointer;
    for (uint32_t i = 0; i < place.count; i++)
        place.indices[i] = ir_const_uint(m, place.indices[i]);
    Builder b = builder_before(m, local->store);
    return build_access_chain(&b, pointer, place.indices, place.count);
}

static Id initialized_variable(Propagator *p, const Local *local, Id constant)
{
    Module *m = p->m;
    Id shared = map_get(&p->by_value, constant);
    if (shared && ir_function_of(m, shared) == p->cfg.function &&
        ir_type_of(m, shared) == ir_type_of(m, local->id) &&
        value_traits(m, shared) == value_traits(m, local->id) &&
        !(value_traits(m, shared) & TRAIT_OTHER))
        return shared;
    if (local->store)
        ir_rewrite(m, local->id, OpVariable, WORDS(StorageClassFunction, constant));
    map_set(&p->by_value, constant, local->id);
    return local->id;
}

static void choose_source(Propagator *p, Local *local)
{
    Module *m = p->m;
    Id initializer = ir_initializer(m, local->id);
    Id value = local->store ? ir_as_store(m, local->store)->value : initializer;
    if (local->stays || (initializer && local->store) ||
        ir_type_of(m, value) != ir_pointee_of(m, local->id))
        return;
    local->source = op_is_constant(ir_op(m, value)) ? initialized_variable(p, local, value)
                                                    : point_at_original(p, local, value);
}

static void drop_debug_declarations(Propagator *p)
{
    Module *m = p->m;
    vec_foreach(const PointerUse, use, &p->flow.uses) {
        Id source = p->locals.data[use->root].source;
        if (source && ir_storage_of(m, source) != StorageClassFunction &&
            debug_is_declare(m, ir_inst(m, use->user)))
            ir_erase(m, use->user);
    }
}

static bool replace_locals(Propagator *p)
{
    Module *m = p->m;
    bool changed = false;
    vec_foreach(Local, local, &p->locals)
        choose_source(p, local);
    vec_foreach(Local, local, &p->locals) {
        if (local->source && local->store)
            ir_erase(m, local->store);
        if (local->source && local->source != local->id)
            ir_replace(m, local->id, local->source);
        changed |= local->source && (local->store || local->source != local->id);
    }
    if (!changed)
        return false;
    drop_debug_declarations(p);
    ir_resolve_function(m, p->cfg.function);
    pointers_retype(m, p->cfg.function);
    return true;
}

static Changes propagate_in_function(void *state, Id function)
{
    Propagator *p = state;
    Module *m = p->m;
    memset(&p->locals, 0, sizeof p->locals);
    pointer_flow_begin(&p->flow, p->scratch);
    ir_foreach_local(m, function, id) {
        if (memory_kind(&p->memory, id) == MEMORY_PRIVATE) {
            vec_push(p->scratch, &p->locals, (Local){.id = id});
            pointer_flow_add_root(&p->flow, id);
        }
    }
    if (!p->locals.count)
        return 0;

    bool changed = false;
    p->cfg = pruned_cfg(m, function, &changed);
    pointer_flow_trace(&p->flow, function, &p->cfg);
    pointer_flow_end(&p->flow);
    vec_foreach(const PointerUse, use, &p->flow.uses)
        note_use(p, use);
    changed |= replace_locals(p);
    return changed ? CHANGED_VALUES | CHANGED_USES : 0;
}

Changes pass_propagate_arrays(Pass *pass)
{
    if (!any_function(pass->m, has_locals))
        return 0;
    Module *m = pass->m;
    Propagator p = {.m = m,
                    .scratch = pass->scratch,
                    .memory = memory_facts(m, pass->scratch),
                    .flow = pointer_flow_make(m),
                    .by_value = {.arena = m->arena}};
    return pass_each_function(pass, propagate_in_function, &p);
}
