#include "edit/pointers.h"

#include "analysis/alike.h"
#include "edit/convert.h"
#include "edit/values.h"

enum {
    LONGEST_TRACE = 32
};

bool pointers_retype_chain(Module *m, Inst *inst)
{
    Id base = inst->args[0];
    Id pointee = ir_chain_type(m, ir_pointee_of(m, base), inst->args + 1, inst->count - 1u);
    uint32_t storage = ir_storage_of(m, base);
    if (!pointee || (ir_pointee_type(m, inst->type) == pointee &&
                     as_pointer_type(ir_inst(m, inst->type))->storage == storage))
        return false;
    inst->type =
        inst->op == OpCopyObject ? ir_type_of(m, base) : ir_type_pointer(m, storage, pointee);
    return true;
}

/* The load keeps its id as the last step of the conversion, so its users need no change. */
static void convert_load(Module *m, Id id, const Inst *inst)
{
    Builder b = builder_before(m, id);
    Id loaded =
        build(&b, OpLoad, ir_pointee_of(m, as_load(inst)->pointer), inst->args, inst->count);
    Id converted = build_reinterpret(&b, inst->type, loaded);
    ir_rewrite(m, id, OpCopyObject, WORDS(converted));
}

static void convert_store(Module *m, Id id, StoreOperands *store)
{
    Builder b = builder_before(m, id);
    store->value =
        build_reinterpret(&b, ir_pointee_of(m, store->pointer), ir_resolve(m, store->value));
}

void pointers_convert_access(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    bool is_access = inst->op == OpLoad || inst->op == OpStore || inst->op == OpCopyMemory;
    Id pointee = is_access ? ir_pointee_of(m, as_access(inst)->pointer) : 0;
    if (!pointee)
        return;
    Id source = inst->op == OpCopyMemory ? ir_pointee_of(m, as_copy(inst)->source) : 0;
    if (source && source != pointee) {
        Builder b = builder_before(m, id);
        Id loaded = build_load(&b, as_copy(inst)->source);
        ir_rewrite(m, id, OpStore, WORDS(as_copy(inst)->target, loaded));
    }
    if (inst->op == OpStore) {
        convert_store(m, id, as_store(inst));
    } else if (inst->op == OpLoad && inst->type != pointee) {
        convert_load(m, id, inst);
        ir_replace(m, id, as_unary(inst)->value);
    }
}

static bool differs_in_layout(const Module *m, Id pointer, Id type)
{
    Id pointee = ir_pointee_of(m, pointer);
    return pointee != type && types_alike(m, pointee, m, type, ALIKE_BUT_FOR_LAYOUT);
}

static bool retype_use(Module *m, Id id, Inst *inst)
{
    if (op_is_access_chain(inst->op) || inst->op == OpCopyObject)
        return pointers_retype_chain(m, inst);
    if (inst->op == OpLoad && differs_in_layout(m, as_load(inst)->pointer, inst->type))
        convert_load(m, id, inst);
    else if (inst->op == OpStore &&
             differs_in_layout(m, as_store(inst)->pointer, ir_type_of(m, as_store(inst)->value)))
        convert_store(m, id, as_store(inst));
    else
        return false;
    return true;
}

bool pointers_retype(Module *m, Id function)
{
    bool changed = false;
    ir_foreach_in_function(m, function, id)
        changed |= retype_use(m, id, ir_inst(m, id));
    return changed;
}

static Id find_source(Builder *b, Id value, uint32_t storage, uint32_t depth)
{
    Module *m = b->m;
    const Inst *inst = ir_inst(m, value);
    if (inst->op == OpLoad)
        return ir_storage_of(m, as_load(inst)->pointer) == storage ? as_load(inst)->pointer : 0;
    bool is_part = inst->op == OpCompositeExtract || inst->op == OpCopyObject;
    Id base =
        is_part && depth < LONGEST_TRACE ? find_source(b, inst->args[0], storage, depth + 1) : 0;
    for (uint32_t i = 1; base && i < inst->count; i++) {
        Id index = ir_const_uint(m, inst->args[i]);
        base = build_access_chain(b, base, WORDS(index));
    }
    return base;
}

Id pointers_find_source(Builder *b, Id value, uint32_t storage)
{
    return find_source(b, value, storage, 0);
}

static bool is_choice(const Inst *inst)
{
    return inst->op == OpPhi || inst->op == OpSelect;
}

/* Whether an arg of a phi, a select or a copy is a value that it may give. */
static bool is_alternative(const Inst *inst, uint32_t index)
{
    return inst->op == OpPhi ? index % 2 == 0 : inst->op != OpSelect || index;
}

/* Lists the phis, selects and copies behind a value, and gives all other values there their
 * pointers in `twins`. Returns the type of those, or zero if they have none in common. */
static Id find_sources(Module *m, Id value, uint32_t storage, IdVec *web, IndexMap *twins)
{
    Id type = 0;
    IdVec work = {0};
    vec_push(twins->arena, &work, value);
    while (work.count) {
        Id id = vec_pop(&work);
        const Inst *inst = ir_inst(m, id);
        if (map_get(twins, id) || inst->op == OpUndef)
            continue;
        if (is_choice(inst) || inst->op == OpCopyObject) {
            map_set(twins, id, id);
            vec_push(twins->arena, web, id);
            for (uint32_t i = 0; i < inst->count; i++)
                if (is_alternative(inst, i))
                    vec_push(twins->arena, &work, inst->args[i]);
            continue;
        }
        Builder b = builder_before(m, id);
        Id pointer = pointers_find_source(&b, id, storage);
        if (!pointer || (type && type != ir_type_of(m, pointer)))
            return 0;
        type = ir_type_of(m, pointer);
        map_set(twins, id, pointer);
    }
    return type;
}

Id pointers_choose_source(Module *m, Id value, uint32_t storage)
{
    Arena *scratch = &m->context->scratch;
    ArenaMark mark = arena_mark(scratch);
    IndexMap twins = {.arena = scratch};
    IdVec web = {0};
    Id type = find_sources(m, value, storage, &web, &twins);
    for (uint32_t i = 0; type && i < web.count; i++) {
        Id twin = ir_clone(m, ir_inst(m, web.data[i]));
        ir_inst(m, twin)->type = type;
        ir_insert_before(m, web.data[i], twin);
        value_add_traits(m, twin, value_traits(m, web.data[i]) & TRAIT_NON_UNIFORM);
        map_set(&twins, web.data[i], twin);
    }
    for (uint32_t i = 0; type && i < web.count; i++) {
        const Inst *twin = ir_inst(m, map_get(&twins, web.data[i]));
        for (uint32_t k = 0; k < twin->count; k++) {
            Id pointer = map_get(&twins, twin->args[k]);
            if (is_alternative(twin, k))
                twin->args[k] = pointer ? pointer : ir_undef(m, type);
        }
    }
    Id pointer = type ? map_get(&twins, value) : 0;
    arena_release(scratch, mark);
    return pointer;
}

static bool is_negative_constant(const Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    uint64_t bits;
    return inst->op == OpConstant && ir_op(m, inst->type) == OpTypeInt &&
           as_int_type(ir_inst(m, inst->type))->is_signed && ir_const_bits(m, id, &bits) &&
           bits > low_bits(ir_scalar_width(m, inst->type)) / 2;
}

static void hide_in_chain(Module *m, Inst *chain)
{
    for (uint32_t i = 1; i < chain->count; i++) {
        uint64_t bits;
        if (is_negative_constant(m, chain->args[i]) && ir_const_bits(m, chain->args[i], &bits)) {
            uint32_t width = ir_scalar_width(m, ir_type_of(m, chain->args[i]));
            chain->args[i] = ir_const_scalar(m, ir_type_int(m, width, false), bits);
        }
    }
}

/* Returns whether it replaced the instruction. Drivers refuse even a null pointer in an access, so
 * the usual ones go altogether. */
static bool drop_undefined_access(Module *m, Id id, const Inst *inst)
{
    ir_foreach_id(inst, ref) {
        if (ir_op(m, *ref) != OpUndef || !type_is_variable_pointer(m, ir_type_of(m, *ref)))
            continue;
        bool is_accessed = ref == inst->args;
        if (is_accessed && (inst->op == OpLoad || ir_chain_base(inst))) {
            ir_replace(m, id, ir_undef(m, inst->type));
            return true;
        }
        if (is_accessed && inst->op == OpStore) {
            ir_erase(m, id);
            return false;
        }
        *ref = ir_const_null(m, ir_type_of(m, *ref));
    }
    return false;
}

static void drop_undefined_accesses(Module *m)
{
    if (!ir_has_capability(m, CapabilityVariablePointersStorageBuffer))
        return;
    ir_foreach_editable(m, function) {
        bool replaced = false;
        ir_foreach_in_function(m, function, id) {
            Inst *inst = ir_inst(m, id);
            ir_resolve_args(m, inst);
            if (!is_choice(inst) && !ir_is_debug_info(m, inst))
                replaced |= drop_undefined_access(m, id, inst);
        }
        if (replaced)
            ir_resolve_function(m, function);
    }
}

static void hide_negative_indices(Module *m)
{
    Id negative = ir_last(m, SECTION_GLOBALS);
    while (negative && !is_negative_constant(m, negative))
        negative = ir_prev(m, negative);
    if (!negative)
        return;
    ir_foreach_function(m, function)
        if (ir_is_editable(m, function))
            ir_foreach_in_function(m, function, id)
                if (op_is_access_chain(ir_op(m, id)))
                    hide_in_chain(m, ir_inst(m, id));
}

void pointers_make_valid(Module *m)
{
    hide_negative_indices(m);
    drop_undefined_accesses(m);
}
