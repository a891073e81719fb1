/* Makes buffers and push constants untyped variables, with the pointers into them. */
#include "analysis/layout.h"
#include "analysis/uses.h"
#include "passes/rewrite/resources.h"

/* An instruction to convert, and the type that its pointer operand had. */
typedef struct Conversion {
    Id id, base_type;
} Conversion;

typedef VEC(Conversion) ConversionVec;

static bool takes_any_pointer(const Module *m, const Use *use)
{
    const Inst *user = ir_inst(m, use->user);
    bool accesses = user->op == OpLoad || user->op == OpStore ||
                    grammar_instruction(user->op)->instruction_class == CLASS_ATOMIC;
    return user->op == OpEntryPoint || ir_is_debug_info(m, user) || (accesses && !use->index);
}

/* A matrix has its layout from the struct around it, which a chain's base type then lacks. A vector
 * may be a column of one. */
static bool has_own_layout(const Module *m, Id type)
{
    return ir_op(m, type) != OpTypeVector && ir_op(m, innermost_element(m, type)) != OpTypeMatrix;
}

/* The width that such a conversion rounds to is checked against the pointer's type. */
static bool stores_rounded_value(const Module *m, const Inst *inst)
{
    return inst->op == OpStore &&
           ir_has_decoration(m, as_store(inst)->value, DecorationFPRoundingMode);
}

/* Returns why the variable, which `list` starts with, has to stay typed, or NULL. */
static const char *find_conversions(Pass *pass, const Uses *uses, ConversionVec *list)
{
    const Module *m = pass->m;
    if (ir_has_decoration(m, innermost_element(m, list->data[0].base_type), DecorationBufferBlock))
        return "only its type tells that it is no uniform block";
    for (uint32_t i = 0; i < list->count; i++) {
        Id pointer = list->data[i].id, type = ir_pointee_of(m, pointer);
        if (ir_op(m, pointer) == OpArrayLength)
            continue;
        uses_foreach(uses, pointer, use) {
            uint32_t op = ir_op(m, use->user);
            if (stores_rounded_value(m, ir_inst(m, use->user)))
                return "a value with a rounding mode is stored in it";
            if (takes_any_pointer(m, use))
                continue;
            if ((!op_is_access_chain(op) && op != OpCopyObject && op != OpArrayLength) ||
                !ir_is_editable(m, ir_function_of(m, use->user)))
                return "a pointer into it goes where its type matters";
            if (op_is_access_chain(op) && !has_own_layout(m, type))
                return "an access chain starts at a matrix or vector in it";
            vec_push(pass->scratch, list, (Conversion){use->user, type});
        }
    }
    return NULL;
}

static void convert(Pass *pass, Conversion conversion, uint32_t storage)
{
    Module *m = pass->m;
    Inst *inst = ir_inst(m, conversion.id);
    if (inst->op != OpArrayLength)
        inst->type = ir_intern(m, OpTypeUntypedPointerKHR, 0, WORDS(storage));
    if (inst->op == OpVariable) {
        ir_rewrite(m, conversion.id, OpUntypedVariableKHR, WORDS(storage, conversion.base_type));
    } else if (inst->op != OpCopyObject) {
        uint32_t op = inst->op == OpArrayLength   ? OpUntypedArrayLengthKHR
                      : inst->op == OpAccessChain ? OpUntypedAccessChainKHR
                                                  : OpUntypedInBoundsAccessChainKHR;
        IdVec args = {0};
        vec_push(pass->scratch, &args, conversion.base_type);
        words_append(pass->scratch, &args, inst->args, inst->count);
        ir_rewrite(m, conversion.id, op, args.data, args.count);
    }
}

/* Debug information can only name a typed variable, so for it this one is gone. */
static void hide_from_debug_info(Module *m, const Uses *uses, Id variable)
{
    Id gone = ir_clone(m, ir_inst(m, variable));
    uses_foreach(uses, variable, use)
        if (ir_is_debug_info(m, ir_inst(m, use->user)))
            ir_inst(m, use->user)->args[use->index] = gone;
    ir_erase(m, gone);
}

Changes pass_untype_pointers(Pass *pass)
{
    Module *m = pass->m;
    Uses uses = uses_build(m, pass->scratch);
    ConversionVec list = {0};
    bool changed = false;
    ir_foreach(m, SECTION_GLOBALS, id) {
        uint32_t storage = ir_storage_of(m, id);
        if (ir_op(m, id) != OpVariable ||
            (storage != StorageClassStorageBuffer && storage != StorageClassUniform &&
             storage != StorageClassPushConstant))
            continue;
        list.count = 0;
        vec_push(pass->scratch, &list, (Conversion){id, ir_pointee_of(m, id)});
        const char *obstacle = resource_obstacle(m, id);
        obstacle = obstacle ? obstacle : find_conversions(pass, &uses, &list);
        if (obstacle) {
            ir_report(m, SPK_WARNING, id, "this variable stays typed, since %s", obstacle);
            continue;
        }
        hide_from_debug_info(m, &uses, id);
        vec_foreach(const Conversion, conversion, &list)
            convert(pass, *conversion, storage);
        changed = true;
    }
    if (!changed)
        return 0;
    ir_add_capability(m, CapabilityUntypedPointersKHR);
    ir_add_extension(m, "SPV_KHR_untyped_pointers");
    return resources_settle(pass);
}
