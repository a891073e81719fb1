/* Scalar replacement of aggregates: gives each element of a local struct, array or matrix a
 * variable of its own, one level a round. SSA construction can promote an aggregate whole, so this
 * is for those where that would be worse: one that is stored to more than once would drag all its
 * elements through each phi, and one with a variable index inside would not be promoted at all. */
#include "analysis/memory.h"
#include "base/sparse.h"
#include "edit/debug_info.h"
#include "edit/values.h"
#include "passes/applies.h"
#include "passes/pass.h"

enum {
    MOST_ELEMENTS_COPIED = 64, /* each access to the whole becomes one for each element */
    FEW_ELEMENTS = 16          /* are searched in their list */
};

typedef struct Element {
    uint32_t index;
    Id variable;
} Element;

typedef struct Aggregate {
    Id id, type;
    uint32_t count;
    bool stays;
    bool is_indexed, has_variable_index, is_copied;
    uint32_t whole_stores, element_stores;
    VEC(Element) elements; /* made on first need */
} Aggregate;

typedef struct Splitter {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    PointerFlow flow; /* its roots are the aggregates */
    Id function;
    VEC(Aggregate) aggregates;
    SparseMap elements; /* from a large aggregate and an index to the variable */
    SparseMap relaxed;  /* the members of structs that are; see is_relaxed_member */
} Splitter;

static bool is_splittable_type(const Module *m, Id type)
{
    return ir_is_aggregate_type(m, type) || ir_op(m, type) == OpTypeMatrix;
}

static bool has_aggregates(const Module *m, Id function)
{
    ir_foreach_local(m, function, id)
        if (is_splittable_type(m, ir_pointee_of(m, id)))
            return true;
    return false;
}

static void collect_aggregates(Splitter *s)
{
    Module *m = s->m;
    ir_foreach_local(m, s->function, id) {
        Id type = ir_pointee_of(m, id), initializer = ir_initializer(m, id);
        if (!is_splittable_type(m, type))
            continue;
        uint32_t count = ir_element_count(m, type);
        if (!count || (initializer && !ir_is_constant(m, initializer)) ||
            memory_kind(&s->memory, id) != MEMORY_PRIVATE)
            continue;
        vec_push(
            s->scratch, &s->aggregates,
            (Aggregate){.id = id, .type = type, .count = count, .whole_stores = initializer != 0});
        pointer_flow_add_root(&s->flow, id);
    }
}

static void note_chain(const Module *m, Aggregate *a, const Inst *chain)
{
    ir_foreach_index(chain, index)
        a->has_variable_index |= !ir_is_constant(m, *index);
    if (as_chain(chain)->base != a->id)
        return;
    uint32_t first;
    a->is_indexed = true;
    a->stays |= !ir_index_count(chain) || !ir_const_index(m, as_chain(chain)->indices[0], &first) ||
                first >= a->count;
}

/* A pointer to an element may escape, as long as it cannot get to the other elements. */
static void note_use(Splitter *s, const PointerUse *use)
{
    Aggregate *a = &s->aggregates.data[use->root];
    bool is_whole = use->pointer == a->id;
    if (use->fate & POINTER_STRAYS || (is_whole && use->fate & POINTER_ESCAPES)) {
        a->stays = true;
    } else if (use->fate & POINTER_DERIVED) {
        note_chain(s->m, a, ir_inst(s->m, use->user));
    } else {
        a->is_copied |= is_whole && use->fate & (POINTER_READ | POINTER_WRITTEN);
        *(is_whole ? &a->whole_stores : &a->element_stores) += (use->fate & POINTER_WRITTEN) != 0;
    }
}

static bool is_worth_splitting(const Aggregate *a)
{
    if (a->stays || !a->is_indexed || (a->is_copied && a->count > MOST_ELEMENTS_COPIED))
        return false;
    return a->has_variable_index || a->element_stores || a->whole_stores > 1;
}

/* A struct's decorations are walked once. It has IR_NO_MEMBER in the set from then on. */
static bool is_relaxed_member(Splitter *s, Id type, uint32_t member)
{
    if (ir_op(s->m, type) != OpTypeStruct || !ir_inst(s->m, type)->annotations)
        return false;
    if (sparse_add(&s->relaxed, type, IR_NO_MEMBER))
        ir_foreach_decoration_of(s->m, type, view)
            if (view.kind == DecorationRelaxedPrecision)
                sparse_add(&s->relaxed, type, view.member);
    return sparse_get(&s->relaxed, type, member);
}

static Id find_element(const Splitter *s, const Aggregate *a, uint32_t index)
{
    if (a->count > FEW_ELEMENTS)
        return sparse_get(&s->elements, a->id, index);
    vec_foreach(const Element, element, &a->elements)
        if (element->index == index)
            return element->variable;
    return 0;
}

static Id element_variable(Splitter *s, Aggregate *a, uint32_t index)
{
    Module *m = s->m;
    Id known = find_element(s, a, index);
    if (known)
        return known;

    Id variable = value_add_variable(m, s->function, ir_element_type(m, a->type, index));
    ir_inst(m, variable)->location = ir_inst(m, a->id)->location;
    value_inherit_alignment(m, a->id, variable);
    Id initializer = ir_const_element(m, ir_initializer(m, a->id), index);
    if (initializer && ir_op(m, initializer) != OpUndef)
        ir_rewrite(m, variable, OpVariable, WORDS(StorageClassFunction, initializer));
    if (ir_has_decoration(m, a->id, DecorationRelaxedPrecision) ||
        is_relaxed_member(s, a->type, index))
        ir_add_decoration(m, variable, DecorationRelaxedPrecision);
    vec_push(s->scratch, &a->elements, (Element){index, variable});
    if (a->count > FEW_ELEMENTS)
        *sparse_at(&s->elements, a->id, index) = variable;
    return variable;
}

static void split_chain(Splitter *s, Aggregate *a, Id id, Inst *chain)
{
    uint32_t index = 0;
    ir_const_index(s->m, as_chain(chain)->indices[0], &index);
    Id element = element_variable(s, a, index);
    if (ir_index_count(chain) == 1 && chain->type == ir_type_of(s->m, element)) {
        ir_replace(s->m, id, element);
        return;
    }
    as_chain(chain)->indices[0] = element;
    ir_rewrite(s->m, id, chain->op, as_chain(chain)->indices, chain->count - 1u);
}

/* A copy between two split variables needs no extracts: its load has become a construct. */
static Id part_of(Builder *b, Id whole, uint32_t index)
{
    const Inst *inst = ir_inst(b->m, whole);
    return ir_lists_parts(b->m, inst) ? inst->args[index] : build_extract(b, whole, index);
}

static void split_access(Splitter *s, Aggregate *a, Id id, const Inst *access)
{
    Module *m = s->m;
    Builder b = builder_before(m, id);
    Id parts[MOST_ELEMENTS_COPIED];
    for (uint32_t i = 0; i < a->count; i++) {
        Id element = element_variable(s, a, i);
        if (access->op == OpLoad)
            parts[i] = build_load(&b, element);
        else
            build_store(&b, element, part_of(&b, as_store(access)->value, i));
    }
    if (access->op == OpLoad)
        ir_rewrite(m, id, OpCompositeConstruct, parts, a->count);
    else
        ir_erase(m, id);
}

static void split_debug_info(Module *m, const Aggregate *a, Id id)
{
    if (debug_is_declare(m, ir_inst(m, id)))
        vec_foreach(const Element, element, &a->elements)
            debug_declare_element(m, id, element->variable, element->index);
    ir_erase(m, id);
}

/* The aggregate that this is a use of as a whole, if it is to be split. */
static Aggregate *split_by(const Splitter *s, const PointerUse *use)
{
    Aggregate *a = &s->aggregates.data[use->root];
    return use->pointer == a->id && !a->stays ? a : NULL;
}

static void split_users(Splitter *s)
{
    Module *m = s->m;
    vec_foreach(const PointerUse, use, &s->flow.uses) {
        Aggregate *a = split_by(s, use);
        if (a && use->fate & POINTER_DERIVED)
            split_chain(s, a, use->user, ir_inst(m, use->user));
        else if (a && !(use->fate & POINTER_DESCRIBED))
            split_access(s, a, use->user, ir_inst(m, use->user));
    }
    /* Last, so that debug information makes no variable that the code would not. */
    vec_foreach(const PointerUse, use, &s->flow.uses)
        if (use->fate & POINTER_DESCRIBED && split_by(s, use) && !ir_is_erased(m, use->user))
            split_debug_info(m, split_by(s, use), use->user);
}

/* Returns whether to go round again. */
static bool split_one_level(Splitter *s, Changes *changes)
{
    Module *m = s->m;
    s->aggregates.count = 0;
    pointer_flow_begin(&s->flow, s->scratch);
    collect_aggregates(s);
    if (!s->aggregates.count)
        return false;
    pointer_flow_trace(&s->flow, s->function, NULL);
    pointer_flow_end(&s->flow);
    if (value_split_copies(m, &s->flow))
        *changes |= CHANGED_VARIABLES;
    vec_foreach(const PointerUse, use, &s->flow.uses)
        note_use(s, use);

    bool any = false, nested = false;
    vec_foreach(Aggregate, a, &s->aggregates) {
        a->stays = !is_worth_splitting(a);
        any |= !a->stays;
    }
    if (any)
        split_users(s);
    vec_foreach(Aggregate, a, &s->aggregates) {
        if (a->stays)
            continue;
        vec_foreach(const Element, element, &a->elements) {
            Id type = ir_pointee_of(m, element->variable);
            nested |= is_splittable_type(m, type);
        }
        ir_erase(m, a->id);
    }
    if (any) {
        ir_resolve_function(m, s->function);
        *changes |= CHANGED_VARIABLES | CHANGED_VALUES | CHANGED_USES;
    }
    return nested;
}

static Changes split_in_function(void *state, Id function)
{
    Splitter *s = state;
    Changes changes = 0;
    s->function = function;
    memset(&s->aggregates, 0, sizeof s->aggregates);
    s->elements = (SparseMap){.arena = s->scratch};
    while (split_one_level(s, &changes))
        continue;
    return changes;
}

Changes pass_split_aggregates(Pass *pass)
{
    if (!any_function(pass->m, has_aggregates))
        return 0;
    Module *m = pass->m;
    Splitter s = {.m = m,
                  .scratch = pass->scratch,
                  .memory = memory_facts(m, pass->scratch),
                  .flow = pointer_flow_make(m),
                  .relaxed = {.arena = m->arena}};
    return pass_each_function(pass, split_in_function, &s);
}
