/* Scalar replacement of aggregates: gives each element of a local struct, array or matrix a
 * variable of its own, one level a round. SSA construction can promote an aggregate whole, so this
 * is for those where that would be worse: one that is stored to more than once would drag all its
 * elements through each phi, and one with a variable index inside would not be promoted at all. */
#include "analysis/memory.h"
#include "passes/applies.h"
#include "passes/pass.h"
#include "transform/debug_info.h"
#include "transform/values.h"

enum {
    MOST_ELEMENTS = 4096,
    MOST_ELEMENTS_COPIED = 64 /* each access to the whole becomes one for each element */
};

typedef struct Aggregate {
    Id id, type;
    uint32_t count;
    bool stays;
    bool is_indexed, has_variable_index, is_copied;
    uint32_t whole_stores, element_stores;
    Id *elements; /* made on first need */
} Aggregate;

typedef struct Splitter {
    Module *m;
    Arena *scratch;
    MemoryFacts memory;
    IndexMap slots; /* from a variable to its place in `aggregates`, plus one */
    Id function;
    VEC(Aggregate) aggregates;
    IdVec users;
} Splitter;

static Aggregate *aggregate_of(const Splitter *s, Id pointer)
{
    uint32_t slot = map_get(&s->slots, pointer);
    return slot ? &s->aggregates.data[slot - 1] : NULL;
}

static void collect_aggregates(Splitter *s)
{
    Module *m = s->m;
    Id entry = ir_entry_block(m, s->function), body = ir_block_body(m, entry);
    for (Id id = ir_first(m, entry); id != body; id = ir_next(m, id)) {
        Id type = ir_pointee_of(m, id), initializer = ir_arg(m, id, 1);
        if (ir_op(m, id) != OpVariable ||
            (!ir_is_aggregate_type(m, type) && ir_op(m, type) != OpTypeMatrix))
            continue;
        uint32_t count = ir_element_count(m, type);
        if (!count || count > MOST_ELEMENTS || (initializer && !ir_is_constant(m, initializer)) ||
            memory_kind(&s->memory, id) != MEMORY_PRIVATE)
            continue;
        vec_push(
            s->scratch, &s->aggregates,
            (Aggregate){.id = id, .type = type, .count = count, .whole_stores = initializer != 0});
        map_set(&s->slots, id, s->aggregates.count);
    }
}

static void note_chain(Splitter *s, Id id, const Inst *chain)
{
    Aggregate *a = aggregate_of(s, memory_root(s->m, id));
    if (!a)
        return;
    for (uint32_t i = 1; i < chain->count; i++)
        a->has_variable_index |= !ir_is_constant(s->m, chain->args[i]);
    if (chain->args[0] != a->id)
        return;
    uint32_t index;
    a->is_indexed = true;
    a->stays |=
        chain->count < 2 || !ir_const_index(s->m, chain->args[1], &index) || index >= a->count;
    vec_push(s->scratch, &s->users, id);
}

static void note_access(Splitter *s, Id id, const Inst *access)
{
    Aggregate *a = aggregate_of(s, access->args[0]);
    if (a) {
        Id type = access->op == OpLoad ? access->type : ir_type_of(s->m, access->args[1]);
        a->stays |= type != a->type || !memory_access_is_plain(access);
        a->is_copied = true;
        a->whole_stores += access->op == OpStore;
        vec_push(s->scratch, &s->users, id);
    } else if (access->op == OpStore &&
               (a = aggregate_of(s, memory_root(s->m, access->args[0]))) != NULL) {
        a->element_stores++;
    }
    if (access->op == OpStore && (a = aggregate_of(s, access->args[1])) != NULL)
        a->stays = true;
}

static bool note_uses(Splitter *s, Id id)
{
    Module *m = s->m;
    const Inst *inst = ir_inst(m, id);
    bool split_copy = inst->op == OpCopyMemory &&
                      (aggregate_of(s, inst->args[0]) || aggregate_of(s, inst->args[1])) &&
                      value_split_copy(m, id);
    if (split_copy)
        note_access(s, inst->prev, ir_inst(m, inst->prev));

    if (inst->op == OpLoad || inst->op == OpStore) {
        note_access(s, id, inst);
    } else if (op_is_access_chain(inst->op)) {
        note_chain(s, id, inst);
    } else if (!op_is_arithmetic(inst->op)) {
        ir_foreach_id(inst, ref) {
            Aggregate *a = aggregate_of(s, *ref);
            if (a && ir_is_debug_info(m, inst))
                vec_push(s->scratch, &s->users, id);
            else if (a)
                a->stays = true;
        }
    }
    return split_copy;
}

static bool is_worth_splitting(const Aggregate *a)
{
    if (a->stays || !a->is_indexed || (a->is_copied && a->count > MOST_ELEMENTS_COPIED))
        return false;
    return a->has_variable_index || a->element_stores || a->whole_stores > 1;
}

static Id element_variable(Splitter *s, Aggregate *a, uint32_t index)
{
    Module *m = s->m;
    if (!a->elements)
        a->elements = arena_zeroed(s->scratch, Id, a->count);
    if (a->elements[index])
        return a->elements[index];

    Id variable = value_add_variable(m, s->function, ir_element_type(m, a->type, index));
    ir_inst(m, variable)->location = ir_inst(m, a->id)->location;
    Id initializer = ir_const_element(m, ir_arg(m, a->id, 1), index);
    if (initializer && ir_op(m, initializer) != OpUndef)
        ir_rewrite(m, variable, OpVariable, WORDS(StorageClassFunction, initializer));
    if (ir_has_decoration(m, a->id, DecorationRelaxedPrecision) ||
        ir_find_decoration(m, a->type, index, DecorationRelaxedPrecision))
        ir_add_decoration(m, variable, DecorationRelaxedPrecision);
    return a->elements[index] = variable;
}

static void split_chain(Splitter *s, Aggregate *a, Id id, Inst *chain)
{
    uint32_t index = 0;
    ir_const_index(s->m, chain->args[1], &index);
    Id element = element_variable(s, a, index);
    if (chain->count == 2 && chain->type == ir_type_of(s->m, element)) {
        ir_replace(s->m, id, element);
        return;
    }
    chain->args[1] = element;
    ir_rewrite(s->m, id, chain->op, chain->args + 1, chain->count - 1u);
}

/* A copy between two split variables needs no extracts: its load has become a construct. */
static Id part_of(Builder *b, Id whole, uint32_t index)
{
    const Inst *inst = ir_inst(b->m, whole);
    bool listed =
        inst->op == OpCompositeConstruct && inst->count == ir_element_count(b->m, inst->type);
    return listed ? inst->args[index] : build_extract(b, whole, index);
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
            build_store(&b, element, part_of(&b, access->args[1], i));
    }
    if (access->op == OpLoad)
        ir_rewrite(m, id, OpCompositeConstruct, parts, a->count);
    else
        ir_erase(m, id);
}

static void split_debug_info(Splitter *s, Id id, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        const Aggregate *a = aggregate_of(s, *ref);
        if (!a || a->stays)
            continue;
        for (uint32_t i = 0; debug_is_declare(s->m, inst) && i < a->count; i++)
            if (a->elements[i])
                debug_declare_element(s->m, id, a->elements[i], i);
        ir_erase(s->m, id);
        return;
    }
}

static void split_users(Splitter *s)
{
    Module *m = s->m;
    vec_foreach(Id, user, &s->users) {
        Inst *inst = ir_inst(m, *user);
        Aggregate *a = aggregate_of(s, inst->args[0]);
        if (!a || a->stays)
            continue;
        if (op_is_access_chain(inst->op))
            split_chain(s, a, *user, inst);
        else
            split_access(s, a, *user, inst);
    }
    /* Last, so that debug information makes no variable that the code would not. */
    vec_foreach(Id, user, &s->users)
        if (ir_is_debug_info(m, ir_inst(m, *user)))
            split_debug_info(s, *user, ir_inst(m, *user));
}

/* Returns whether to go round again. */
static bool split_one_level(Splitter *s, Changes *changes)
{
    Module *m = s->m;
    s->aggregates.count = s->users.count = 0;
    collect_aggregates(s);
    if (!s->aggregates.count)
        return false;
    ir_foreach(m, s->function, block)
        ir_foreach(m, block, id)
            if (note_uses(s, id))
                *changes |= CHANGED_VARIABLES;

    bool any = false, nested = false;
    vec_foreach(Aggregate, a, &s->aggregates) {
        a->stays = !is_worth_splitting(a);
        any |= !a->stays;
    }
    if (any)
        split_users(s);
    vec_foreach(Aggregate, a, &s->aggregates) {
        map_set(&s->slots, a->id, 0);
        if (a->stays)
            continue;
        for (uint32_t i = 0; i < a->count; i++) {
            Id type = ir_pointee_of(m, a->elements[i]);
            nested |= ir_is_aggregate_type(m, type) || ir_op(m, type) == OpTypeMatrix;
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
    Splitter s = *(Splitter *)state;
    Changes changes = 0;
    s.function = function;
    while (split_one_level(&s, &changes))
        continue;
    ((Splitter *)state)->slots = s.slots;
    return changes;
}

Changes pass_split_aggregates(Pass *pass)
{
    if (!any_function(pass->m, has_locals))
        return 0;
    Module *m = pass->m;
    Splitter s = {.m = m,
                  .scratch = pass->scratch,
                  .memory = memory_facts(m, pass->scratch),
                  .slots = value_map(m)};
    return pass_each_function(pass, split_in_function, &s);
}
