/* DXC types each value by its HLSL type, while a buffer is really a pointer, and an array of
 * buffers a pointer to an array. This gives results the types that their operands imply. */
#include "edit/repair_hlsl.h"

#include "analysis/layout.h"
#include "base/bounds.h"
#include "edit/builder.h"
#include "ir/order.h"

enum {
    LONGEST_LOOK_BACK = 16,
    LONGEST_LIST = 1024
};

typedef struct Mender {
    Module *m;
    IndexMap lists; /* from the type of a pointer to an array to that of an array of pointers */
    IndexMap true_types; /* from the type that a construct claims to that of what it holds */
    BitSet retyped;      /* the values whose types were changed */
    BitSet assigned_lists, lost_counters; /* variables */
    bool changed;
} Mender;

/* The first instruction in `seen` with the same words, which it joins if there is none. */
static Id first_equal(const Module *m, HashTable *seen, Id id)
{
    const Inst *inst = ir_inst(m, id);
    uint32_t hash = hash_words(inst->op, inst->args, inst->count);
    HashSlot *slot = hash_first(seen, hash);
    while (slot->value && !ir_same_words(ir_inst(m, slot->value), inst))
        slot = hash_next(seen, slot, hash);
    if (slot->value)
        return slot->value;
    hash_fill(seen, slot, hash, id);
    return id;
}

static void drop_repeated_decorations(Module *m)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    HashTable seen = hash_make(scratch, 0);
    ir_foreach_decoration(m, view)
        if (first_equal(m, &seen, view.id) != view.id)
            ir_erase(m, view.id);
    arena_release(scratch, mark);
}

static bool points_to_buffer(const Module *m, Id type)
{
    uint32_t storage = OPERAND_OR_ZERO(m, type, PointerType, storage);
    return ir_op(m, type) == OpTypePointer &&
           (storage == StorageClassUniform || storage == StorageClassStorageBuffer);
}

static void retype(Mender *r, Id id, Id type)
{
    ir_inst(r->m, id)->type = type;
    bitset_add(&r->retyped, id);
    r->changed = true;
}

/* From SPIR-V 1.4 on DXC moves buffers from Uniform to StorageBuffer, but overlooks the pointers to
 * them that arrays hold. */

static Id block_behind(const Module *m, Id pointer_type)
{
    Id type = ir_pointee_type(m, pointer_type);
    for (uint32_t steps = 0; steps < LIMIT_TYPE_NESTING && type_is_array(m, type); steps++)
        type = ir_element_type(m, type, 0);
    return type;
}

static bool move_overlooked_pointers(Module *m)
{
    IndexMap homes = {.arena = m->arena}; /* of each block's variables; Uniform if any is there */
    ir_foreach(m, SECTION_GLOBALS, id) {
        Id type = ir_type_of(m, id);
        if (ir_op(m, id) == OpVariable && points_to_buffer(m, type) &&
            map_get(&homes, block_behind(m, type)) != StorageClassUniform)
            map_set(&homes, block_behind(m, type), ir_storage_of(m, id));
    }
    bool any = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (points_to_buffer(m, id) && ir_as_pointer_type(m, id)->storage == StorageClassUniform &&
            map_get(&homes, block_behind(m, id)) == StorageClassStorageBuffer &&
            ir_has_decoration(m, block_behind(m, id), DecorationBlock)) {
            ir_as_pointer_type(m, id)->storage = StorageClassStorageBuffer;
            any = true;
        }
    }
    return any;
}

/* What holds a pointer to a buffer has no layout, so its shape is all that there is to it. */
static void merge_holders_of_buffers(Module *m)
{
    BitSet holders = bitset_make(m->arena, m->id_count);
    HashTable seen = hash_make(m->arena, 0);
    ir_foreach(m, SECTION_GLOBALS, id) {
        Inst *inst = ir_inst(m, id);
        if (!op_is_type(inst->op))
            continue;
        bool holds = points_to_buffer(m, id);
        ir_resolve_args(m, inst);
        ir_foreach_id(inst, ref)
            holds |= bitset_has(&holders, *ref);
        Id equal = holds ? first_equal(m, &seen, id) : id;
        if (equal != id)
            ir_replace(m, id, equal);
        else if (holds)
            bitset_add(&holders, id);
    }
    ir_resolve_module(m);
}

/* A static variable starts as null, even if it holds resources, which have no such value. */

static bool is_resource(const Module *m, Id type)
{
    uint32_t op = ir_op(m, type);
    return op == OpTypeImage || op == OpTypeSampler || op == OpTypeSampledImage ||
           op == OpTypeAccelerationStructureKHR || points_to_buffer(m, type);
}

/* Recurses no deeper than LIMIT_TYPE_NESTING. `zeros` maps each holder to itself at first. */
static Id zero_around_resources(Module *m, IndexMap *zeros, Id type, uint32_t depth)
{
    if (map_get(zeros, type) != type)
        return map_get(zeros, type) ? map_get(zeros, type) : ir_const_null(m, type);
    uint32_t count = ir_element_count(m, type);
    if (!count || depth == LIMIT_TYPE_NESTING)
        return ir_undef(m, type);
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = zero_around_resources(m, zeros, ir_element_type(m, type, i), depth + 1);
    map_set(zeros, type, ir_const_composite(m, type, parts, count));
    return map_get(zeros, type);
}

static bool leave_resources_undefined(Module *m)
{
    IndexMap zeros = {.arena = m->arena};
    bool any = false;
    ir_foreach_safe(m, SECTION_GLOBALS, id) {
        const Inst *inst = ir_inst(m, id);
        bool holds = is_resource(m, id);
        if (inst->op == OpTypeStruct ||
            (inst->op == OpTypeArray && ir_element_count(m, id) <= LONGEST_LIST))
            ir_foreach_id(inst, part)
                holds |= map_get(&zeros, *part) != 0;
        if (holds)
            map_set(&zeros, id, id);
        if (inst->op == OpConstantNull && map_get(&zeros, inst->type)) {
            ir_replace(m, id, zero_around_resources(m, &zeros, inst->type, 0));
            any = true;
        }
    }
    if (any) {
        ir_resolve_module(m);
        ir_order_globals(m);
    }
    return any;
}

/* Counters. Only their names tell which buffer they belong to. */

static bool is_counter_of(const Module *m, Id counter, Id buffer)
{
    static const char prefix[] = "counter.var.";
    const char *name = ir_name(m, counter, IR_NO_MEMBER), *owner = ir_name(m, buffer, IR_NO_MEMBER);
    if (!name || !owner || !starts_with(name, prefix) || !starts_with(name + strlen(prefix), owner))
        return false;
    char next = name[strlen(prefix) + strlen(owner)];
    return !next || next == '.'; /* a member's number may follow */
}

/* `b = buffers[i]` assigns all of the array's counters to the one of `b`. */
static Id counter_of_element(Module *m, Id store, Id counters, Id type)
{
    Id id = store;
    for (uint32_t steps = 0; id && steps < LONGEST_LOOK_BACK; steps++, id = ir_prev(m, id)) {
        const Inst *chain = ir_inst(m, id);
        if (op_is_access_chain(chain->op) && ir_index_count(chain) == 1 &&
            is_counter_of(m, counters, as_chain(chain)->base)) {
            Builder b = builder_before(m, store);
            Id counter =
                build(&b, OpAccessChain, type, WORDS(counters, as_chain(chain)->indices[0]));
            if (ir_has_decoration(m, id, DecorationNonUniform))
                ir_add_decoration(m, counter, DecorationNonUniform);
            return counter;
        }
    }
    return ir_undef(m, type);
}

/* Local arrays of buffers. `list[i] = buffer` stores a pointer where the buffer itself would be. */

static bool assigns_element(const Module *m, const Inst *inst)
{
    if (inst->op != OpStore)
        return false;
    const Inst *target = ir_inst(m, as_store(inst)->pointer);
    return op_is_access_chain(target->op) && ir_index_count(target) == 1 &&
           points_to_buffer(m, target->type) &&
           target->type == ir_type_of(m, as_store(inst)->value) &&
           ir_op(m, as_chain(target)->base) == OpLoad;
}

/* DXC keeps one counter for the whole list. Using that is to be an error, not a wrong count. */
static void lose_counter(Mender *r, Id list)
{
    const Module *m = r->m;
    for (uint32_t steps = 0; steps < LONGEST_LOOK_BACK && ir_chain_base(ir_inst(m, list)); steps++)
        list = ir_chain_base(ir_inst(m, list));
    if (!bitset_add(&r->assigned_lists, list))
        return;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_storage_of(m, id) == StorageClassPrivate && is_counter_of(m, id, list))
            bitset_add(&r->lost_counters, id);
}

static bool find_lists(Mender *r, Id function)
{
    Module *m = r->m;
    bool any = false;
    ir_foreach_in_function(m, function, id) {
        if (!assigns_element(m, ir_inst(m, id)))
            continue;
        Id element = ir_as_store(m, id)->pointer, load = ir_as_chain(m, element)->base;
        uint32_t length = ir_element_count(m, ir_pointee_of(m, load));
        if (!length || length > LONGEST_LIST)
            continue;
        map_set(&r->lists, ir_type_of(m, load), ir_type_array(m, ir_type_of(m, element), length));
        lose_counter(r, ir_as_load(m, load)->pointer);
        any = true;
    }
    return any;
}

static void make_types_hold_lists(Mender *r)
{
    Module *m = r->m;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (op_is_type(ir_op(m, id)))
            ir_foreach_id(ir_inst(m, id), ref)
                if (map_get(&r->lists, *ref))
                    *ref = map_get(&r->lists, *ref);
    ir_foreach_function(m, function)
        if (map_get(&r->lists, ir_type_of(m, function)))
            retype(r, function, map_get(&r->lists, ir_type_of(m, function)));
    ir_resolve_module(m); /* which forgets the types that were interned */
    r->changed = true;
}

static bool is_loaded_list(const Mender *r, Id value)
{
    return ir_op(r->m, value) == OpLoad && bitset_has(&r->retyped, value) &&
           ir_op(r->m, ir_type_of(r->m, value)) == OpTypeArray;
}

/* The chain becomes one from the pointer that the list holds. */
static void index_list(Mender *r, Id id, Inst *chain)
{
    Module *m = r->m;
    Builder b = builder_before(m, id);
    Id *element = as_chain(chain)->indices;
    Id slot = build_access_chain(&b, ir_as_load(m, as_chain(chain)->base)->pointer, element, 1);
    *element = build_load(&b, slot);
    ir_rewrite(m, id, chain->op, element, chain->count - 1u);
}

static Id list_elements(Builder *b, Id type, Id array)
{
    Module *m = b->m;
    uint32_t count = ir_element_count(m, type);
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++) {
        Id index = ir_const_uint(m, i);
        parts[i] = build(b, OpAccessChain, ir_element_type(m, type, 0), WORDS(array, index));
    }
    return build(b, OpCompositeConstruct, type, parts, count);
}

static void pass_lists(Mender *r, Id id, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        Id list = map_get(&r->lists, ir_type_of(r->m, *ref));
        Builder b = builder_before(r->m, id);
        if (list)
            *ref = list_elements(&b, list, *ref);
    }
}

/* Instructions */

static void mend_store(Mender *r, Id id, StoreOperands *store)
{
    Module *m = r->m;
    Id wanted = ir_pointee_of(m, store->pointer), given = ir_type_of(m, store->value);
    if (!points_to_buffer(m, given))
        return;
    const Inst *target = ir_inst(m, store->pointer);
    Id before[] = {store->pointer, store->value};
    if (op_is_access_chain(target->op) && !ir_index_count(target) && target->type == given &&
        ir_op(m, as_chain(target)->base) == OpLoad)
        store->pointer = ir_as_load(m, as_chain(target)->base)->pointer; /* see index_list */
    else if (!points_to_buffer(m, wanted))
        return;
    else if (bitset_has(&r->lost_counters, store->pointer))
        store->value = ir_undef(m, wanted);
    else if (ir_element_type(m, ir_pointee_type(m, given), 0) == ir_pointee_type(m, wanted))
        store->value = counter_of_element(m, id, store->value, wanted);
    r->changed |= before[0] != store->pointer || before[1] != store->value;
}

static bool differs_in_sign(const Module *m, Id a, Id b)
{
    return a != b && ir_op(m, ir_scalar_type(m, a)) == OpTypeInt &&
           ir_op(m, ir_scalar_type(m, b)) == OpTypeInt &&
           ir_scalar_width(m, a) == ir_scalar_width(m, b) &&
           ir_lane_count(m, a) == ir_lane_count(m, b);
}

/* An initializer list claims to hold buffers, and sign() of an unsigned matrix unsigned rows. */
static void mend_construct(Mender *r, Id id, const Inst *inst)
{
    Module *m = r->m;
    if (!ir_is_aggregate_type(m, inst->type) || !ir_lists_parts(m, inst))
        return;
    bool holds_other = false;
    for (uint32_t i = 0; i < inst->count; i++) {
        Id claimed = ir_element_type(m, inst->type, i), given = ir_type_of(m, inst->args[i]);
        holds_other |=
            claimed != given &&
            (points_to_buffer(m, given) || bitset_has(&r->retyped, inst->args[i]) ||
             (ir_op(m, inst->type) == OpTypeArray && differs_in_sign(m, claimed, given)));
    }
    if (!holds_other)
        return;
    Id type = map_get(&r->true_types, inst->type);
    if (ir_op(m, inst->type) == OpTypeArray) {
        type = ir_type_array(m, ir_type_of(m, inst->args[0]), inst->count);
    } else if (!type) {
        type = ir_add(m, SECTION_GLOBALS, OpTypeStruct, 0, inst->args, inst->count);
        ir_foreach_id(ir_inst(m, type), member)
            *member = ir_type_of(m, *member);
        map_set(&r->true_types, inst->type, type);
    }
    retype(r, id, type);
}

static void mend_extract(Mender *r, Id id, const Inst *inst)
{
    Id type = ir_type_of(r->m, as_extract(inst)->composite);
    ir_foreach_index(inst, index)
        type = ir_element_type(r->m, type, *index);
    if (type && type != inst->type)
        retype(r, id, type);
}

static void mend_chain(Mender *r, Id id, Inst *chain)
{
    Module *m = r->m;
    Id base = as_chain(chain)->base;
    if (ir_index_count(chain) && is_loaded_list(r, base))
        index_list(r, id, chain);
    /* An element of an array of images with a format is typed without that. */
    Id element =
        ir_index_count(chain) == 1 && ir_op(m, ir_pointee_type(m, chain->type)) == OpTypeImage
            ? ir_element_type(m, ir_pointee_of(m, base), 0)
            : 0;
    if (ir_op(m, element) == OpTypeImage && element != ir_pointee_type(m, chain->type) &&
        ir_op(m, ir_pointee_of(m, base)) != OpTypeStruct)
        retype(r, id, ir_type_pointer(m, ir_storage_of(m, base), element));
}

static void mend_instruction(Mender *r, Id id, Inst *inst)
{
    Module *m = r->m;
    if (!op_is_access_chain(inst->op) && map_get(&r->lists, inst->type))
        retype(r, id, map_get(&r->lists, inst->type));
    if (r->lists.size &&
        (inst->op == OpStore || inst->op == OpCompositeConstruct || inst->op == OpReturnValue))
        pass_lists(r, id, inst);

    if (inst->op == OpLoad && points_to_buffer(m, inst->type)) {
        Id held = ir_pointee_of(m, as_load(inst)->pointer);
        if (held != inst->type && points_to_buffer(m, held))
            retype(r, id, held);
    } else if (inst->op == OpStore) {
        mend_store(r, id, as_store(inst));
    } else if (inst->op == OpCompositeConstruct) {
        mend_construct(r, id, inst);
    } else if (inst->op == OpCompositeExtract && bitset_has(&r->retyped, inst->args[0])) {
        mend_extract(r, id, inst);
    } else if (op_is_access_chain(inst->op)) {
        mend_chain(r, id, inst);
    }
}

void repair_hlsl(Module *m)
{
    if (m->first_unknown || !ir_is_structured(m))
        return;
    drop_repeated_decorations(m);
    const IndexMap empty = {.arena = m->arena};
    Mender r = {m, empty, empty, {empty}, {empty}, {empty}, false};
    r.changed = m->version >= VERSION(1, 4) && move_overlooked_pointers(m);
    if (r.changed)
        merge_holders_of_buffers(m);
    bool has_lists = false;
    ir_foreach_function(m, function)
        has_lists |= find_lists(&r, function);
    if (has_lists)
        make_types_hold_lists(&r);
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            mend_instruction(&r, id, ir_inst(m, id));
    if (has_lists)
        ir_order_globals(m);
    if (!ir_has_capability(m, CapabilityVariablePointersStorageBuffer))
        r.changed |= leave_resources_undefined(m);
    m->pristine &= !r.changed;
}
