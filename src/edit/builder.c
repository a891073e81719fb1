#include "edit/builder.h"

#include "edit/fold/fold.h"
#include "edit/numbering.h"

enum {
    USUAL_VALUES = 60,
    LONGEST_LOOK_BACK = 64 /* from a cursor in the middle of a block, for an equal value */
};

struct Folding {
    Folder folder;
    HashTable values;
};

static Folding *create_folding(Folder folder)
{
    Folding *folding = arena_array(folder.m->arena, Folding, 1);
    *folding = (Folding){folder, hash_make(folder.m->arena, USUAL_VALUES)};
    return folding;
}

Folding *folding_create(Module *m)
{
    return create_folding((Folder){.m = m, .may_poison = true});
}

Folding *folding_create_for_modes(Module *m)
{
    return create_folding(fold_prepare(m));
}

static bool precedes(const Builder *b, Id earlier, Id id)
{
    if (ir_parent(b->m, earlier) != b->block)
        return false;
    for (uint32_t steps = 0; b->before && id && steps < LONGEST_LOOK_BACK; steps++)
        if ((id = ir_prev(b->m, id)) == earlier)
            return true;
    return !b->before;
}

Id build_existing(Builder *b, Id id)
{
    Module *m = b->m;
    ir_insert(m, b->block, b->before, id);
    Inst *inst = ir_inst(m, id);
    if (!b->folding || !inst->type)
        return id;
    ir_resolve_args(m, inst);
    if (ir_effect(m, inst) < EFFECT_GUARDED)
        return id;
    Id value = fold_instruction(&b->folding->folder, id);
    if (!value || value == id) {
        HashSlot *equal = numbering_find(&b->folding->values, m, id);
        if (!equal || !precedes(b, equal->value, id))
            return equal ? equal->value = id : id;
        value = equal->value;
    }
    return value_replace(m, id, value) ? value : id;
}

Id build(Builder *b, uint32_t op, Id type, const uint32_t *args, uint32_t count)
{
    Id id = ir_create(b->m, op, type, args, count);
    ir_inst(b->m, id)->location = b->location;
    if (b->traits && type)
        value_add_traits(b->m, id, b->traits);
    return build_existing(b, id);
}

Id build_glsl(Builder *b, GlslOp op, Id type, const Id *operands, uint32_t count)
{
    uint32_t args[5] = {ir_import(b->m, "GLSL.std.450"), op};
    assert(count <= 3);
    memcpy(args + 2, operands, count * sizeof *operands);
    return build(b, OpExtInst, type, args, count + 2);
}

Id build_load(Builder *b, Id pointer)
{
    return build(b, OpLoad, ir_pointee_of(b->m, pointer), WORDS(pointer));
}

Id build_store(Builder *b, Id pointer, Id value)
{
    return build(b, OpStore, 0, WORDS(pointer, value));
}

Id build_access_chain(Builder *b, Id base, const Id *indices, uint32_t count)
{
    Module *m = b->m;
    Id *args = arena_array(m->arena, Id, count + 1);
    args[0] = base;
    for (uint32_t i = 0; i < count; i++)
        args[i + 1] = indices[i];
    Id pointee = ir_chain_type(m, ir_pointee_of(m, base), indices, count);
    Id type = ir_type_pointer(m, ir_storage_of(m, base), pointee);
    return build(b, OpAccessChain, type, args, count + 1);
}

Id build_extract(Builder *b, Id composite, uint32_t index)
{
    Id type = ir_element_type(b->m, ir_type_of(b->m, composite), index);
    return build(b, OpCompositeExtract, type, WORDS(composite, index));
}

Id build_vector(Builder *b, const Id *lanes, uint32_t count)
{
    Id type = ir_type_vector(b->m, ir_type_of(b->m, lanes[0]), count);
    return count == 1 ? lanes[0] : build(b, OpCompositeConstruct, type, lanes, count);
}

Id build_lane(Builder *b, Id vector, uint32_t lane)
{
    return ir_lane_count(b->m, ir_type_of(b->m, vector)) > 1 ? build_extract(b, vector, lane)
                                                             : vector;
}

Id build_unary(Builder *b, uint32_t op, Id value)
{
    return build(b, op, ir_type_of(b->m, value), WORDS(value));
}

Id build_binary(Builder *b, uint32_t op, Id left, Id right)
{
    return build(b, op, ir_type_of(b->m, left), WORDS(left, right));
}

Id build_binary_with(Builder *b, uint32_t op, Id left, uint64_t bits)
{
    return build_binary(b, op, left, ir_const_splat(b->m, ir_type_of(b->m, left), bits));
}

Id build_compare(Builder *b, uint32_t op, Id left, Id right)
{
    uint32_t lanes = ir_lane_count(b->m, ir_type_of(b->m, left));
    return build(b, op, ir_type_vector(b->m, ir_type_bool(b->m), lanes), WORDS(left, right));
}

Id build_compare_with(Builder *b, uint32_t op, Id left, uint64_t bits)
{
    return build_compare(b, op, left, ir_const_splat(b->m, ir_type_of(b->m, left), bits));
}

Id build_select(Builder *b, Id condition, Id if_true, Id if_false)
{
    return build(b, OpSelect, ir_type_of(b->m, if_true), WORDS(condition, if_true, if_false));
}

void build_barrier(Builder *b, Scope memory_scope, uint32_t semantics)
{
    Id execution = ir_const_uint(b->m, ScopeWorkgroup), memory = ir_const_uint(b->m, memory_scope);
    build(b, OpControlBarrier, 0, WORDS(execution, memory, ir_const_uint(b->m, semantics)));
}

void build_workgroup_barrier(Builder *b)
{
    build_barrier(b, ScopeWorkgroup,
                  MemorySemanticsAcquireReleaseMask | MemorySemanticsWorkgroupMemoryMask);
}
