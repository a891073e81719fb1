/* Makes the images at the given bindings combined image samplers. A sampler at the same binding is
 * absorbed, and so may only ever be used with that image. */
#include "analysis/layout.h"
#include "analysis/pointer_flow.h"
#include "analysis/resources.h"
#include "analysis/uses.h"
#include "base/bounds.h"
#include "edit/handles.h"
#include "edit/pointers.h"
#include "edit/values.h"
#include "passes/rewrite/resources.h"

#include <stdlib.h>

enum {
    GENERATOR_DXC = 14
};

typedef struct Combiner {
    Module *m;
    BitSet chosen; /* image and sampler variables */
} Combiner;

const ValueType combined_slots_value = {
    "\"SET:BINDING ...\"", "pairs of numbers, SET:BINDING",
    .fields = {{FIELD_INTEGER, .most = UINT32_MAX}, {FIELD_INTEGER, ':', .most = UINT32_MAX}},
    .separators = " \t\r\n", .empty_list = ""};

static bool is_listed(const Pass *pass, Slot slot)
{
    vec_foreach(const Value, pair, &pass->value->items)
        if (pair->parts[0].number == slot.set && pair->parts[1].number == slot.binding)
            return true;
    return false;
}

/* The chosen variable that a handle was loaded from, or zero. */
static Id chosen_source(const Combiner *c, Id handle)
{
    if (ir_op(c->m, handle) != OpLoad)
        return 0;
    Id root = pointer_root(c->m, ir_as_load(c->m, handle)->pointer);
    return bitset_has(&c->chosen, root) ? root : 0;
}

static void load_combined(Module *m, Id id, const Inst *load)
{
    Builder b = builder_before(m, id);
    Id combined = build(&b, OpLoad, ir_intern(m, OpTypeSampledImage, 0, WORDS(load->type)),
                        load->args, load->count);
    ir_copy_annotations(m, id, combined);
    ir_rewrite(m, id, OpImage, WORDS(combined));
}

/* Whether the sampler that is loaded is the one that will come with the image. */
static bool is_same_element(const Module *m, Id image_load, Id sampler_load)
{
    const Inst *image = ir_inst(m, ir_as_load(m, image_load)->pointer),
               *sampler = ir_inst(m, ir_as_load(m, sampler_load)->pointer);
    if (sampler->op == OpVariable)
        return true;
    if (!op_is_access_chain(image->op) || !op_is_access_chain(sampler->op) ||
        ir_index_count(image) != 1 || ir_index_count(sampler) != 1)
        return false;
    const ChainOperands *a = as_chain(image), *b = as_chain(sampler);
    return a->indices[0] == b->indices[0] && ir_op(m, a->base) == OpVariable &&
           ir_op(m, b->base) == OpVariable;
}

static void absorb_sampler(Combiner *c, Id id, const Inst *inst)
{
    Module *m = c->m;
    const SampledImageOperands *pair = as_sampled_image(inst);
    Id combined = ir_op(m, pair->image) == OpImage ? ir_as_unary(m, pair->image)->value : 0;
    Slot image, sampler;
    if (!resource_slot(m, chosen_source(c, combined), &image) ||
        !resource_slot(m, chosen_source(c, pair->sampler), &sampler) || image.set != sampler.set ||
        image.binding != sampler.binding || !is_same_element(m, combined, pair->sampler))
        ir_fail(m, SPK_UNSUPPORTED, id,
                "this sampler cannot be absorbed, since it is used with an image at another "
                "binding or index; if the index is the same, try -O first");
    value_replace(m, id, combined);
}

static void retype_image(const Module *m, Inst *image)
{
    Id combined = ir_type_of(m, ir_resolve(m, as_unary(image)->value));
    if (ir_op(m, combined) == OpTypeSampledImage)
        image->type = ir_as_sampled_type(m, combined)->image;
}

/* Image processing instructions must get their image straight from a load. */
static void check_other_sampler(const Combiner *c, Id id, Id image)
{
    const Module *m = c->m;
    Id variable = ir_op(m, image) == OpImage ? chosen_source(c, ir_as_unary(m, image)->value) : 0;
    if (ir_has_decoration(m, variable, DecorationWeightTextureQCOM) ||
        ir_has_decoration(m, variable, DecorationBlockMatchTextureQCOM))
        ir_fail(m, SPK_UNSUPPORTED, id,
                "a weight or block matching image cannot be combined while it is used with a "
                "sampler at another binding");
}

static void combine_in_function(Combiner *c, Id function)
{
    Module *m = c->m;
    ir_foreach_in_function(m, function, id) {
        const Inst *inst = ir_inst(m, id);
        if (chosen_source(c, id) && ir_op(m, inst->type) == OpTypeImage)
            load_combined(m, id, inst);
        else if (inst->op == OpSampledImage && chosen_source(c, as_sampled_image(inst)->sampler))
            absorb_sampler(c, id, inst);
        else if (inst->op == OpSampledImage)
            check_other_sampler(c, id, as_sampled_image(inst)->image);
        else if (inst->op == OpImage) /* an absorbed OpSampledImage may have added Depth */
            retype_image(m, ir_inst(m, id));
    }
    ir_resolve_function(m, function);
    pointers_retype(m, function);
    handles_localize(m, function);
}

/* Erases what is left of a sampler, or checks that all uses of an image were understood. */
static void finish_pointer(Module *m, const Uses *uses, Id id, bool erase, uint32_t depth)
{
    uses_foreach(uses, id, use) {
        const Inst *user = ir_inst(m, use->user);
        if (user->op == OpEntryPoint || ir_is_debug_info(m, user))
            continue;
        if (depth < LIMIT_TYPE_NESTING &&
            (op_is_access_chain(user->op) || (erase && user->op == OpLoad)))
            finish_pointer(m, uses, use->user, erase, depth + 1);
        else if (user->op != OpLoad || ir_op(m, user->type) != OpTypeSampledImage)
            ir_fail(m, SPK_UNSUPPORTED, use->user,
                    "the image or sampler cannot be converted, since it is used here; try --inline "
                    "first");
    }
    if (erase)
        ir_erase(m, id);
}

static bool is_listed_resource(const Pass *pass, Id id, uint32_t element_op, Slot *slot)
{
    const Module *m = pass->m;
    if (!resource_slot(m, id, slot) ||
        ir_op(m, innermost_element(m, variable_data_type(m, id))) != element_op ||
        !is_listed(pass, *slot))
        return false;
    if (resource_obstacle(m, id))
        ir_fail(m, SPK_UNSUPPORTED, id, "%s cannot be converted, since %s", ir_describe(m, id),
                resource_obstacle(m, id));
    return true;
}

static void retype_as_combined(Module *m, Id variable)
{
    Id type = ir_pointee_of(m, variable), image = innermost_element(m, type);
    if (ir_as_image_type(m, image)->sampled == 2 || ir_as_image_type(m, image)->dim == DimBuffer)
        ir_fail(m, SPK_UNSUPPORTED, variable,
                "a storage image or texel buffer cannot be combined with a sampler");
    Id combined = ir_intern(m, OpTypeSampledImage, 0, WORDS(image));
    resource_retype_variable(m, variable, resource_rewrap_type(m, type, combined));
}

static bool any_has_slot(const Module *m, const Id *variables, uint32_t count, Slot wanted)
{
    Slot slot;
    for (uint32_t i = 0; i < count; i++)
        if (resource_slot(m, variables[i], &slot) && slot.set == wanted.set &&
            slot.binding == wanted.binding)
            return true;
    return false;
}

/* The listed images, and then the samplers that share their bindings. */
static IdVec choose_variables(const Pass *pass)
{
    const Module *m = pass->m;
    IdVec variables = {0};
    Slot slot;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (is_listed_resource(pass, id, OpTypeImage, &slot))
            vec_push(pass->scratch, &variables, id);
    uint32_t image_count = variables.count;
    ir_foreach(m, SECTION_GLOBALS, id) {
        if (!is_listed_resource(pass, id, OpTypeSampler, &slot))
            continue;
        if (any_has_slot(m, variables.data, image_count, slot))
            vec_push(pass->scratch, &variables, id);
        else
            ir_report(m, SPK_WARNING, id, "the sampler %s stays, since no image has its binding",
                      ir_describe(m, id));
    }
    return variables;
}

static Changes combine(Pass *pass, IdVec variables)
{
    Module *m = pass->m;
    if (!variables.count)
        return 0;
    Combiner c = {m, bitset_make(pass->scratch, m->id_count)};
    resources_skip_copies(m);
    vec_foreach(const Id, variable, &variables) {
        bitset_add(&c.chosen, *variable);
        if (ir_op(m, innermost_element(m, ir_pointee_of(m, *variable))) == OpTypeImage)
            retype_as_combined(m, *variable);
    }
    ir_foreach_editable(m, function)
        combine_in_function(&c, function);
    Uses uses = uses_build(m, pass->scratch);
    vec_foreach(Id, variable, &variables) {
        bool is_sampler =
            ir_op(m, innermost_element(m, ir_pointee_of(m, *variable))) == OpTypeSampler;
        finish_pointer(m, &uses, *variable, is_sampler, 0);
    }
    return resources_settle(pass);
}

Changes pass_combine_image_samplers(Pass *pass)
{
    return combine(pass, choose_variables(pass));
}

/* DXC's raw output does not record vk::combinedImageSampler. But only a combined image sampler can
 * be behind an image and a sampler at one binding, so such a pair is taken to have it. */

/* Whether the variable is only loaded, and a sampler only to go with the same element of `image`.
 * Recurses no deeper than LIMIT_TYPE_NESTING. */
static bool can_be_combined(const Module *m, const Uses *uses, Id id, Id image, uint32_t depth)
{
    uses_foreach(uses, id, use) {
        const Inst *user = ir_inst(m, use->user);
        bool fits = user->op == OpEntryPoint || ir_is_debug_info(m, user) ||
                    (user->op == OpLoad && ir_op(m, user->type) == OpTypeImage);
        if (op_is_access_chain(user->op) ||
            (user->op == OpLoad && ir_op(m, user->type) == OpTypeSampler)) {
            fits =
                depth < LIMIT_TYPE_NESTING && can_be_combined(m, uses, use->user, image, depth + 1);
        } else if (user->op == OpSampledImage) {
            Id load = as_sampled_image(user)->image;
            fits = ir_op(m, load) == OpLoad &&
                   pointer_root(m, ir_as_load(m, load)->pointer) == image &&
                   is_same_element(m, load, id);
        }
        if (!fits)
            return false;
    }
    return true;
}

static int compare_slots(const void *a, const void *b)
{
    const Descriptor *x = a, *y = b;
    const uint32_t left[] = {x->set, x->binding, x->kind, x->variable};
    const uint32_t right[] = {y->set, y->binding, y->kind, y->variable};
    for (size_t i = 0; i < COUNT_OF(left); i++)
        if (left[i] != right[i])
            return left[i] < right[i] ? -1 : 1;
    return 0;
}

static bool is_pair(const Module *m, const Descriptor *sampler, const Descriptor *image)
{
    return sampler->kind == DESCRIPTOR_SAMPLER && image->kind == DESCRIPTOR_SAMPLED_IMAGE &&
           sampler->count == image->count && !resource_obstacle(m, sampler->variable) &&
           !resource_obstacle(m, image->variable);
}

Changes pass_combine_shared_bindings(Pass *pass)
{
    Module *m = pass->m;
    if (m->generator >> 16 != GENERATOR_DXC || pass->bindings_move_later || m->first_unknown ||
        module_is_library(m))
        return 0;
    VEC(Descriptor) all = {0};
    Descriptor descriptor;
    ir_foreach(m, SECTION_GLOBALS, id)
        if (descriptor_view(m, id, &descriptor) && descriptor.has_binding)
            vec_push(pass->scratch, &all, descriptor);
    if (all.count)
        qsort(all.data, all.count, sizeof descriptor, compare_slots);

    IdVec variables = {0};
    Uses uses = {0};
    for (uint32_t i = 0, end = 0; i < all.count; i = end) {
        const Descriptor *first = &all.data[i];
        while (end < all.count && all.data[end].set == first->set &&
               all.data[end].binding == first->binding)
            end++;
        if (end - i != 2 || !is_pair(m, first, first + 1))
            continue;
        if (!uses.starts)
            uses = uses_build(m, pass->scratch);
        Id sampler = first->variable, image = first[1].variable;
        if (can_be_combined(m, &uses, image, image, 0) &&
            can_be_combined(m, &uses, sampler, image, 0))
            words_append(pass->scratch, &variables, WORDS(image, sampler));
    }
    return combine(pass, variables);
}
