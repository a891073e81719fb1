/* The last faults of type that raw HLSL leaves once its resources are out of their variables: an
 * image is loaded without the format that vk::image_format gave its variable, and a local copy of a
 * ConstantBuffer has the buffer's layout, which SPIR-V 1.5 no longer allows there. */
#include "analysis/layout.h"
#include "edit/pointers.h"
#include "edit/values.h"
#include "passes/pass.h"

typedef struct Retyper {
    Module *m;
    Arena *scratch;
    PointerFlow flow;
    IndexMap plain_types; /* from a struct or array to the same without a layout */
} Retyper;

/* The type that an instruction's image gives it, or zero. */
static Id type_with_format(Module *m, const Inst *inst)
{
    if (inst->op != OpLoad && inst->op != OpCopyObject && inst->op != OpSampledImage &&
        inst->op != OpImage)
        return 0;
    Id given = inst->op == OpLoad ? ir_pointee_of(m, inst->args[0]) : ir_type_of(m, inst->args[0]);
    bool is_sampled = ir_op(m, inst->type) == OpTypeSampledImage;
    Id image = is_sampled ? ir_as_sampled_type(m, inst->type)->image : inst->type;
    if (ir_op(m, given) == OpTypeSampledImage)
        given = ir_as_sampled_type(m, given)->image;
    if (!types_differ_in_format(m, given, image))
        return 0;
    return is_sampled ? ir_intern(m, OpTypeSampledImage, 0, WORDS(given)) : given;
}

/* Recurses no deeper than LIMIT_TYPE_NESTING. */
static Id plain_type(Retyper *r, Id type)
{
    Module *m = r->m;
    if (!ir_is_aggregate_type(m, type))
        return type;
    if (map_get(&r->plain_types, type))
        return map_get(&r->plain_types, type);
    const Inst *inst = ir_inst(m, type);
    uint32_t *args = arena_copy(r->scratch, inst->args, inst->count * sizeof *args);
    bool differs = layout_array_stride(m, type) || ir_find_decoration(m, type, 0, DecorationOffset);
    for (uint32_t i = 0; i < (inst->op == OpTypeStruct ? inst->count : 1u); i++) {
        args[i] = plain_type(r, args[i]);
        differs |= args[i] != inst->args[i];
    }
    Id plain = differs ? ir_add(m, SECTION_GLOBALS, inst->op, 0, args, inst->count) : type;
    map_set(&r->plain_types, type, plain);
    return plain;
}

static bool drop_layouts(Retyper *r, Id function)
{
    Module *m = r->m;
    pointer_flow_begin(&r->flow, r->scratch);
    ir_foreach_local(m, function, id)
        if (!ir_initializer(m, id) && plain_type(r, ir_pointee_of(m, id)) != ir_pointee_of(m, id))
            pointer_flow_add_root(&r->flow, id);
    if (!r->flow.roots.count)
        return false;
    pointer_flow_trace(&r->flow, function, NULL);
    pointer_flow_end(&r->flow);
    value_split_copies(m, &r->flow);
    vec_foreach(const PointerRoot, root, &r->flow.roots)
        if (!(root->fate & POINTER_ESCAPES))
            ir_inst(m, root->id)->type =
                ir_type_pointer(m, StorageClassFunction, plain_type(r, ir_pointee_of(m, root->id)));
    return true;
}

static Changes retype_function(void *state, Id function)
{
    Retyper *r = state;
    Module *m = r->m;
    bool changed = m->version >= VERSION(1, 5) && drop_layouts(r, function);
    if (changed)
        pointers_retype(m, function);
    ir_foreach_in_function(m, function, id) {
        Id type = type_with_format(m, ir_inst(m, id));
        if (type)
            ir_inst(m, id)->type = type;
        changed |= type != 0;
    }
    m->pristine &= !changed;
    return changed ? CHANGED_VALUES | CHANGED_USES : 0;
}

Changes pass_fix_resource_types(Pass *pass)
{
    Module *m = pass->m;
    Retyper r = {m, pass->scratch, pointer_flow_make(m), {.arena = m->arena}};
    return ir_is_structured(m) ? pass_each_function(pass, retype_function, &r) : 0;
}
