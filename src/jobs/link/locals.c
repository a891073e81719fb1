/* From SPIR-V 1.5, Vulkan allows no offsets or strides in Function and Private memory. Each pointer
 * type of those classes is changed in place, which keeps variables, parameters and access chains in
 * agreement. Values keep their types, and are converted where they enter or leave such memory.
 * Recursion goes no deeper than LIMIT_TYPE_NESTING. */
#include "edit/pointers.h"
#include "ir/order.h"
#include "jobs/link/linker.h"

typedef struct Stripper {
    Module *m;
    IndexMap plain; /* from a type or constant to its form without layout */
} Stripper;

static bool is_layout(const Module *m, Id annotation)
{
    DecorationView view;
    return ir_view_decoration(m, annotation, &view) &&
           (view.kind == DecorationOffset || view.kind == DecorationArrayStride ||
            view.kind == DecorationMatrixStride || view.kind == DecorationRowMajor ||
            view.kind == DecorationColMajor || view.kind == DecorationBlock);
}

/* Works on aggregate types and on their constants alike: both are made from their operands. */
static Id without_layout(Stripper *s, Id id)
{
    Module *m = s->m;
    const Inst *inst = ir_inst(m, id);
    if (!ir_is_aggregate_type(m, id) && !ir_is_aggregate_type(m, inst->type))
        return id;
    if (map_get(&s->plain, id))
        return map_get(&s->plain, id);

    Id type = without_layout(s, inst->type);
    Id *args = arena_copy(m->arena, inst->args, inst->count * sizeof *args);
    bool differs = type != inst->type;
    for (uint32_t i = 0; i < inst->count; i++) {
        if (ir_arg_is_id(inst, i) && inst->op != OpSpecConstantOp)
            args[i] = without_layout(s, args[i]);
        differs |= args[i] != inst->args[i];
    }
    ir_foreach_annotation(m, id, annotation)
        differs |= is_layout(m, annotation);

    Id plain = id;
    if (differs) {
        plain = ir_add(m, SECTION_GLOBALS, inst->op, type, args, inst->count);
        ir_copy_annotations(m, id, plain);
        ir_foreach_annotation(m, plain, annotation)
            if (is_layout(m, annotation))
                ir_erase(m, annotation);
    }
    map_set(&s->plain, id, plain);
    return plain;
}

static void convert_access(Stripper *s, Id id)
{
    const Inst *inst = ir_inst(s->m, id);
    if (inst->op == OpVariable && HAS_OPERAND(inst, VariableOperands, initializer))
        as_variable(inst)->initializer = without_layout(s, as_variable(inst)->initializer);
    pointers_convert_access(s->m, id);
}

void link_strip_local_layouts(Module *m)
{
    Stripper s = {m, {.arena = m->arena}};
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        PointerType *pointer =
            ir_op(m, id) == OpTypePointer ? as_pointer_type(ir_inst(m, id)) : NULL;
        if (!pointer ||
            (pointer->storage != StorageClassFunction && pointer->storage != StorageClassPrivate))
            continue;
        Id plain = without_layout(&s, pointer->pointee);
        changed |= plain != pointer->pointee;
        pointer->pointee = plain;
    }
    if (!changed)
        return;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (ir_op(m, id) == OpVariable && ir_storage_of(m, id) == StorageClassPrivate)
            convert_access(&s, id);
    ir_foreach_function(m, function)
        ir_foreach_in_function(m, function, id)
            convert_access(&s, id);
    ir_resolve_module(m);
    ir_order_globals(m);
}
