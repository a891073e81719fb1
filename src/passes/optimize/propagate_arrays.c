/* Removes local copies of arrays and structs. Compilers make these to index a value, since only a
 * pointer takes a variable index, and a GPU has to keep them in registers or scratch memory.
 *
 *  - A local that is only ever given one constant gets an initializer, shared with its equals.
 *  - A local goes if each of its reads can be made from the memory that it was copied from. */
#include "analysis/alike.h"
#include "analysis/copies.h"
#include "analysis/uniformity.h"
#include "edit/convert.h"
#include "edit/prune.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_ROUNDS = 4 /* a copy of a copy takes one more */
};

typedef struct Local {
    Id id;
    IdVec stores, reads; /* in the order of the code */
    bool stays;
    bool is_copied;   /* some store may be of a copy */
    bool gained_uses; /* which are not among those above */
    bool is_gone;
} Local;

typedef struct Redirection {
    Id read;
    Steps steps;
    const Original *original;
} Redirection;

typedef struct Propagator {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    PointerFlow flow;  /* its roots are the locals */
    IndexMap by_value; /* from a constant to the variable that it initializes */
    Writes writes;
    Uniformity uniformity; /* made on first need */
    Folding *folding;      /* likewise */

    /* For the function in hand. */
    Cfg cfg;
    VEC(Local) locals;
    VEC(Redirection) redirections; /* of the local in hand */
    bool has_uniformity;
} Propagator;

static void note_use(Propagator *p, const PointerUse *use)
{
    Local *local = &p->locals.data[use->root];
    const Inst *inst = ir_inst(p->m, use->user);
    /* In raw HLSL a load may have another layout, and an atomic may point into a copied image. */
    bool reads = inst->op == OpImageTexelPointer ||
                 (inst->op == OpLoad && !HAS_OPERAND(inst, LoadOperands, access));
    if (use->fate == POINTER_WRITTEN && inst->op == OpStore) {
        vec_push(p->scratch, &local->stores, use->user);
        local->is_copied |= copy_may_hold(p->m, as_store(inst)->value);
    } else if (reads && !(use->fate & POINTER_STRAYS)) {
        vec_push(p->scratch, &local->reads, use->user);
    } else if (use->fate != POINTER_DERIVED && use->fate != POINTER_DESCRIBED) {
        local->stays = true;
    }
}

/* Constants */

static bool initialize(Propagator *p, Local *local)
{
    Module *m = p->m;
    Id constant = ir_initializer(m, local->id), store = 0;
    if (local->stores.count == 1 && !constant) {
        store = local->stores.data[0];
        constant = ir_as_store(m, store)->pointer == local->id ? ir_as_store(m, store)->value : 0;
    }
    if (local->stays || local->stores.count != (store != 0) ||
        !op_is_constant(ir_op(m, constant)) ||
        ir_type_of(m, constant) != ir_pointee_of(m, local->id))
        return false;

    local->stays = true;
    if (store)
        ir_erase(m, store);
    Id shared = map_get(&p->by_value, constant);
    if (shared && shared != local->id && ir_op(m, shared) == OpVariable &&
        ir_function_of(m, shared) == p->cfg.function &&
        ir_type_of(m, shared) == ir_type_of(m, local->id) &&
        value_traits(m, shared) == value_traits(m, local->id) &&
        !(value_traits(m, shared) & TRAIT_OTHER)) {
        ir_replace(m, local->id, shared);
        return true;
    }
    if (store)
        ir_rewrite(m, local->id, OpVariable, WORDS(StorageClassFunction, constant));
    map_set(&p->by_value, constant, local->id);
    return store;
}

/* Whether a read can be redirected */

static Id *pointer_of_read(const Module *m, Id read)
{
    const Inst *inst = ir_inst(m, read);
    return inst->op == OpLoad ? &as_load(inst)->pointer : &as_texel(inst)->image;
}

static Id value_of_term(const Redirection *r, const Term *term)
{
    return term->of & STEP_VARIES ? r->steps.at[term->of & ~STEP_VARIES] & ~STEP_VARIES : term->of;
}

static bool is_uniform(Propagator *p, Id value, Id read)
{
    if (!p->uniformity.memory)
        p->uniformity = uniformity_make(&p->memory);
    if (!p->has_uniformity)
        uniformity_analyse(&p->uniformity, &p->cfg, p->scratch);
    p->has_uniformity = true;
    return uniformity_of_value(&p->uniformity, value, cfg_block_of(&p->cfg, read)) ==
           UNIFORM_DYNAMICALLY;
}

static bool may_index(Propagator *p, const Redirection *r, const Index *index, bool picks_buffer)
{
    const Module *m = p->m;
    bool is_push_constant = ir_storage_of(m, r->original->place.base) == StorageClassPushConstant;
    for (const Term *term = index->terms; term != index->terms + index->count; term++) {
        Id value = value_of_term(r, term);
        bool is_alone = index->count == 1 && !index->offset && term->scale == 1 && !term->period;
        if (!is_alone && ir_scalar_width(m, ir_type_of(m, value)) != 32)
            return false;
        /* Vulkan lets only what is dynamically uniform choose a buffer or a push constant. */
        if (term->of & STEP_VARIES &&
            (picks_buffer || (is_push_constant && !is_uniform(p, value, r->read))))
            return false;
    }
    return true;
}

static bool may_redirect(Propagator *p, const Redirection *r)
{
    const Module *m = p->m;
    const Place *place = &r->original->place;
    uint32_t descriptors = place_descriptor_depth(m, place);
    Id type = place_type(m, place, place->depth), wanted = ir_type_of(m, r->read);
    /* What is made of a handle would need NonUniform too. */
    if (!type || (r->original->is_non_uniform &&
                  ir_storage_of(m, place->base) == StorageClassUniformConstant))
        return false;
    for (uint32_t i = 0; i < place->depth; i++)
        if (!may_index(p, r, &place->indices[i], i < descriptors))
            return false;
    if (ir_op(m, r->read) != OpLoad)
        return !r->original->conversion;
    if (r->original->conversion)
        return wanted == ir_pointee_of(m, *pointer_of_read(m, r->read));
    return type == wanted || types_alike(m, type, m, wanted, ALIKE_BUT_FOR_LAYOUT);
}

static bool plan_redirections(Propagator *p, const Local *local)
{
    const Module *m = p->m;
    Copy copy = copy_make(&p->writes, local->id, p->scratch);
    const Id *store = local->stores.data, *end = store + local->stores.count;
    p->redirections.count = 0;
    vec_foreach(const Id, read, &local->reads) {
        while (store != end &&
               writes_position(&p->writes, *store) < writes_position(&p->writes, *read))
            copy_add_store(&copy, *store++);
        Redirection r = {.read = *read};
        if (steps_of_pointer(m, *pointer_of_read(m, *read), &r.steps) != local->id)
            return false;
        r.original = copy_find_original(&copy, *read, &r.steps, store != end ? *store : 0);
        if (!r.original || !may_redirect(p, &r))
            return false;
        vec_push(p->scratch, &p->redirections, r);
    }
    return true;
}

/* Redirecting */

/* The value itself, or the same computed anew if it was made in the body of a loop. */
static Id make_available(Propagator *p, Builder *b, Id value)
{
    Module *m = p->m;
    BlockIndex made = cfg_block_of(&p->cfg, value);
    if (!made || cfg_dominates(&p->cfg, made, cfg_index(&p->cfg, b->block)))
        return value;
    Id again = ir_clone(m, ir_inst(m, value));
    ir_copy_annotations(m, value, again);
    ir_foreach_id(ir_inst(m, again), ref)
        *ref = make_available(p, b, *ref);
    return build_existing(b, again);
}

static Id build_term(Propagator *p, Builder *b, const Redirection *r, const Term *term)
{
    Id value = make_available(p, b, value_of_term(r, term));
    uint32_t period = term->period;
    if (period && !(period & (period - 1))) {
        value = term->is_quotient
                    ? build_binary_with(b, OpShiftRightLogical, value, lowest_bit_index(period))
                    : build_binary_with(b, OpBitwiseAnd, value, period - 1);
    } else if (period) {
        value = build_reinterpret(b, ir_type_int(p->m, 32, false), value);
        value = build_binary_with(b, term->is_quotient ? OpUDiv : OpUMod, value, period);
    }
    return term->scale == 1 ? value : build_binary_with(b, OpIMul, value, term->scale);
}

static Id build_index(Propagator *p, Builder *b, const Redirection *r, const Index *index)
{
    if (!index->count && !ir_is_constant(p->m, index->value))
        return ir_const_uint(p->m, index->offset);
    if (index->value)
        return make_available(p, b, index->value);
    Id sum = build_term(p, b, r, &index->terms[0]);
    for (uint32_t i = 1; i < index->count; i++)
        sum = build_binary(b, OpIAdd, sum, build_term(p, b, r, &index->terms[i]));
    return index->offset ? build_binary_with(b, OpIAdd, sum, index->offset) : sum;
}

static void redirect(Propagator *p, const Redirection *r)
{
    Module *m = p->m;
    const Original *original = r->original;
    Builder b = builder_before(m, r->read);
    b.folding = p->folding;
    Id indices[DEEPEST_PLACE], pointer = make_available(p, &b, original->place.base);
    for (uint32_t i = 0; i < original->place.depth; i++)
        indices[i] = build_index(p, &b, r, &original->place.indices[i]);
    b.folding = NULL;
    bool is_handle = ir_storage_of(m, pointer) == StorageClassUniformConstant;
    if (original->is_non_uniform ||
        (is_handle && pointer_is_non_uniform(m, *pointer_of_read(m, r->read))))
        b.traits = TRAIT_NON_UNIFORM;
    if (original->place.depth)
        pointer = build_access_chain(&b, pointer, indices, original->place.depth);

    const Inst *read = ir_inst(m, r->read);
    Id args[] = {pointer, MemoryAccessAlignedMask, original->alignment};
    uint32_t count = original->alignment ? COUNT_OF(args) : 1;
    if (read->op != OpLoad) {
        *pointer_of_read(m, r->read) = pointer;
    } else if (!original->conversion && read->type == ir_pointee_of(m, pointer)) {
        ir_rewrite(m, r->read, OpLoad, args, count);
        value_add_traits(m, r->read, b.traits);
    } else {
        Id loaded = build(&b, OpLoad, ir_pointee_of(m, pointer), args, count);
        if (!original->conversion)
            loaded = build_reinterpret(&b, read->type, loaded);
        ir_rewrite(m, r->read, original->conversion ? original->conversion : OpCopyObject,
                   WORDS(loaded));
    }
}

static bool remove_copy(Propagator *p, Local *local)
{
    if (local->gained_uses || !plan_redirections(p, local))
        return false;
    if (!p->folding)
        p->folding = folding_create(p->m);
    vec_foreach(const Redirection, r, &p->redirections) {
        uint32_t source = pointer_flow_slot(&p->flow, r->original->place.base);
        if (source)
            p->locals.data[source - 1].gained_uses = true;
        redirect(p, r);
    }
    return local->is_gone = true;
}

static void erase_gone_locals(Propagator *p)
{
    Module *m = p->m;
    vec_foreach(const PointerUse, use, &p->flow.uses)
        if (p->locals.data[use->root].is_gone && !(use->fate & POINTER_READ) &&
            !ir_is_erased(m, use->user))
            ir_erase(m, use->user);
    vec_foreach(const Local, local, &p->locals)
        if (local->is_gone)
            ir_erase(m, local->id);
}

/* Returns whether to go round again. */
static bool remove_copies(Propagator *p, bool *changed)
{
    bool any_tried = false, any_gone = false, any_left = false;
    p->has_uniformity = false;
    vec_foreach(Local, local, &p->locals) {
        if (local->stays || !local->is_copied || !local->reads.count ||
            ir_is_scalar_type(p->m, ir_pointee_of(p->m, local->id)))
            continue;
        if (!any_tried)
            writes_list(&p->writes, &p->cfg, p->scratch);
        any_tried = true;
        *(remove_copy(p, local) ? &any_gone : &any_left) = true;
    }
    if (any_gone)
        erase_gone_locals(p);
    *changed |= any_gone;
    return any_gone && any_left;
}

static bool propagate_once(Propagator *p, Id function, bool *changed)
{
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
        return false;

    p->cfg = pruned_cfg(m, function, changed);
    pointer_flow_trace(&p->flow, function, &p->cfg);
    vec_foreach(const PointerUse, use, &p->flow.uses)
        note_use(p, use);
    bool initialized = false;
    vec_foreach(Local, local, &p->locals)
        initialized |= initialize(p, local);
    if (initialized)
        ir_resolve_function(m, function);
    *changed |= initialized;
    bool again = remove_copies(p, changed);
    pointer_flow_end(&p->flow);
    return again;
}

static Changes propagate_in_function(void *state, Id function)
{
    Propagator *p = state;
    bool changed = false;
    memset(&p->redirections, 0, sizeof p->redirections);
    for (uint32_t round = 0; round < MOST_ROUNDS && propagate_once(p, function, &changed); round++)
        continue;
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
    p.writes = writes_make(&p.memory);
    return pass_each_function(pass, propagate_in_function, &p);
}
