/* Calls between compilers that pass the same parameter differently. glslang passes `const in` by
 * value and the rest by pointer, DXC passes all by pointer, and Slang passes `in` by value. */
#include "edit/convert.h"
#include "jobs/link/linker.h"

static bool is_pointer_into(const Module *m, Id type, uint32_t storage_class)
{
    return ir_op(m, type) == OpTypePointer && ir_as_pointer_type(m, type)->storage == storage_class;
}

/* The type of the value that an argument of this type gives. */
static Id given_type(const Module *m, Id type)
{
    return is_pointer_into(m, type, StorageClassFunction) ||
                   is_pointer_into(m, type, StorageClassUniformConstant)
               ? ir_pointee_type(m, type)
               : type;
}

/* The type of the value that a parameter of this type can be made from. */
static Id taken_type(const Module *m, Id type)
{
    return is_pointer_into(m, type, StorageClassFunction) ? ir_pointee_type(m, type) : type;
}

/* The instruction that converts between a kernel's pointer types, or OpNop. */
static uint32_t pointer_cast(const Linker *l, Id from, Id to)
{
    const Module *m = l->m;
    if (!link_has_flag(l, SPK_LINK_ALLOW_POINTER_MISMATCH) ||
        !ir_has_capability(m, CapabilityAddresses) || !ir_is_pointer_type(m, from) ||
        !ir_is_pointer_type(m, to))
        return OpNop;
    uint32_t source = ir_as_pointer_type(m, from)->storage,
             target = ir_as_pointer_type(m, to)->storage;
    if (source == target)
        return OpBitcast;
    if (target == StorageClassGeneric)
        return OpPtrCastToGeneric;
    return source == StorageClassGeneric ? OpGenericCastToPtr : OpNop;
}

static Fit fit_value(Linker *l, Id from, Id to)
{
    if (from == to)
        return FIT_EXACT;
    if (link_types_match(l, from, to, ALIKE_BUT_FOR_NAMES))
        return FIT_BUT_FOR_NAMES;
    return ir_is_structured(l->m) && link_types_match(l, from, to, ALIKE_BUT_FOR_LAYOUT)
               ? FIT_BRIDGED
               : FIT_NONE;
}

static Fit fit_parameter(Linker *l, Id from, Id to)
{
    Fit fit = fit_value(l, from, to);
    if (fit != FIT_NONE)
        return fit;
    /* A kernel's signature is an ABI, in which a pointer is not a way to pass a value. */
    bool bridges = ir_is_structured(l->m)
                       ? fit_value(l, given_type(l->m, from), taken_type(l->m, to)) != FIT_NONE
                       : pointer_cast(l, from, to) != OpNop;
    return bridges ? FIT_BRIDGED : FIT_NONE;
}

Fit link_fit_parameters(Linker *l, Id import_type, Id export_type)
{
    const Inst *from = ir_inst(l->m, import_type), *to = ir_inst(l->m, export_type);
    Fit worst = from->count == to->count ? FIT_EXACT : FIT_NONE;
    for (uint32_t i = 1; worst != FIT_NONE && i < from->count; i++) {
        Fit fit = fit_parameter(l, from->args[i], to->args[i]);
        worst = MIN(worst, fit);
    }
    return worst;
}

Fit link_fit_function(Linker *l, Id import_type, Id export_type)
{
    Fit parameters = link_fit_parameters(l, import_type, export_type);
    Fit result = fit_value(l, ir_as_function_type(l->m, export_type)->result,
                           ir_as_function_type(l->m, import_type)->result);
    return MIN(parameters, result);
}

void link_unify_signatures(Linker *l, Id import_type, Id export_type)
{
    const Inst *from = ir_inst(l->m, import_type), *to = ir_inst(l->m, export_type);
    for (uint32_t i = 0; i < from->count; i++)
        if (!link_unify_types(l, from->args[i], to->args[i]) && ir_is_structured(l->m))
            link_unify_types(l, given_type(l->m, from->args[i]), taken_type(l->m, to->args[i]));
}

/* The casts that change the storage class must keep the pointee. */
static Id cast_pointer(const Linker *l, Builder *b, Id pointer, Id to)
{
    Id from = ir_type_of(l->m, pointer);
    uint32_t op = pointer_cast(l, from, to);
    if (op != OpBitcast && ir_op(l->m, from) == OpTypePointer) {
        Id moved = ir_type_pointer(l->m, ir_as_pointer_type(l->m, to)->storage,
                                   ir_pointee_type(l->m, from));
        pointer = build(b, op, moved, WORDS(pointer));
        op = OpBitcast;
    }
    return ir_type_of(l->m, pointer) == to ? pointer : build(b, op, to, WORDS(pointer));
}

static Id bridge_argument(Builder *before, Builder *after, Id argument, Id from, Id to)
{
    Module *m = before->m;
    Id given = given_type(m, from), taken = taken_type(m, to);
    Id value = given == from ? argument : build_load(before, argument);
    value = build_reinterpret(before, taken, value);
    if (taken == to)
        return value;

    Id copy = ir_add_local(m, ir_parent(m, before->block), taken);
    ir_inst(m, copy)->type = to;
    if (is_pointer_into(m, taken, StorageClassPhysicalStorageBuffer))
        ir_add_decoration(m, copy, DecorationAliasedPointer);
    build_store(before, copy, value);
    if (is_pointer_into(m, from, StorageClassFunction)) {
        Id result = build_load(after, copy);
        build_store(after, argument, build_reinterpret(after, given, result));
    }
    return copy;
}

static void build_bridge(const Linker *l, const Bridge *bridge)
{
    Module *m = l->m;
    Inst *call = ir_inst(m, bridge->call);
    const Inst *from = ir_inst(m, ir_resolve(m, bridge->import_type));
    const Inst *to = ir_inst(m, ir_as_function(m, as_call(call)->callee)->signature);
    Builder before = builder_before(m, bridge->call), after = before;
    after.before = call->next;
    for (uint32_t i = 1; i < call->count; i++) {
        if (from->args[i] == to->args[i])
            continue;
        Id argument = ir_resolve(m, call->args[i]);
        call->args[i] = ir_is_structured(m)
                            ? bridge_argument(&before, &after, argument, from->args[i], to->args[i])
                            : cast_pointer(l, &before, argument, to->args[i]);
    }
    if (call->type != as_function_type(to)->result) {
        Id result =
            build(&before, OpFunctionCall, as_function_type(to)->result, call->args, call->count);
        ir_replace(m, bridge->call, build_reinterpret(&before, call->type, result));
    }
}

void link_collect_bridges(Linker *l, const IndexMap *import_types)
{
    ir_foreach_function(l->m, function) {
        ir_foreach_in_function(l->m, function, id) {
            const Inst *inst = ir_inst(l->m, id);
            Id type = inst->op == OpFunctionCall ? map_get(import_types, as_call(inst)->callee) : 0;
            if (type)
                vec_push(l->arena, &l->bridges, (Bridge){id, type});
        }
    }
}

void link_build_bridges(Linker *l)
{
    vec_foreach(const Bridge, bridge, &l->bridges)
        if (!ir_is_erased(l->m, bridge->call))
            build_bridge(l, bridge);
    if (l->bridges.count)
        ir_resolve_module(l->m);
}
