/* Blocks come after those that dominate them, so one walk meets each pointer before its uses. */
#include "edit/builder.h"
#include "ir/order.h"
#include "jobs/link/linker.h"
#include "jobs/link/names.h"

/* Recurses no deeper than LIMIT_TYPE_NESTING. */
static Id convert(Builder *b, Id type, Id value)
{
    Module *m = b->m;
    Id from = ir_type_of(m, value);
    if (from == type)
        return value;
    if (!ir_is_aggregate_type(m, type))
        return build(b, OpBitcast, type, WORDS(value));
    uint32_t count = ir_element_count(m, type);
    if (!count || count != ir_element_count(m, from)) {
        const char *wanted = type_text(m, type, STYLE_GLSL);
        ir_fail(m, SPK_INVALID_INPUT, b->before,
                "a built-in is declared both as %s and as %s, and is copied whole", wanted,
                type_text(m, from, STYLE_GLSL));
    }
    Id *parts = arena_array(m->arena, Id, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = convert(b, ir_element_type(m, type, i), build_extract(b, value, i));
    return build(b, OpCompositeConstruct, type, parts, count);
}

static void retype_chain(Module *m, BitSet *pointers, Id id)
{
    Inst *inst = ir_inst(m, id);
    Id pointee = ir_pointee_of(m, inst->args[0]);
    for (uint32_t i = 1; i < inst->count; i++) {
        uint32_t member = 0;
        ir_const_index(m, inst->args[i], &member);
        pointee = ir_element_type(m, pointee, member);
    }
    Id type = ir_type_pointer(m, ir_storage_of(m, inst->args[0]), pointee);
    if (type != inst->type)
        bitset_add(pointers, id);
    inst->type = type;
}

static void retype_load(Module *m, Id id)
{
    const Inst *inst = ir_inst(m, id);
    Id type = ir_pointee_of(m, inst->args[0]);
    if (type == inst->type)
        return;
    Builder b = builder_before(m, id);
    Id loaded = build(&b, OpLoad, type, inst->args, inst->count);
    ir_replace(m, id, convert(&b, inst->type, loaded));
}

static void retype_use(Module *m, BitSet *pointers, Id id, bool is_first_operand)
{
    Inst *inst = ir_inst(m, id);
    if (op_is_access_chain(inst->op) || inst->op == OpCopyObject) {
        retype_chain(m, pointers, id);
    } else if (inst->op == OpLoad) {
        retype_load(m, id);
    } else if (inst->op == OpStore && is_first_operand) {
        Builder b = builder_before(m, id);
        inst->args[1] = convert(&b, ir_pointee_of(m, inst->args[0]), ir_resolve(m, inst->args[1]));
    } else if (inst->op == OpStore || inst->op == OpFunctionCall || inst->op == OpReturnValue) {
        ir_fail(m, SPK_UNSUPPORTED, id,
                "linking has to change this pointer's type, and cannot follow it here; run "
                "'spvkit opt --legalize-hlsl' on the module first");
    }
}

void link_retype_uses(Module *m, BitSet *pointers)
{
    ir_foreach_function(m, function) {
        ir_foreach(m, function, block) {
            ir_foreach(m, block, id) {
                const Inst *inst = ir_inst(m, id);
                ir_foreach_id(inst, ref)
                    if (bitset_has(pointers, *ref))
                        retype_use(m, pointers, id, ref == inst->args);
            }
        }
    }
    ir_resolve_module(m);
    ir_order_globals(m);
}
