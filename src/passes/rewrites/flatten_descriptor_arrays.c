/* Turns an array of arrays of resources, which HLSL allows and Vulkan does not, into one array.
 * Each access has to be one chain down to a resource, as simplification leaves it. */
#include "analysis/layout.h"
#include "analysis/uses.h"
#include "passes/rewrites/resources.h"
#include "transform/values.h"

static Id as_uint(Builder *b, Id index)
{
    Id uint = ir_type_int(b->m, 32, false);
    return ir_scalar_width(b->m, ir_type_of(b->m, index)) == 32
               ? index
               : build(b, OpSConvert, uint, WORDS(index));
}

static void flatten_chain(Module *m, Id id, Id type, uint32_t depth)
{
    Inst *chain = ir_inst(m, id);
    if (!op_is_access_chain(chain->op) || chain->count <= depth)
        ir_fail(m, SPK_UNSUPPORTED, id,
                "an array of arrays of resources can only be indexed down to one resource");
    Builder b = builder_before(m, id);
    Id uint = ir_type_int(m, 32, false), flat = as_uint(&b, chain->args[1]);
    for (uint32_t i = 2; i <= depth; i++) {
        type = ir_element_type(m, type, 0);
        flat = build(&b, OpIMul, uint, WORDS(flat, as_uint(&b, ir_arg(m, type, 1))));
        flat = build(&b, OpIAdd, uint, WORDS(flat, as_uint(&b, chain->args[i])));
    }
    if (value_traits(m, id) & TRAIT_NON_UNIFORM)
        ir_add_decoration(m, flat, DecorationNonUniform);
    chain->args[depth - 1] = chain->args[0];
    chain->args[depth] = flat;
    ir_rewrite(m, id, chain->op, chain->args + depth - 1, chain->count - depth + 1);
}

static void flatten_variable(Module *m, const Uses *uses, Id variable)
{
    Id type = ir_pointee_of(m, variable), element = type;
    bool bounded = ir_op(m, type) == OpTypeArray;
    uint64_t length = 1;
    uint32_t depth = 0;
    for (; type_is_array(m, element); element = ir_element_type(m, element, 0)) {
        if (depth++ || bounded)
            length *= ir_element_count(m, element);
        if (!length || length > INT32_MAX)
            ir_fail(m, SPK_UNSUPPORTED, variable,
                    "the lengths of an array of arrays of resources must be constants, with a "
                    "product below 2^31");
    }
    uses_foreach(uses, variable, use)
        if (ir_function_of(m, use->user) && !ir_is_debug_info(m, ir_inst(m, use->user)))
            flatten_chain(m, use->user, type, depth);
    resource_retype_variable(m, variable,
                             bounded ? ir_type_array(m, element, (uint32_t)length)
                                     : ir_intern(m, OpTypeRuntimeArray, 0, WORDS(element)));
}

Changes pass_flatten_descriptor_arrays(Pass *pass)
{
    Module *m = pass->m;
    Uses uses = {0};
    ir_foreach(m, SECTION_GLOBALS, id) {
        Slot slot;
        Id type = ir_pointee_of(m, id);
        if (!type_is_array(m, type) || !type_is_array(m, ir_element_type(m, type, 0)) ||
            !resource_slot(m, id, &slot))
            continue;
        if (!uses.starts)
            uses = uses_build(m, pass->scratch);
        flatten_variable(m, &uses, id);
    }
    return uses.starts ? resources_settle(pass) : 0;
}
