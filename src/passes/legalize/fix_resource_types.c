/* The last faults that raw HLSL leaves once its resources are out of their variables:
 *
 *  - an image is loaded without the format that vk::image_format gave its variable;
 *  - NonUniform stops where a resource was stored, and Vulkan wants it on what is accessed;
 *  - a local copy of a ConstantBuffer has the buffer's layout, which SPIR-V 1.5 forbids;
 *  - a gather has four offsets that vary. */
#include "edit/pointers.h"
#include "edit/values.h"
#include "passes/legalize/holders.h"
#include "passes/legalize/split_gathers.h"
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

static bool is_non_uniform(const Module *m, Id id)
{
    return value_traits(m, id) & TRAIT_NON_UNIFORM;
}

static bool picks_non_uniformly(const Module *m, const Inst *chain)
{
    Id base = as_chain(chain)->base, type = ir_pointee_of(m, base);
    if (!type_is_resource(m, ir_type_of(m, base)))
        return false;
    for (uint32_t i = 0; i < ir_index_count(chain) && type_is_array(m, type); i++) {
        if (is_non_uniform(m, as_chain(chain)->indices[i]))
            return true;
        type = ir_element_type(m, type, 0);
    }
    return false;
}

static bool spread_non_uniform(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    if (!derives_resource(m, inst) || is_non_uniform(m, id) || type_allows_phi(m, inst->type))
        return false;
    bool picks = op_is_access_chain(inst->op) && picks_non_uniformly(m, inst);
    if (!picks && !is_non_uniform(m, inst->args[0]) &&
        !(inst->op == OpSampledImage && is_non_uniform(m, as_sampled_image(inst)->sampler)))
        return false;
    if (picks)
        require_indexing(m, pointer_root(m, id), true);
    ir_add_decoration(m, id, DecorationNonUniform);
    return true;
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
        bool splits = gather_needs_splitting(m, ir_inst(m, id));
        if (splits)
            gather_split(m, id);
        changed |= type || splits;
        changed |= ir_has_capability(m, CapabilityShaderNonUniform) && spread_non_uniform(m, id);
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
