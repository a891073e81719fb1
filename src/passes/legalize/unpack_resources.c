/* Takes resources out of the structs and arrays that splitting and promotion have left: those that
 * are indexed at run time, or meet in a phi. What remains are phis and selects of single resources.
 *
 *     list[i] = t;        list0 = i == 0 ? t : list0;  list1 = i == 1 ? t : list1;
 *     use(list[j]);       use(j == 0 ? list0 : list1);
 *
 * The numbers in such a variable stay there, and are indexed as before. A variable that only ever
 * holds whole copies of arrays of resources, or of constant buffers, points at them instead. */
#include "analysis/convergence.h"
#include "base/bounds.h"
#include "edit/convert.h"
#include "edit/fold/fold.h"
#include "edit/pointers.h"
#include "edit/promote.h"
#include "edit/prune.h"
#include "passes/legalize/holders.h"
#include "passes/pass.h"

enum {
    MOST_ROUNDS = 16 /* each follows a copy into one more variable */
};

/* The indices from a variable to a pointer. */
typedef struct Path {
    Id variable;
    Id indices[LIMIT_TYPE_NESTING + 2];
    uint32_t count, traits;
} Path;

typedef struct Unpacker {
    Module *m;
    Arena *scratch;
    IndexMap held;
    IndexMap data_types; /* from a holder to the same type without its resources */
    PointerFlow flow;
    Id function;
    Path path; /* of the access in hand */
    bool changed;
} Unpacker;

static uint32_t held_by(const Unpacker *u, Id type)
{
    return map_get(&u->held, type);
}

static bool is_holder(const Unpacker *u, Id type)
{
    return ir_is_aggregate_type(u->m, type) && held_by(u, type);
}

/* Recurses once for each chain from a variable, which pointer_root has bounded. */
static void trace_path(const Module *m, Id pointer, Path *path)
{
    const Inst *chain = ir_inst(m, pointer);
    if (chain->op == OpVariable) {
        path->variable = pointer;
        path->count = path->traits = 0;
        return;
    }
    trace_path(m, as_chain(chain)->base, path);
    path->traits |= value_traits(m, pointer) & TRAIT_NON_UNIFORM;
    ir_foreach_index(chain, index)
        path->indices[path->count++] = *index;
}

static void erase_pointers_and_descriptions(Unpacker *u, const PointerUse *use)
{
    if (use->fate & (POINTER_DERIVED | POINTER_DESCRIBED) && !ir_is_erased(u->m, use->user))
        ir_erase(u->m, use->user);
}

static bool trace_locals(Unpacker *u, bool (*is_wanted)(const Unpacker *, Id type))
{
    Module *m = u->m;
    pointer_flow_begin(&u->flow, u->scratch);
    ir_foreach_local(m, u->function, id)
        if (is_wanted(u, ir_pointee_of(m, id)) && !ir_initializer(m, id))
            pointer_flow_add_root(&u->flow, id);
    if (!u->flow.roots.count)
        return false;
    pointer_flow_trace(&u->flow, u->function, NULL);
    pointer_flow_end(&u->flow);
    u->changed |= value_split_copies(m, &u->flow);
    return true;
}

/* An atomic gets its image from a variable of its own, so that it does not pin the holder. */
static void detach_texel_pointer(Unpacker *u, Id id)
{
    Module *m = u->m;
    Id *image = &ir_as_texel(m, id)->image;
    if (!is_holder(u, ir_pointee_of(m, pointer_root(m, *image))) ||
        (ir_storage_of(m, *image) != StorageClassFunction &&
         type_is_resource(m, ir_type_of(m, pointer_root(m, *image)))))
        return;
    Builder b = builder_before(m, id);
    Id copy = ir_add_local(m, u->function, ir_pointee_of(m, *image));
    build_store(&b, copy, build_load(&b, *image));
    *image = copy;
    u->changed = true;
}

/* Copies that become pointers */

static bool may_be_a_copy(const Unpacker *u, Id type)
{
    const Module *m = u->m;
    return ir_op(m, type) == OpTypeArray ? type_is_handle(m, innermost_element(m, type))
                                         : ir_has_decoration(m, type, DecorationBlock);
}

/* The chain to element `index` of an array of handles that `part` was loaded by, or NULL. */
static const Inst *chain_to_element(const Module *m, Id part, uint32_t index)
{
    if (!ir_loads_handle(m, ir_inst(m, part)))
        return NULL;
    const Inst *chain = ir_inst(m, ir_as_load(m, part)->pointer);
    uint32_t last;
    bool fits = op_is_access_chain(chain->op) && ir_index_count(chain) &&
                ir_const_index(m, chain->args[chain->count - 1], &last) && last == index;
    return fits ? chain : NULL;
}

/* DXC copies an array element by element. This makes that one load. */
static void load_as_a_whole(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id), *first = chain_to_element(m, inst->args[0], 0);
    if (!first)
        return;
    for (uint32_t i = 1; i < inst->count; i++) {
        const Inst *chain = chain_to_element(m, inst->args[i], i);
        if (!chain || chain->count != first->count ||
            memcmp(chain->args, first->args, (first->count - 1u) * sizeof *first->args) != 0)
            return;
    }
    const ChainOperands *row = as_chain(first);
    uint32_t depth = ir_index_count(first) - 1;
    Id type = ir_chain_type(m, ir_pointee_of(m, row->base), row->indices, depth);
    if (type != inst->type && !types_differ_in_format(m, type, inst->type))
        return;
    Builder b = builder_before(m, id);
    b.traits = value_traits(m, ir_as_load(m, inst->args[0])->pointer) & TRAIT_NON_UNIFORM;
    Id pointer = depth ? build_access_chain(&b, row->base, row->indices, depth) : row->base;
    ir_rewrite(m, id, OpLoad, WORDS(pointer));
}

/* Where a stored value can be read from later, or zero. */
static Id source_of_copy(Unpacker *u, const Cfg *cfg, const PointerUse *use)
{
    Module *m = u->m;
    if (use->pointer != u->flow.roots.data[use->root].id)
        return 0;
    Id value = ir_as_store(m, use->user)->value;
    if (ir_op(m, ir_type_of(m, value)) == OpTypeArray)
        return pointers_choose_source(m, value, StorageClassUniformConstant);
    Id source = pointers_choose_source(m, value, StorageClassUniform);
    /* An index may be uniform only among those that made the copy together. */
    bool regroups = op_is_access_chain(ir_op(m, source)) &&
                    convergence_needs_uniform_index(m, source) &&
                    !convergence_carries(cfg, cfg_block_of(cfg, source), CFG_ENTRY);
    return regroups ? 0 : source;
}

static void read_through_pointer(Unpacker *u, Id load)
{
    Module *m = u->m;
    Builder b = builder_before(m, load);
    trace_path(m, ir_as_load(m, load)->pointer, &u->path);
    Id source = build_load(&b, u->path.variable);
    b.traits = u->path.traits;
    ir_as_load(m, load)->pointer =
        u->path.count ? build_access_chain(&b, source, u->path.indices, u->path.count) : source;
}

static bool point_at_originals(Unpacker *u)
{
    Module *m = u->m;
    if (!trace_locals(u, may_be_a_copy))
        return false;
    ir_foreach_in_function(m, u->function, id)
        if (ir_lists_parts(m, ir_inst(m, id)) && ir_op(m, ir_type_of(m, id)) == OpTypeArray &&
            may_be_a_copy(u, ir_type_of(m, id)))
            load_as_a_whole(m, id);
    Cfg cfg = cfg_of(m, u->function);
    PointerRoot *roots = u->flow.roots.data;
    Id *sources = arena_zeroed(u->scratch, Id, u->flow.uses.count);
    Id *types = arena_zeroed(u->scratch, Id, u->flow.roots.count); /* of each root's sources */
    for (uint32_t i = 0; i < u->flow.uses.count; i++) {
        const PointerUse *use = &u->flow.uses.data[i];
        if (!(use->fate & POINTER_WRITTEN) || roots[use->root].fate & POINTER_ESCAPES)
            continue;
        sources[i] = source_of_copy(u, &cfg, use);
        if (!sources[i] || (types[use->root] && types[use->root] != ir_type_of(m, sources[i])))
            roots[use->root].fate |= POINTER_ESCAPES;
        types[use->root] = ir_type_of(m, sources[i]);
    }

    bool any = false;
    for (uint32_t i = 0; i < u->flow.roots.count; i++) {
        types[i] = roots[i].fate & POINTER_ESCAPES ? 0 : types[i];
        if (types[i])
            ir_inst(m, roots[i].id)->type = ir_type_pointer(m, StorageClassFunction, types[i]);
        any |= types[i] != 0;
    }
    for (uint32_t i = 0; i < u->flow.uses.count; i++) {
        const PointerUse *use = &u->flow.uses.data[i];
        if (types[use->root] && use->fate & POINTER_WRITTEN)
            ir_as_store(m, use->user)->value = sources[i];
        else if (types[use->root] && use->fate & POINTER_READ)
            read_through_pointer(u, use->user);
    }
    vec_foreach(const PointerUse, use, &u->flow.uses)
        if (types[use->root])
            erase_pointers_and_descriptions(u, use);
    return any;
}

/* Values. Each becomes a construct of its parts, so that extracts fold. These recurse no deeper
 * than LIMIT_TYPE_NESTING. */

static void unpack_value(Unpacker *u, Id id);

static Id phi_of_parts(Unpacker *u, Id phi, uint32_t index)
{
    Module *m = u->m;
    Id part = ir_clone(m, ir_inst(m, phi));
    ir_inst(m, part)->type = ir_element_type(m, ir_type_of(m, phi), index);
    ir_insert_before(m, phi, part);
    ir_foreach_entry(ir_inst(m, part), entry) {
        Builder b = builder_before(m, ir_block_exit(m, entry->from));
        entry->value = build_extract(&b, entry->value, index);
    }
    return part;
}

static Id part_after_insert(Builder *b, const Inst *inst, uint32_t index)
{
    const InsertOperands *insert = as_insert(inst);
    if (insert->indices[0] == index && ir_index_count(inst) == 1)
        return insert->part;
    Id old = build_extract(b, insert->composite, index);
    if (insert->indices[0] != index)
        return old;
    WordVec args = {0};
    words_append(b->m->arena, &args, WORDS(insert->part, old));
    words_append(b->m->arena, &args, insert->indices + 1, ir_index_count(inst) - 1);
    return build(b, OpCompositeInsert, ir_type_of(b->m, old), args.data, args.count);
}

static Id build_part(Unpacker *u, Id id, uint32_t index)
{
    Module *m = u->m;
    const Inst *inst = ir_inst(m, id);
    Builder b = builder_before(m, id);
    switch (inst->op) {
    case OpPhi: return phi_of_parts(u, id, index);
    case OpCompositeInsert: return part_after_insert(&b, inst, index);
    case OpSelect: {
        Id if_true = build_extract(&b, as_select(inst)->if_true, index);
        Id if_false = build_extract(&b, as_select(inst)->if_false, index);
        return build_select(&b, as_select(inst)->condition, if_true, if_false);
    }
    default:
        return build_reinterpret(&b, ir_element_type(m, inst->type, index),
                                 build_extract(&b, as_unary(inst)->value, index));
    }
}

static void unpack_value(Unpacker *u, Id id)
{
    Module *m = u->m;
    const Inst *inst = ir_inst(m, id);
    bool is_mixed = inst->op == OpPhi || inst->op == OpSelect || inst->op == OpCopyLogical ||
                    inst->op == OpCopyObject ||
                    (inst->op == OpCompositeInsert && ir_index_count(inst));
    if (!is_mixed || !is_holder(u, inst->type) || held_by(u, inst->type) > MOST_HELD)
        return;
    uint32_t count = ir_element_count(m, inst->type);
    Id *parts = arena_array(u->scratch, Id, count), oldest = m->id_count;
    for (uint32_t i = 0; i < count; i++)
        parts[i] = build_part(u, id, i);
    if (inst->op == OpPhi)
        ir_insert_before(m, ir_block_body(m, inst->parent), id);
    ir_rewrite(m, id, OpCompositeConstruct, parts, count);
    for (uint32_t i = 0; i < count; i++)
        if (parts[i] >= oldest)
            unpack_value(u, parts[i]);
    u->changed = true;
}

/* Variables. These walk the type from the variable down, along `u->path` and then on through all
 * that it holds. `level` counts the steps, and `first` the resources before `type`. */

static Id data_type(Unpacker *u, Id type)
{
    Module *m = u->m;
    if (!held_by(u, type))
        return type;
    if (!is_holder(u, type))
        return ir_type_bool(m); /* so that members keep their numbers */
    if (!map_get(&u->data_types, type)) {
        Id data = ir_clone(m, ir_inst(m, type));
        const Inst *inst = ir_inst(m, data);
        for (uint32_t i = 0; i < (inst->op == OpTypeStruct ? inst->count : 1u); i++)
            inst->args[i] = data_type(u, inst->args[i]);
        ir_append(m, SECTION_GLOBALS, data);
        map_set(&u->data_types, type, data);
    }
    return map_get(&u->data_types, type);
}

static uint32_t held_before(const Unpacker *u, Id type, uint32_t index)
{
    if (ir_op(u->m, type) == OpTypeArray)
        return index * held_by(u, ir_element_type(u->m, type, 0));
    uint32_t count = 0;
    while (index--)
        count += held_by(u, ir_element_type(u->m, type, index));
    return count;
}

typedef struct Reach {
    Builder at;
    Id type;      /* of the variable, as it was */
    Id *slots;    /* NULL for a global */
    Id condition; /* under which a store reaches the resource; zero for always */
    Id chosen[LIMIT_TYPE_NESTING + 2]; /* the path, with constants for what is decided */
} Reach;

static Id resource_pointer(Unpacker *u, Reach *r, Id type, uint32_t first)
{
    if (!r->slots)
        return build_access_chain(&r->at, u->path.variable, r->chosen, u->path.count);
    if (!r->slots[first])
        r->slots[first] = ir_add_local(u->m, u->function, type);
    return r->slots[first];
}

static Id load_resource(Unpacker *u, Reach *r, Id type, uint32_t level, uint32_t first)
{
    Module *m = u->m;
    if (level == u->path.count)
        return build_load(&r->at, resource_pointer(u, r, type, first));
    Id index = r->chosen[level] = u->path.indices[level], result = 0;
    if (!r->slots && type_is_array(m, type) && !is_array_of_structs(m, type))
        return load_resource(u, r, ir_element_type(m, type, 0), level + 1, 0);
    uint32_t low = 0, end = ir_element_count(m, type);
    if (ir_const_index(m, index, &low)) {
        low = MIN(low, end - 1);
        end = low + 1;
    }
    for (uint32_t i = end; i-- > low;) {
        r->chosen[level] = ir_const_uint(m, i);
        Id element = load_resource(u, r, ir_element_type(m, type, i), level + 1,
                                   first + held_before(u, type, i));
        result = !result ? element
                         : build_select(&r->at, build_compare_with(&r->at, OpIEqual, index, i),
                                        element, result);
    }
    return result;
}

static void store_resource(Unpacker *u, Reach *r, Id type, uint32_t level, uint32_t first, Id value)
{
    Module *m = u->m;
    Id outer = r->condition;
    if (level == u->path.count) {
        Id slot = resource_pointer(u, r, type, first);
        build_store(&r->at, slot,
                    outer ? build_select(&r->at, outer, value, build_load(&r->at, slot)) : value);
        return;
    }
    Id index = u->path.indices[level];
    uint32_t only, count = ir_element_count(m, type);
    bool is_constant = ir_const_index(m, index, &only);
    for (uint32_t i = is_constant ? only : 0; i < count && (!is_constant || i == only); i++) {
        if (!is_constant) {
            Id here = build_compare_with(&r->at, OpIEqual, index, i);
            r->condition = outer ? build_binary(&r->at, OpLogicalAnd, outer, here) : here;
        }
        store_resource(u, r, ir_element_type(m, type, i), level + 1,
                       first + held_before(u, type, i), value);
    }
    r->condition = outer;
}

/* Loads or, if there is a `value`, stores the `type` that the path leads to. */
static Id access_parts(Unpacker *u, Reach *r, Id type, Id value)
{
    Module *m = u->m;
    Path *path = &u->path;
    if (!held_by(u, type)) {
        Id pointer = build_access_chain(&r->at, path->variable, path->indices, path->count);
        return value ? build_store(&r->at, pointer, value) : build_load(&r->at, pointer);
    }
    if (!is_holder(u, type) && value)
        return store_resource(u, r, r->type, 0, 0, value), 0;
    if (!is_holder(u, type))
        return load_resource(u, r, r->type, 0, 0);
    uint32_t count = ir_element_count(m, type);
    Id *parts = arena_array(u->scratch, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        path->indices[path->count++] = ir_const_uint(m, i);
        parts[i] = access_parts(u, r, ir_element_type(m, type, i),
                                value ? build_extract(&r->at, value, i) : 0);
        path->count--;
    }
    return value ? 0 : build(&r->at, OpCompositeConstruct, type, parts, count);
}

static void unpack_access(Unpacker *u, Id id, Id variable_type, Id *slots)
{
    Module *m = u->m;
    const Inst *inst = ir_inst(m, id);
    Reach r = {.at = builder_before(m, id), .type = variable_type, .slots = slots};
    trace_path(m, as_access(inst)->pointer, &u->path);
    r.at.traits = slots ? 0 : u->path.traits;
    Id type = ir_chain_type(m, variable_type, u->path.indices, u->path.count);
    if (inst->op == OpLoad) {
        Id value = access_parts(u, &r, type, 0);
        ir_rewrite(m, id, OpCopyObject, WORDS(value));
    } else {
        access_parts(u, &r, type, as_store(inst)->value);
        ir_erase(m, id);
    }
    u->changed = true;
}

static bool is_small_holder(const Unpacker *u, Id type)
{
    return is_holder(u, type) && held_by(u, type) <= MOST_HELD;
}

static void unpack_locals(Unpacker *u)
{
    Module *m = u->m;
    if (!trace_locals(u, is_small_holder))
        return;
    uint32_t count = u->flow.roots.count;
    Id *types = arena_array(u->scratch, Id, count); /* zero for a variable that stays */
    Id **slots = arena_array(u->scratch, Id *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = ir_pointee_of(m, u->flow.roots.data[i].id);
    VEC(PointerUse) uses = {0}; /* of pointers to what has resources */
    vec_foreach(const PointerUse, use, &u->flow.uses) {
        bool holds =
            held_by(u, ir_pointee_of(m, use->fate & POINTER_DERIVED ? use->user : use->pointer));
        if (use->fate & POINTER_STRAYS || (holds && use->fate & POINTER_ESCAPES))
            types[use->root] = 0;
        else if (holds)
            vec_push(u->scratch, &uses, *use);
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!types[i])
            continue;
        slots[i] = arena_zeroed(u->scratch, Id, held_by(u, types[i]));
        ir_inst(m, u->flow.roots.data[i].id)->type =
            ir_type_pointer(m, StorageClassFunction, data_type(u, types[i]));
        u->changed = true;
    }
    vec_foreach(const PointerUse, use, &uses) {
        if (types[use->root] && use->fate & (POINTER_READ | POINTER_WRITTEN))
            unpack_access(u, use->user, types[use->root], slots[use->root]);
        else if (types[use->root] && use->fate & POINTER_DESCRIBED && !ir_is_erased(m, use->user))
            ir_erase(m, use->user);
    }
    pointers_retype(m, u->function);
}

/* Globals */

static bool picks_from_structs(const Unpacker *u, Id pointer)
{
    const Module *m = u->m;
    Id root = pointer_root(m, pointer);
    if (ir_op(m, root) != OpVariable || ir_storage_of(m, root) != StorageClassUniformConstant ||
        !is_small_holder(u, ir_pointee_of(m, root)))
        return false;
    for (; op_is_access_chain(ir_op(m, pointer)); pointer = ir_as_chain(m, pointer)->base) {
        Id type = ir_pointee_of(m, ir_as_chain(m, pointer)->base);
        ir_foreach_index(ir_inst(m, pointer), index) {
            if (is_array_of_structs(m, type) && !ir_is_constant(m, *index))
                return true;
            type = ir_indexed_type(m, type, *index);
        }
    }
    return false;
}

/* The chains go too, since not even an unused one can be split. */
static void unpack_globals(Unpacker *u)
{
    Module *m = u->m;
    IdVec chains = {0};
    BitSet kept = {{.arena = u->scratch}};
    ir_foreach_in_function(m, u->function, id) {
        const Inst *inst = ir_inst(m, id);
        if (op_is_access_chain(inst->op) && picks_from_structs(u, id))
            vec_push(u->scratch, &chains, id);
        else if (inst->op == OpLoad && picks_from_structs(u, as_load(inst)->pointer))
            unpack_access(u, id, ir_pointee_of(m, pointer_root(m, as_load(inst)->pointer)), NULL);
        else
            ir_foreach_id(inst, ref)
                if (picks_from_structs(u, *ref))
                    bitset_add(&kept, pointer_root(m, *ref));
    }
    while (chains.count) {
        Id chain = vec_pop(&chains);
        if (!bitset_has(&kept, pointer_root(m, chain)))
            ir_erase(m, chain);
    }
}

/* Drivers take a resource that is loaded alone, not one that is extracted from its array. */
static void load_extracted_resource(Unpacker *u, Id id)
{
    Module *m = u->m;
    Builder b = builder_before(m, id);
    Id whole = ir_as_extract(m, id)->composite;
    Id pointer = pointers_find_source(&b, id, StorageClassUniformConstant);
    if (!pointer)
        return;
    ir_rewrite(m, id, OpLoad, WORDS(pointer));
    value_add_traits(m, id, value_traits(m, whole) & TRAIT_NON_UNIFORM);
    u->changed = true;
}

static bool has_holders(const Unpacker *u)
{
    const Module *m = u->m;
    ir_foreach_local(m, u->function, id)
        if (is_holder(u, ir_pointee_of(m, id)))
            return true;
    ir_foreach_in_function(m, u->function, id) {
        const Inst *inst = ir_inst(m, id);
        if (is_holder(u, inst->type) || (op_is_access_chain(inst->op) && picks_from_structs(u, id)))
            return true;
    }
    return false;
}

static Changes unpack_function(void *state, Id function)
{
    Unpacker *u = state;
    Module *m = u->m;
    u->function = function;
    u->changed = pointers_retype(m, function);
    bool any_holder = has_holders(u);
    if (any_holder) {
        pruned_cfg(m, function, &u->changed);
        ir_foreach_in_function(m, function, id)
            if (ir_op(m, id) == OpImageTexelPointer)
                detach_texel_pointer(u, id);
        unpack_globals(u);
    }
    for (uint32_t round = 0; round < MOST_ROUNDS && point_at_originals(u); round++) {
        Promoter promoter = promoter_make(m);
        promoter.any_type = promoter.spare_aggregates = u->changed = true;
        promote_variables(&promoter, function, u->scratch);
        fold_function(m, function);
    }
    if (any_holder) {
        unpack_locals(u);
        IdVec values = {0};
        ir_foreach_in_function(m, function, id)
            if (is_holder(u, ir_type_of(m, id)))
                vec_push(u->scratch, &values, id);
        vec_foreach(const Id, id, &values)
            unpack_value(u, *id);
        fold_function(m, function);
        ir_foreach_in_function(m, function, id)
            if (ir_op(m, id) == OpCompositeExtract && type_is_handle(m, ir_type_of(m, id)))
                load_extracted_resource(u, id);
    }
    return u->changed || any_holder ? CHANGED_ALL : 0;
}

Changes pass_unpack_resources(Pass *pass)
{
    Module *m = pass->m;
    if (!ir_is_structured(m))
        return 0;
    Unpacker u = {.m = m,
                  .scratch = pass->scratch,
                  .held = count_held_resources(m, pass->scratch),
                  .data_types = {.arena = m->arena},
                  .flow = pointer_flow_make(m)};
    return pass_each_function(pass, unpack_function, &u);
}
