/* Turns an array of arrays of resources, which HLSL allows and Vulkan does not, into one array.
 * Each access has to index down to one resource. */
#include "analysis/layout.h"
#include "analysis/uses.h"
#include "edit/fold/fold.h"
#include "edit/values.h"
#include "passes/rewrite/resources.h"

/* Constant indices stay constants, which need no dynamic indexing. */
static Id compute(Builder *b, uint32_t op, const Id *operands, uint32_t count)
{
    Id uint = ir_type_int(b->m, 32, false),
       known = fold_evaluate(b->m, op, uint, operands, count, 0);
    return known ? known : build(b, op, uint, operands, count);
}

static Id as_32_bits(Builder *b, Id index)
{
    return ir_scalar_width(b->m, ir_type_of(b->m, index)) == 32
               ? index
               : compute(b, OpSConvert, WORDS(index));
}

/* Rewrites the chains from `pointer`, which points at the array `type`. `row` counts the arrays of
 * that type before it, and is zero for the variable. `row_traits` are those of the steps to it.
 * Recurses no deeper than LIMIT_TYPE_NESTING. */
static void flatten_uses(Module *m, const Uses *uses, Id variable, Id pointer, Id type, Id row,
                         uint32_t row_traits)
{
    uses_foreach(uses, pointer, use) {
        Inst *chain = ir_inst(m, use->user);
        if (chain->op == OpEntryPoint || ir_is_erased(m, use->user) || ir_is_debug_info(m, chain))
            continue;
        if (!op_is_access_chain(chain->op) || !ir_index_count(chain))
            ir_fail(m, SPK_UNSUPPORTED, use->user,
                    "an array of arrays of resources can only be indexed down to one resource");
        Builder b = builder_before(m, use->user);
        Id flat = row, inner = type;
        uint32_t i = 1, traits = value_traits(m, use->user) | row_traits;
        for (; i < chain->count && type_is_array(m, inner); i++) {
            Id index = as_32_bits(&b, chain->args[i]);
            traits |= value_traits(m, chain->args[i]);
            if (flat) {
                Id start =
                    compute(&b, OpIMul, WORDS(flat, ir_const_uint(m, ir_element_count(m, inner))));
                index = compute(&b, OpIAdd, WORDS(start, index));
            }
            flat = index;
            inner = ir_element_type(m, inner, 0);
        }
        if (type_is_array(m, inner)) {
            if (ir_is_pinned(m, use->user))
                ir_fail(m, SPK_UNSUPPORTED, use->user,
                        "an unknown instruction may use this row of an array of resources");
            flatten_uses(m, uses, variable, use->user, inner, flat, traits);
            ir_erase(m, use->user);
            continue;
        }
        if (traits & TRAIT_NON_UNIFORM && !ir_is_constant(m, flat)) {
            ir_add_decoration(m, flat, DecorationNonUniform);
            ir_add_decoration(m, use->user, DecorationNonUniform);
        }
        chain->args[i - 2] = variable;
        chain->args[i - 1] = flat;
        ir_rewrite(m, use->user, chain->op, chain->args + i - 2, chain->count - i + 2);
    }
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
    flatten_uses(m, uses, variable, variable, type, 0, 0);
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
        if (!resource_slot(m, id, &slot))
            continue;
        Id type = variable_data_type(m, id);
        if (!type_is_array(m, type) || !type_is_array(m, ir_element_type(m, type, 0)))
            continue;
        if (resource_obstacle(m, id)) {
            ir_report(m, SPK_WARNING, id, "%s stays an array of arrays, since %s",
                      ir_describe(m, id), resource_obstacle(m, id));
            continue;
        }
        if (!uses.starts) {
            resources_skip_copies(m);
            uses = uses_build(m, pass->scratch);
        }
        flatten_variable(m, &uses, id);
    }
    return uses.starts ? resources_settle(pass) : 0;
}
