/* Removes local copies of arrays and structs. Compilers make these to index a value, since only a
 * pointer takes a variable index. A local that is stored once and then only read becomes
 *
 *  - a variable with an initializer, shared with its equals, if it is given a constant;
 *  - the original, if it is given what was loaded from memory that never changes. */
#include "analysis/memory.h"
#include "passes/applies.h"
#include "passes/pass.h"
#include "transform/debug_info.h"
#include "transform/pointers.h"
#include "transform/prune.h"
#include "transform/values.h"

enum {
    MOST_INDICES = 32,
    COMPARISON_BUDGET = 1 << 16
};

typedef struct Local {
    Id id;
    Id store;
    bool stays;
    bool read_before_store; /* perhaps: some access is not dominated by it */
    Id source;              /* the pointer that takes its place */
} Local;

typedef struct Propagator {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    IndexMap slots;    /* from a pointer to its local's place, plus one */
    IndexMap by_value; /* from a constant to the variable that it initializes */
    Cfg cfg;
    VEC(Local) locals;
} Propagator;

static Local *local_of(const Propagator *p, Id pointer)
{
    uint32_t slot = map_get(&p->slots, pointer);
    return slot ? &p->locals.data[slot - 1] : NULL;
}

static void note_use(Propagator *p, BlockIndex b, Id id, const Inst *inst, const Id *ref)
{
    Local *local = local_of(p, *ref);
    if (!local || ir_is_debug_info(p->m, inst))
        return;
    bool first_operand = ref == inst->args;
    if (first_operand && inst->op == OpStore && *ref == local->id && !local->store &&
        memory_access_is_plain(inst)) {
        local->store = id;
    } else if (first_operand && (op_is_access_chain(inst->op) || inst->op == OpImageTexelPointer ||
                                 (inst->op == OpLoad && inst->count == 1))) {
        local->read_before_store |=
            !local->store || !cfg_dominates(&p->cfg, cfg_block_of(&p->cfg, local->store), b);
        if (op_is_access_chain(inst->op))
            map_set(&p->slots, id, map_get(&p->slots, *ref));
    } else {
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
        return inst->count == 1;
    }
    bool copies = inst->op == OpCopyLogical || inst->op == OpCopyObject ||
                  inst->op == OpCompositeExtract ||
                  (inst->op == OpCompositeConstruct && inst->count &&
                   inst->count == ir_element_count(m, inst->type));
    if (!copies || !find_place(m, inst->args[0], place, depth + 1, budget))
        return false;
    if (inst->op != OpCompositeConstruct) {
        for (uint32_t i = 1; i < inst->count; i++) {
            if (place->count == MOST_INDICES)
                return false;
            place->indices[place->count++] = inst->args[i];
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
    Id pointer = ir_arg(m, place.load, 0), root = memory_root(m, pointer);
    /* Vulkan lets a push constant be indexed only by what is dynamically uniform. */
    if (memory_kind(&p->memory, root) != MEMORY_CONSTANT ||
        ir_storage_of(m, root) == StorageClassPushConstant ||
        ir_pointee_of(m, pointer) != ir_type_of(m, place.load) ||
        ir_storage_of(m, root) == StorageClassInput ||
        (value_traits(m, pointer) | value_traits(m, place.load)) & TRAIT_NON_UNIFORM)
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
        value_traits(m, shared) == value_traits(m, local->id))
        return shared;
    if (local->store)
        ir_rewrite(m, local->id, OpVariable, WORDS(StorageClassFunction, constant));
    map_set(&p->by_value, constant, local->id);
    return local->id;
}

static void choose_source(Propagator *p, Local *local)
{
    Module *m = p->m;
    Id initializer = ir_arg(m, local->id, 1);
    Id value = local->store ? ir_arg(m, local->store, 1) : initializer;
    if (local->stays || (initializer && local->store) ||
        ir_type_of(m, value) != ir_pointee_of(m, local->id))
        return;
    local->source = op_is_constant(ir_op(m, value)) ? initialized_variable(p, local, value)
                                                    : point_at_original(p, local, value);
}

static void drop_debug_declarations(Propagator *p)
{
    Module *m = p->m;
    ir_foreach(m, p->cfg.function, block) {
        ir_foreach(m, block, id) {
            const Inst *inst = ir_inst(m, id);
            const Local *local =
                debug_is_declare(m, inst) ? local_of(p, inst->args[DEBUG_ARG_VALUE]) : NULL;
            if (local && local->source && ir_storage_of(m, local->source) != StorageClassFunction)
                ir_erase(m, id);
        }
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
    Id entry = ir_entry_block(m, function), body = ir_block_body(m, entry);
    memset(&p->locals, 0, sizeof p->locals);
    for (Id id = ir_first(m, entry); id != body; id = ir_next(m, id)) {
        if (ir_op(m, id) == OpVariable && memory_kind(&p->memory, id) == MEMORY_PRIVATE) {
            vec_push(p->scratch, &p->locals, (Local){.id = id});
            map_set(&p->slots, id, p->locals.count);
        }
    }
    if (!p->locals.count)
        return 0;

    bool changed = false;
    p->cfg = prune_and_build_cfg(m, function, p->scratch, &changed);
    for (BlockIndex b = 1; b <= p->cfg.count; b++) {
        ir_foreach(m, p->cfg.blocks[b].label, id) {
            const Inst *inst = ir_inst(m, id);
            if (!op_is_arithmetic(inst->op))
                ir_foreach_id(inst, ref)
                    note_use(p, b, id, inst, ref);
        }
    }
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
                    .slots = value_map(m),
                    .by_value = {.arena = m->arena}};
    return pass_each_function(pass, propagate_in_function, &p);
}
